"""Review of similar answers side by side: groups to mark at once, and grades that disagree."""

import streamlit as st

from rubricspace.grading.batch import Batch
from rubricspace.grading.review import Review
from rubricspace.ui import show, state
from rubricspace.ui.grading import answer, navigation, panel, status, team

_GROUPS = 100  # on offer at a time
_GRADES = 30
_IN_HAND = "review.group_in_hand"


def draw_groups(review: Review) -> None:
    with st.container():
        keys = team.hold_group(review.assignment, _choose_group(review))
    gathered = (
        keys
        and navigation.GROUP in st.session_state
        and navigation.opened() in review.assignment.attempts_with(keys[0])
    )
    batch = Batch(review, tuple(keys), keys[0] if gathered else None)
    panel.draw_group(batch)


def _choose_group(review: Review) -> list[str]:
    if sent := st.session_state.get(navigation.GROUP):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{show.plain(sent[0])}**", width="content")
            st.button(
                "Show all groups", type="tertiary", on_click=st.session_state.pop, args=(navigation.GROUP,)
            )
        return [key for key in sent[1] if key in review.assignment.answers.index]
    with st.spinner("Finding similar answers…"):
        groups = team.free_groups(review, review.groups) if review.scored else []
        groups = [group for group in groups if len(group) > 1][:_GROUPS]
    if not groups:
        show.empty("No unmarked answers are alike enough to mark together. Go on one by one.")
        return []
    labels = [
        f"Group {number} of {len(groups)}: {len(group):,} answers, {status.proposed(review, group)}"
        for number, group in enumerate(groups, 1)
    ]
    # Others' marks change the list, and must not take the grader off the group that they are reading.
    last = review.assignment.marks.last_of(state.grader().author)
    since, in_hand = st.session_state.get(_IN_HAND, (None, []))
    in_hand = set(in_hand if since == (last and last.id) else ())
    index = max(range(len(groups)), key=lambda number: len(in_hand.intersection(groups[number])))

    def take(number: int) -> None:
        st.session_state[_IN_HAND] = (last and last.id, groups[number])

    take(index)
    st.session_state[key := "review.groups"] = labels[index]
    st.selectbox(
        "Group",
        labels,
        key=key,
        on_change=lambda: take(labels.index(st.session_state[key])),
        label_visibility="collapsed",
        width=420,
    )
    return groups[index]


def draw_consistency(review: Review) -> None:
    if not review.scored or review.marked.sum() < 2:
        show.empty("Once you have marked some answers, grades that disagree with similar answers show here.")
        return
    with st.spinner("Comparing your grades…"):
        found = review.inconsistent.head(_GRADES)
    if found.empty:
        show.success("None of your grades stands far from those of similar answers.")
        return
    labels = {
        key: f"{review.names.labels[key]}: {status.standing(review, key)}, similar ones {expected:.1f}"
        for key, expected in zip(found.index, found["expected"], strict=True)
    }
    show.caption(
        "These grades disagree most with the ones you gave to similar answers. A small word can rightly "
        "change a grade, so they may all be fair."
    )
    key = st.selectbox(
        "Grade", labels, format_func=labels.__getitem__, label_visibility="collapsed", width=520
    )
    own, similar = st.columns(2)
    with own:
        _graded(review, key)
    with similar:
        for other in found["similar"][key]:
            _graded(review, other)


def _graded(review: Review, key: str) -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            answer.heading(review, key, status.standing(review, key) + status.by(review, key))
            st.button("Change", key=f"review.change.{key}", on_click=navigation.open_answer, args=(key,))
        answer.text(review, key)
