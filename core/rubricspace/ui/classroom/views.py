"""The four views of a class, and the answer that is open beside them."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rubricspace.files import write_table
from rubricspace.ui import show
from rubricspace.ui.classroom import specs
from rubricspace.ui.classroom.view_state import CHOSEN, QUARTERS, ViewState, draw_linked
from rubricspace.ui.explanation import flag_names
from rubricspace.ui.grading import review_group
from rubricspace.ui.highlight import highlight
from rubricspace.workspace import Assignment

_MAX_POINTS, _MAX_LINES = 400, 100  # more would hide each other, and slow every click
# The open answer stays in view beside a tall tree.
_IN_VIEW = """<style>[data-testid="stColumn"]:has(.st-key-classroom-answer)
{position: sticky; top: 4rem; align-self: flex-start}</style>"""


def biplot(view: ViewState) -> None:
    st.caption(
        "Each point is an answer: the further along a line, the more of that measure. Outlines are quarters."
    )
    draw_linked(view, specs.biplot(view, view.some_people(_MAX_POINTS)), "biplot", "The answers on a map")


def parallel(view: ViewState) -> None:
    st.caption("Each line is an answer: where it runs above 0, it has more of that than the class's average.")
    wanted = st.pills(
        "Quarters",
        QUARTERS,
        selection_mode="multi",
        key="classroom.quarters",
        persist_state="session",
        label_visibility="collapsed",
    )
    people = view.some_people(_MAX_LINES, wanted or QUARTERS)
    draw_linked(view, specs.parallel(view, people), "parallel", "Each answer's profile")


def clusters(view: ViewState, count: int, controls: DeltaGenerator) -> None:
    members = view.people["key"].groupby(view.found.tree.clusters(count)).agg(list)
    names = {number: f"Cluster {number} ({len(keys):,})" for number, keys in members.items()}
    if number := controls.menu_button("Mark a cluster together", names, format_func=names.__getitem__):
        review_group(members.to_dict()[number], f"Cluster {number}")
    st.caption(
        "Answers that join nearer their names are more alike, and the dashed cut parts them into clusters."
    )
    tree = specs.dendrogram(view, count, view.some_people(_MAX_POINTS))
    draw_linked(view, tree, "tree", "The tree of similar answers")
    st.caption("Each cell shows how far a cluster is above (+) or below (−) the class's average.")
    profiles = view.found.tree.profiles(count).rename(index=names)
    st.altair_chart(specs.profiles(profiles), alt="Each cluster's profile")


def order(view: ViewState, assignment: Assignment) -> None:
    st.caption(
        "Fuller answers come first: take it as an order to read in, not as marks. Click a row to read."
    )
    table = view.found.table.sort_values("rank", kind="stable")
    who = view.students["who"]
    notes = view.found.table["left_out"]
    with st.spinner("Checking the answers…", show_time=True):
        if not assignment.problem:  # counting alone is fooled by a word list or a copy
            notes = notes.where(notes != "", assignment.base_scores["flags"].map(flag_names).to_numpy())
    columns = {"Place": table["rank"], "Student": who, "Look at": notes}
    columns |= {
        "Competence": table["competence"],
        str(view.groups.name): view.groups,
        "Words": table["words"],
    }
    shown = pd.DataFrame(columns).loc[table.index]

    def choose() -> None:
        for row, _ in st.session_state["classroom.order"]["selection"]["cells"]:
            st.session_state[CHOSEN] = view.students["key"][table.index[row]]

    # Left to itself, the table fits a column to its usual cell and cuts off the rare flags.
    widths = {name: st.column_config.TextColumn(width=_width(shown[name])) for name in ("Student", "Look at")}
    show.table(
        shown,
        key="classroom.order",
        on_select=choose,
        selection_mode="single-cell",
        height=425,
        column_config=widths,
    )
    full = table[[]].assign(student=who).join(table)
    show.download("Download the order", lambda: write_table(full, "xlsx"), "class order.xlsx")


def _width(cells: pd.Series) -> int:
    """The pixels that the longest cell needs."""
    return min(24 + 7 * max(7, *(len(str(cell)) for cell in cells)), 400)


def open_answer(view: ViewState) -> None:
    """The chosen student's text, with the words that count for each topic marked."""
    found, students = view.found, view.students
    names = dict(students.loc[found.table.sort_values("rank").index, ["key", "who"]].to_numpy())
    key = st.selectbox(
        "Answer",
        names,
        format_func=names.__getitem__,
        key=CHOSEN,
        persist_state="session",
        label_visibility="collapsed",
    )
    row, text = found.table[students["key"] == key].iloc[0], view.names.text(key)
    if row["left_out"]:
        show.caption(f"Left off the map: {row['left_out']}.")
    else:
        show.caption(f"Place {row['rank']:,} of {len(view.people):,} · {row['words']:,} words")
    st.html(_IN_VIEW)
    with st.container(border=True, height=400, key="classroom-answer"):
        highlight(text, labels=list(found.topics), strong=found.topic_words(text))
    show.link("review", "Mark this answer", answer=key)
