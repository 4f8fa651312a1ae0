"""What every view of the class shares: the map, the students, their colours and the open answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from rubricspace.classroom import ClassMap
from rubricspace.classroom.blocks import TOPIC
from rubricspace.classroom.tree import spread
from rubricspace.ui import charts, palette
from rubricspace.workspace.names import Names

CHOSEN = "classroom.chosen"
QUARTERS = ("Top quarter", "Second quarter", "Third quarter", "Bottom quarter")
# Vega's name for each group's shape, and its outline for the key.
_SHAPES = {
    "circle": "circle()",
    "square": "inset(5%)",
    "triangle-up": "polygon(50% 0, 100% 100%, 0 100%)",
    "diamond": "polygon(50% 0, 100% 50%, 50% 100%, 0 50%)",
    "cross": "polygon(33% 0, 67% 0, 67% 33%, 100% 33%, 100% 67%, 67% 67%, 67% 100%, 33% 100%, "
    "33% 67%, 0 67%, 0 33%, 33% 33%)",
    "triangle-down": "polygon(0 0, 100% 0, 50% 100%)",
    "triangle-right": "polygon(0 0, 100% 50%, 0 100%)",
    "triangle-left": "polygon(100% 0, 0 50%, 100% 100%)",
}


@dataclass(frozen=True, eq=False)
class ViewState:
    """`groups` and `students` have a row for each row of the map's table."""

    found: ClassMap
    names: Names
    groups: pd.Series  # categorical: what colour and shape show

    @cached_property
    def students(self) -> pd.DataFrame:
        """Each answer's key, and who wrote it."""
        who = self.names.labels.reindex(self.names.assignment.answers.index)
        return who.rename("who").rename_axis("key").reset_index()

    @cached_property
    def people(self) -> pd.DataFrame:
        """The mapped answers as chart data: key, who, place, quarter, group, chosen."""
        table = self.found.table
        people = self.students.assign(
            place=table["rank"].astype(float),
            quarter=quarters(self.found).astype(str),
            group=self.groups.astype(str),
            chosen=self.students["key"] == st.session_state[CHOSEN],
        )
        return people.loc[self.found.model.scores.index]

    def some_people(self, limit: int, among: Sequence[str] = QUARTERS) -> pd.DataFrame:
        """As many of these quarters as a chart can show, with the chosen one. Says so if not all."""
        people = self.people[self.people["quarter"].isin(among)]
        if len(people) > limit:
            st.caption(f"Showing {limit:,} of {len(people):,} answers, spread evenly over the order.")
        shown = people.index[spread(people["place"], limit)]
        return people[people["chosen"] | people.index.isin(shown)]

    @property
    def encoding(self) -> dict[str, Any]:
        """Colour and shape by group, and a tooltip that names the student."""
        labels = [str(label) for label in self.groups.cat.categories]
        tips = {"who:N": "Student", "place:N": "Place", "group:N": str(self.groups.name)}
        return {
            "color": alt.Color("group:N", legend=None, scale=charts.colours(labels)),
            "shape": alt.Shape("group:N", legend=None).scale(domain=labels, range=list(_SHAPES)),
            "tooltip": [alt.Tooltip(field, title=title) for field, title in tips.items()],
        }


def view_state_of(found: ClassMap, names: Names, groups: pd.Series) -> ViewState:
    """A view that opens on the first answer in the order, unless another has been chosen."""
    view = ViewState(found, names, groups)
    if st.session_state.get(CHOSEN) not in names.labels.index:
        st.session_state[CHOSEN] = view.students["key"].iloc[found.table["competence"].argmax()]
    return view


def quarters(found: ClassMap) -> pd.Series:
    labels = found.table["quartile"].map(dict(zip((4, 3, 2, 1), QUARTERS, strict=True)))
    return labels.astype(pd.CategoricalDtype(list(QUARTERS))).rename("Quarter")


def clusters(found: ClassMap, count: int) -> pd.Series:
    labels = found.tree.clusters(count).map("Cluster {}".format).reindex(found.table.index)
    return labels.astype("category").rename("Cluster")


def title(measure: object) -> str:
    """A block's name for people. A topic keeps its prefix if it would pass for another block."""
    name = str(measure)
    if not name.startswith(TOPIC):
        return name.capitalize()
    topic = name.removeprefix(TOPIC)
    return f"{topic} (topic)" if topic in ("Competence", "Diversity", "Structure") else topic


def _legend(view: ViewState) -> str:
    """The groups' colours and shapes. Vega's own legend cannot wrap, so a narrow window would cut it off."""
    items = (
        f'<span><span style="display:inline-block;width:.8em;height:.8em;clip-path:{outline};'
        f'background:{palette.colour(number)}"></span>&nbsp;<bdi>{escape(str(label))}</bdi></span>'
        for number, (label, outline) in enumerate(
            zip(view.groups.cat.categories, _SHAPES.values(), strict=False)
        )
    )
    style = "display:flex;flex-wrap:wrap;gap:.1em 1em;font-size:.85em;overflow-wrap:anywhere"
    return f'<div class="class-legend" style="{style}">{"".join(items)}</div>'


def draw_linked(view: ViewState, chart: alt.LayerChart, name: str, description: str) -> None:
    """Draw a chart in which a click on a mark of the layer that holds `charts.pick` opens that answer."""
    key = f"classroom.{name}"

    def choose() -> None:
        for picked in st.session_state[key]["selection"].get(charts.PICK, []):
            st.session_state[CHOSEN] = picked["key"]

    st.html(_legend(view))
    st.altair_chart(chart, key=key, on_select=choose, alt=description)
