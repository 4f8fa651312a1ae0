"""Review's Team view: how each grader marks, second marking, and the disagreements to settle."""

from collections import Counter
from dataclasses import replace

import pandas as pd
import streamlit as st

from rubricspace.grading import second_marking
from rubricspace.grading.review import Review
from rubricspace.grading.severity import MIN_MARKS
from rubricspace.stats import Estimate
from rubricspace.ui import errors, explanation, show, state
from rubricspace.ui.grading import answer, navigation, panel, single_answer, team
from rubricspace.workspace.account_sources import account_of_mark
from rubricspace.workspace.commands import Settle
from rubricspace.workspace.storage.attribution import Opinion
from rubricspace.workspace.storage.graders import NAMELESS

_TAB, _SECOND = "review.team", "Second marking"
_PERCENT = "review.second_percent"
_AT_ONCE = 5  # disagreements


def draw(review: Review) -> None:
    show.tabs({"Graders": _graders, _SECOND: _second_marking, "Disagreements": _disagreements}, _TAB, review)


def is_blind(view: str | None) -> bool:
    return view == navigation.TEAM and st.session_state.get(_TAB) == _SECOND


def _graders(review: Review) -> None:
    if not state.grader().name:
        team.ask_name("If several people mark this class, each gives a name.", "review.volunteer")
    marks = review.assignment.marks_by_grader
    if marks.shape[1] < 2:
        show.empty("Once two people have marked, this shows who marks harder or softer on like answers.")
        return
    seconds = Counter(pair.second.grader or NAMELESS for pair in review.assignment.marks.pairs.values())
    found = [review.severity.get(name) for name in marks.columns]
    table = {
        "Grader": marks.columns,
        "Marks in all": marks.count(),
        "Second marks": [seconds[name] for name in marks.columns],
        "Mean mark": marks.mean(),
        "Against the others": [each and _signed(each.value) for each in found],
        "95% interval": [each and f"{_signed(each.low)} to {_signed(each.high)}" for each in found],
        "Finding": [_finding(each, review.assignment.scale.lowest_is_best) for each in found],
    }
    show.table(pd.DataFrame(table), width="content")
    show.caption(
        "“Against the others” compares marks for like answers, so it does not depend on who drew the weak "
        f"ones. It needs {MIN_MARKS} marks from each grader, and second marks make it surer."
    )


def _signed(marks: float) -> str:
    return f"{round(marks, 2) + 0:+.2f}".replace("-", "\N{MINUS SIGN}")


def _finding(found: Estimate | None, lowest_is_best: bool) -> str:
    if found is None:
        return "Too early to say"
    if found.low <= 0 <= found.high:
        return "No clear difference"
    return "Marks softer" if (found.value > 0) != lowest_is_best else "Marks harder"


def _second_marking(review: Review) -> None:
    a = review.assignment
    if not state.grader().name:
        team.ask_name("A second mark needs a name, to tell it from the first.", "review.volunteer")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        done, left = len(a.marks.pairs), len(second_marking.still_to_mark(a))
        st.markdown(
            f"**{done:,} of {done + left:,} marked twice.** You see neither the first mark nor a proposal.",
            width="stretch",
        )
        st.session_state[_PERCENT] = share = second_marking.percent(a)
        st.selectbox(
            "Sample",
            sorted({5, 10, 20, 30, 50, 100, share}),
            format_func="{}% of each grader's marks".format,
            key=_PERCENT,
            on_change=errors.guarded(
                lambda: a.set_option(second_marking.PERCENT, st.session_state[_PERCENT])
            ),
            label_visibility="collapsed",
            width=250,
        )
    if panel.draw_second(review):
        single_answer.what_was_asked(review.fit.rubric)


def _disagreements(review: Review) -> None:
    a = review.assignment
    if not a.marks.pairs:
        show.empty("Once answers have a second mark, those whose marks differ show here side by side.")
        return
    keys, pairs = second_marking.disagreements(a), a.marks.pairs.values()
    gaps = [abs(pair.first.grade - pair.second.grade) for pair in pairs]
    st.markdown(
        f"**{len(keys):,} to settle.** The first mark counts until then. The two marks agree on "
        f"{gaps.count(0):,} of {show.count(len(gaps), 'answer')}, and are "
        f"{show.number(sum(gaps) / len(gaps))} apart on average."
    )
    for key in keys[:_AT_ONCE]:
        _disagreement(review, key)
    if len(keys) > _AT_ONCE:
        show.caption(f"{len(keys) - _AT_ONCE:,} more will follow, with smaller gaps.")


def _disagreement(review: Review, key: str) -> None:
    a = review.assignment
    first, second, _ = a.marks.pairs[key]
    with st.container(border=True):
        text, *sides = st.columns([3, 2, 2], gap="medium")
        with text:
            with st.container(horizontal=True, vertical_alignment="center"):
                answer.heading(review, key)
                st.button(
                    "Give another mark",
                    f"review.other.{key}",
                    on_click=navigation.open_answer,
                    args=(key,),
                    type="tertiary",
                    icon=":material/edit:",
                )
            answer.text(review, key)
        standing = Opinion(first.grader, a.marks.grades[key], a.marks.get(key) or first.mark)
        for side, opinion, take in zip(sides, (standing, second), (False, True), strict=True):
            with side:
                command = Settle(key, a.marks.revisions[key], take, author=state.grader().author)
                _opinion(review, opinion, command)


def _opinion(review: Review, opinion: Opinion, choose: Settle) -> None:
    mark, grade = opinion.mark, show.number(opinion.grade)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{show.plain(opinion.grader or 'Someone')} gave {grade}**", width="content")
        st.button(
            f"{'Take' if choose.take_second else 'Keep'} {grade}",
            f"review.settle.{choose.key}.{choose.revision}.{choose.take_second}.{grade}",
            on_click=errors.guarded(review.assignment.apply),
            args=(choose,),
        )
    if mark.basis.shares:
        account = account_of_mark(mark, opinion.grade, review.fit.blank_account)
        own = tuple(replace(verdict, own=False) for verdict in account.verdicts)
        explanation.draw_account(review.fit.rubric, replace(account, verdicts=own))
    if mark.comment:
        st.text(f"“{review.names.masked(mark.key, mark.comment)}”")
