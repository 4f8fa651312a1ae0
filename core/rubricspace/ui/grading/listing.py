"""The class as a table: the scores on Grade, and the queue on Review."""

from typing import Any

import pandas as pd
import streamlit as st

from rubricspace.grading.review import Review
from rubricspace.scoring.criteria import DETAIL
from rubricspace.ui import explanation, show
from rubricspace.ui.grading import answer, navigation, status

_FILTERS = ("All", "Flagged", "Not marked")
_ROWS, _ROW_HEIGHT = 12, 33  # in view, and pixels


def draw_scores(review: Review) -> None:
    listed, chosen = st.columns(2, gap="medium")
    with listed:
        table = _filtered(review, _table(review, review.names.labels.index), "grade")
        if table.empty:
            return
        if review.fit.scorer.scale is None:
            table = table.assign(Score=review.fit.scores["score"])
        points, columns = _axes(review)
        key = f"grade.table.{hash(tuple(table.index.tolist()))}"
        row = _pick_row(table.join(points), columns, key=key, on_select="rerun")
        st.caption("Click a row to read the answer." + " The numbered columns are the axes." * bool(columns))
    with chosen:
        _detail(review, table.index[row or 0])


def _axes(review: Review) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The axes' points under the numbers that they have in the text, and a tooltip for each with its name."""
    if review.fit.scorer.scale is None:
        points = review.fit.scores.filter(regex="^axis:").rename(
            columns=lambda name: name.removeprefix("axis:")
        )
    else:
        ideas = (verdict for verdict in review.fit.blank_account.verdicts if verdict.kind == "idea")
        points = pd.DataFrame({idea.name: review.assignment.shares[idea.id] * idea.worth for idea in ideas})
    columns = {
        str(number): st.column_config.NumberColumn(help=show.plain(name), width=36)
        for number, name in enumerate(points.columns, 1)
    }
    points = points.set_axis(list(columns), axis=1)
    if review.fit.scorer.scale and (detail := review.fit.rubric.detail):
        points["Detail"] = review.assignment.shares[DETAIL] * detail
    return points.round(2), columns


def draw_queue(review: Review) -> None:
    queue, labels = review.queue, review.names.labels
    table = _table(review, queue.index.append(labels.index.difference(queue.index, sort=False)))
    table["Note"] = queue[queue == "picked"].replace("picked", status.PICKED)
    table = _filtered(review, table, "review")
    if table.empty:
        return

    def open_row() -> None:
        for row, _ in st.session_state["review.queue"].selection.cells:
            navigation.open_answer(table.index[row])

    _pick_row(table, {}, key="review.queue", on_select=open_row, width="content")
    st.caption(
        "Click a row to open it. Answers that the reader doubts come first, then picked and flagged ones, "
        "then the least certain. Marked answers are last."
    )


def _pick_row(table: pd.DataFrame, columns: dict[str, Any], **options: object) -> int | None:
    """Draw a table without its empty columns, and give the row that was clicked."""
    shown = table.loc[:, (table.notna() & (table != "")).any()].reset_index(drop=True)
    columns = columns | {
        "Likely": st.column_config.TextColumn(help=status.LIKELY),
        "Flags": st.column_config.TextColumn(width=100 if columns else "medium"),
    }
    height = (min(len(table), _ROWS) + 1) * _ROW_HEIGHT + 2
    drawn = show.table(shown, selection_mode="single-cell", column_config=columns, height=height, **options)
    return int(drawn.selection.cells[0][0]) if drawn.selection.cells else None


def _table(review: Review, keys: pd.Index) -> pd.DataFrame:
    """A marked answer keeps the proposal that it had then: today's has learned from that very mark."""
    flags, marks = review.flags.mask(review.unreadable, "unreadable")[keys], review.assignment.marks.table
    flags = flags.mask(review.fit.is_unread[keys] & (flags == ""), "not-read-yet")
    waiting, is_partial = ~keys.isin(marks.index), review.scored and review.fit.rubric.by_hand
    return pd.DataFrame(
        {
            "Student": review.names.labels[keys],
            "Mark": marks["grade"].reindex(keys),
            "By": pd.Series(review.assignment.marks.graders, dtype=str).reindex(keys),
            "Proposed": review.proposals["proposal"][keys].where(waiting, marks["proposal"].reindex(keys)),
            "Score": review.fit.idea_scores["score"][keys].round(1) if is_partial else None,
            "Likely": pd.Series(status.likely(review, keys.tolist()), keys).where(waiting, ""),
            "Flags": flags.map({names: explanation.flag_names(names) for names in flags.unique()}),
        }
    )


def _filtered(review: Review, table: pd.DataFrame, page: str) -> pd.DataFrame:
    with st.container(horizontal=True, vertical_alignment="center"):
        which = st.segmented_control(
            "Show", _FILTERS, default="All", required=True, key=f"{page}.filter", label_visibility="collapsed"
        )
        key = f"{page}.search.{review.names.hidden}"
        wanted = st.text_input(
            "Find", key=key, placeholder="Find a student", label_visibility="collapsed", width=190
        )
    kept = table["Student"].str.contains(wanted.strip(), case=False, regex=False)
    if which == "Flagged":
        kept &= (review.flags != "") | review.unreadable
    elif which == "Not marked":
        kept &= ~review.marked
    if not kept.any():
        show.empty("No answer fits. Choose All, or empty the search box.")
    return table[kept]


def _detail(review: Review, key: str) -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            answer.heading(review, key)
            show.link("review", "Mark this answer", answer=key)
        answer.text(review, key)
        if context := answer.context(review, key):
            st.html(context)
        answer.proposal(review, key)
        if review.fit.scorer.scale is None and not review.unreadable[key]:
            explanation.draw_coordinates(review.evidence(key))
        else:
            explanation.draw_account(
                review.fit.rubric,
                review.account(key),
                answer.findings(review, key) if review.fit.reading else None,
            )
