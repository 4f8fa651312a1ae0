"""The controls that give one answer its mark."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from rubricspace.grading.account import account_of, mark_apart
from rubricspace.grading.mark_form import MarkForm
from rubricspace.grading.review import Review
from rubricspace.ui import errors, explanation, show
from rubricspace.ui.explanation import QUIET
from rubricspace.ui.grading import answer, navigation

_AXES_IN_VIEW, _AXES_HEIGHT = 6, 230
_EARLIER = 200  # comments on offer
_OUT_OF = 36  # pixels, for an axis's maximum
_ROW: dict[str, Any] = {"horizontal": True, "vertical_alignment": "center", "gap": "xsmall", "wrap": False}
_NUMBER: dict[str, Any] = {"format": "%g", "label_visibility": "collapsed", "width": 130}


@dataclass(frozen=True)
class Fields:
    """A mark and a comment, in a form: they reach the server together with the click that saves them."""

    name: str

    def draw_comment(self, review: Review, comment: str = "") -> None:
        st.text_area(
            "Comment",
            comment,
            key=f"review.comment.{self.name}",
            height=68,
            placeholder="Comment for the student",
            label_visibility="collapsed",
        )
        if earlier := review.comments[:_EARLIER]:
            st.multiselect(
                "Earlier comments",
                earlier,
                key=f"review.earlier.{self.name}",
                placeholder="Add an earlier comment",
                label_visibility="collapsed",
            )

    def draw_mark(self, review: Review, start: float | None) -> None:
        scale = review.assignment.scale
        with st.container(**_ROW):
            st.html(f'<b>Your mark</b>&ensp;<span style="{QUIET}">{scale}</span>')
            st.number_input("Mark", value=start, step=float(scale.step), key=self._mark_key(start), **_NUMBER)
            st.space(_OUT_OF)

    def _mark_key(self, start: float | None) -> str:
        return f"review.mark.{self.name}.{start}"

    def mark(self, start: float | None) -> float | None:
        """What was entered. A field that has not been drawn yet, after an axis changed, holds `start`."""
        entered: float | None = st.session_state.get(self._mark_key(start), start)
        return entered

    def comment(self) -> str:
        typed = st.session_state.get(f"review.comment.{self.name}", "").strip()
        earlier = st.session_state.get(f"review.earlier.{self.name}", [])
        return "\n".join(filter(None, [typed, *(line for line in earlier if line not in typed.splitlines())]))


def draw(form: MarkForm) -> None:
    review, fields = form.review, Fields(form.identity)
    answer.proposal(review, form.key)
    with st.container(gap="xxsmall", height=_AXES_HEIGHT if len(form.axes) > _AXES_IN_VIEW else "content"):
        for index in range(len(form.axes)):
            _axis(form, index)
    if form.axes:
        _reasons(form)
    with st.form(f"review.form.{form.identity}", border=False), st.container(gap="xsmall"):
        fields.draw_mark(review, form.mark(_points(form)))
        fields.draw_comment(review, form.comment)
        st.form_submit_button(
            "Save and next",
            type="primary",
            shortcut="Enter",
            width="stretch",
            key="review.save",
            on_click=errors.guarded(_save),
            args=(form, fields),
        )


def _reasons(form: MarkForm) -> None:
    """Why the proposal is not just the points of the ideas found, or the mark the sum of the boxes."""
    review, points = form.review, _points(form)
    lines = [] if review.marked[form.key] else account_of(review, form.key)
    alone, note = mark_apart(form, points), ""
    if alone is not None:
        note = f"The boxes above would by themselves make a mark of {show.number(alone)}."
    elif points == form.points and not all(line.is_total for line in lines):
        note = "The boxes above allow for this already."
    shown = explanation.sum_html(lines) if len(lines) > 1 else ""
    st.html(f'<div style="{QUIET};line-height:1.4">{shown}<i>{note}</i></div>')


def _axis(form: MarkForm, index: int) -> None:
    axis, share = form.axes[index], form.covered(index, _points(form)[index])
    out_of = f"of {show.number(axis.points)}"
    with st.container(**_ROW):
        st.html(explanation.axis_label(index, axis.name, share))
        st.number_input(
            show.plain(f"{axis.name}, {out_of}"),
            min_value=0.0,
            max_value=float(axis.points),
            value=form.points[index],
            step=form.step,
            key=_axis_key(form, index),
            **_NUMBER,
        )
        st.html(f'<span style="{QUIET}">{out_of}</span>', width=_OUT_OF)


def _axis_key(form: MarkForm, index: int) -> str:
    return f"review.axis.{index}.{form.identity}"


def _points(form: MarkForm) -> list[float]:
    return [st.session_state.get(_axis_key(form, i), points) for i, points in enumerate(form.points)]


def _save(form: MarkForm, fields: Fields) -> None:
    points = _points(form)
    mark = form.save(fields.mark(form.mark(points)), points, fields.comment())
    navigation.leave(form.key, f"Saved {show.number(mark)}.")
