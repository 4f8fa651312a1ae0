"""What every view of the class shares: the map, the students, their colours and the open answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from rubricspace.classroom import ClassMap
from rubricspace.classroom.blocks import TOPIC
from rubricspace.classroom.tree import spread
from rubricspace.ui import charts
from rubricspace.workspace.names import Names

CHOSEN = "classroom.chosen"
QUARTERS = ("Top quarter", "Second quarter", "Third quarter", "Bottom quarter")
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right", "wedge")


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
        legend = alt.Legend(title=None, orient="top", symbolOpacity=1)
        tips = {"who:N": "Student", "place:N": "Place", "group:N": str(self.groups.name)}
        return {
            "color": alt.Color("group:N", legend=legend, scale=charts.colours(labels)),
            "shape": alt.Shape("group:N", legend=legend).scale(domain=labels, range=_SHAPES),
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


def draw_linked(chart: alt.LayerChart, name: str, description: str) -> None:
    """Draw a chart in which a click on a mark of the layer that holds `charts.pick` opens that answer."""
    key = f"classroom.{name}"

    def choose() -> None:
        for picked in st.session_state[key]["selection"].get(charts.PICK, []):
            st.session_state[CHOSEN] = picked["key"]

    st.altair_chart(chart, key=key, on_select=choose, alt=description)
