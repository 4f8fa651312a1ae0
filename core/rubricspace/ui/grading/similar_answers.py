"""Review of similar answers side by side: groups to mark at once, and grades that disagree."""

import streamlit as st

from rubricspace.grading.mark_form import GroupMarkForm
from rubricspace.grading.review import Review
from rubricspace.ui import errors, show
from rubricspace.ui.grading import answer, navigation, status
from rubricspace.ui.grading.marking import Fields

_GROUPS = 100  # on offer at a time
_GRADES = 30
_STICKY = "<style>div:has(> .st-key-review-group_mark) { position: sticky; top: 4rem }</style>"


def draw_groups(review: Review) -> None:
    keys = _choose_group(review)
    if not keys:
        return
    gathered = navigation.GROUP in st.session_state and navigation.opened() == keys[0]
    batch = GroupMarkForm(review, tuple(keys), keys[0] if gathered else None)
    if not batch.rows:
        show.info("These answers are no longer in the assignment.")
        return
    reading, controls = st.columns([3, 2], gap="medium")
    with reading:
        ticked = [key for row in batch.rows for key in _member(batch, row)]
        if batch.hidden:
            show.caption(f"{show.count(batch.hidden, 'more answer')} will follow once these are marked.")
    fields = Fields(batch.identity)
    st.html(_STICKY)
    with controls, st.container(key="review.group_mark"), st.form(f"review.form.{batch.identity}"):
        fields.draw_mark(review, batch.proposal)
        fields.draw_comment(review)
        st.form_submit_button(
            f"Give this mark to {show.count(len(ticked), 'answer')}",
            type="primary",
            disabled=not ticked,
            on_click=errors.guarded(_save),
            args=(batch, fields),
            key="review.save_group",
        )
        st.caption("Answers that are already marked, flagged or proposed another mark start unticked.")


def _choose_group(review: Review) -> list[str]:
    if sent := st.session_state.get(navigation.GROUP):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{show.plain(sent[0])}**", width="content")
            st.button(
                "Show all groups", type="tertiary", on_click=st.session_state.pop, args=(navigation.GROUP,)
            )
        return list(sent[1])
    with st.spinner("Finding similar answers…"):
        groups = review.groups[:_GROUPS] if review.scored else []
    if not groups:
        show.empty("No unmarked answers are alike enough to mark together. Go on one by one.")
        return []
    labels = [
        f"Group {number} of {len(groups)}: {len(group):,} answers, {status.standing(review, group[0])}"
        for number, group in enumerate(groups, 1)
    ]
    key = f"review.groups.{review.assignment.last_change}"
    chosen = st.selectbox("Group", labels, key=key, label_visibility="collapsed", width=420)
    return groups[labels.index(chosen)]


def _member(batch: GroupMarkForm, row: list[str]) -> list[str]:
    """Draw answers that have one text, and give them back if they are ticked."""
    review, key = batch.review, row[0]
    same = f" and {show.count(len(row) - 1, 'other')} with the same text" if len(row) > 1 else ""
    label = show.plain(f"{review.names.labels[key]}{same} · {status.standing(review, key)}")
    with st.container(border=True, gap="xsmall"):
        ticked = st.checkbox(label, batch.belongs(key), key=_tick(batch, row))
        answer.text(review, key)
    return row if ticked else []


def _tick(batch: GroupMarkForm, row: list[str]) -> str:
    return f"review.tick.{row[0]}.{batch.identity}"


def _save(batch: GroupMarkForm, fields: Fields) -> None:
    keys = [key for row in batch.rows if st.session_state[_tick(batch, row)] for key in row]
    mark = batch.save(keys, fields.mark(batch.proposal), fields.comment())
    show.flash(f"Gave {show.number(mark)} to {show.count(len(keys), 'answer')}.")
    if batch.around:
        del st.session_state[navigation.GROUP]
        st.session_state[navigation.VIEW] = navigation.ONE
    if (opened := navigation.opened()) and opened in keys:
        navigation.leave(opened)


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
            answer.heading(review, key, status.standing(review, key))
            st.button("Change", key=f"review.change.{key}", on_click=navigation.open_answer, args=(key,))
        answer.text(review, key)
