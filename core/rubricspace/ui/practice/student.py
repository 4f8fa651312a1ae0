"""What a student sees: the task, their draft, and feedback on it, in the assignment's language."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from html import escape
from pathlib import Path

import streamlit as st

from rubricspace.practice.feedback import Feedback, FeedbackProvider, Idea, Task
from rubricspace.practice.submissions import MAX_CHARACTERS, MAX_NAME
from rubricspace.reports import advice
from rubricspace.ui import palette, show
from rubricspace.ui.highlight import highlight
from rubricspace.ui.writing import draw_map
from rubricspace.workspace import Draft
from rubricspace.workspace.storage.drafts import Refused

LEAVE, REMEMBER = "/leave", "/remember"
_REMEMBERED = "practice.remembered"
_BADGES = {
    "covered": ":blue-badge[:material/check: {}]",
    "partly": ":orange-badge[:material/incomplete_circle: {}]",
    "missing": ":gray-badge[:material/close: {}]",
}


@cache
def phrases(language: str) -> dict[str, str]:
    own = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))[language]
    return {**advice.phrases(language), **own}


def draw(
    provider: FeedbackProvider,
    drafts: Sequence[Draft],
    submit: Callable[[str, str], None],
    *,
    served: bool = False,
) -> None:
    """`submit(name, text)` saves a draft or raises `Refused`. A preview is not `served`."""
    task = provider.task
    _task(task)
    _form(task, drafts, submit)
    if drafts:
        with st.spinner(phrases(task.language)["reading"]):
            feedback = provider.feedback(drafts[-1].text)
            estimates = [*provider.estimates([draft.text for draft in drafts[:-1]]), feedback.estimate]
        _result(task, feedback, estimates)
        _ideas(task, feedback.ideas)
        if feedback.detail:
            _detail(task, feedback.detail)
        _marked_text(task, feedback, drafts[-1].text)
        st.subheader(phrases(task.language)["map"], anchor=False)
        draw_map(feedback.concept_map, key="practice.map", speak=task.language)
        if len(drafts) > 1:
            _progress(task, drafts, estimates)
        if served:
            _device(task)


def _task(task: Task) -> None:
    say = phrases(task.language)
    show.header(task.title)
    highlight(task.question or say["task"])
    if task.source:
        with st.expander(say["source"]):
            highlight(task.source)


def _form(task: Task, drafts: Sequence[Draft], submit: Callable[[str, str], None]) -> None:
    say = phrases(task.language)
    if drafts:
        st.session_state.setdefault("practice.text", drafts[-1].text)
    with st.form("practice.form", border=False, enter_to_submit=False):
        name = "" if drafts else st.text_input(say["name"], key="practice.name", max_chars=MAX_NAME)
        remember = not drafts and st.checkbox(say["remember"])
        label = f"{say['answer']} ({drafts[0].label})" if drafts else say["answer"]
        text = st.text_area(show.plain(label), key="practice.text", height=240)
        show.caption(f"{_length_wanted(task)} {say['seen']}")
        submitted = st.form_submit_button(say["again" if drafts else "submit"], type="primary")
    if submitted:
        try:
            submit(name, text)
        except Refused as refusal:
            show.warning(say[str(refusal)].format(limit=MAX_CHARACTERS))
        else:
            st.session_state[_REMEMBERED] = remember
            st.rerun()


def _length_wanted(task: Task) -> str:
    limits = {"at_least": task.min_words, "at_most": task.max_words}
    return " ".join(phrases(task.language)[key].format(count=count) for key, count in limits.items() if count)


def _result(task: Task, feedback: Feedback, estimates: Sequence[float]) -> None:
    say = phrases(task.language)
    change = estimates[-1] - estimates[-2:][0]
    delta = ("+" if change > 0 else "") + advice.number(change, task.language) if change else None
    covered = sum(idea.standing == "covered" for idea in feedback.ideas)
    st.subheader(say["draft"].format(number=len(estimates)), anchor=False)
    with st.container(horizontal=True, gap="medium"):
        st.metric(
            say["estimate"], _out_of(task, feedback.estimate), delta, delta_color="off", width="content"
        )
        st.metric(say["ideas"], f"{covered} / {len(feedback.ideas)}", width="content")
        st.metric(say["words"], feedback.words, width="content")
    show.caption(say["only_estimate"])
    for note in advice.flag_notes(feedback.flags, task.language):
        show.info(note)


def _ideas(task: Task, ideas: Sequence[Idea]) -> None:
    say = phrases(task.language)
    st.subheader(say["ideas"], anchor=False)
    if task.best_of:
        show.caption(say["best_of"].format(count=task.best_of))
    for name, idea in zip(_names(task, ideas), ideas, strict=True):
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"{_BADGES[idea.standing].format(say[idea.standing])} **{show.plain(name)}**")
            if idea.hint:
                highlight(idea.hint)
            if idea.reread:
                with st.expander(say["reread"], type="compact"):
                    highlight(idea.reread)


def _detail(task: Task, standing: str) -> None:
    say = phrases(task.language)
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"{_BADGES[standing].format(say[standing])} **{say['detail']}**")
        if standing != "covered":
            highlight(say["more_detail"])


def _marked_text(task: Task, feedback: Feedback, text: str) -> None:
    say, names = phrases(task.language), _names(task, feedback.ideas)
    marked = {name: idea.sentences for name, idea in zip(names, feedback.ideas, strict=True)}
    marked |= {say[f"mark_{it}"]: spans for it, spans in feedback.stretches.items() if f"mark_{it}" in say}
    st.subheader(say["sentences"], anchor=False)
    highlight(text, [replace(span, label=label) for label, spans in marked.items() for span in spans], names)


def _progress(task: Task, drafts: Sequence[Draft], estimates: Sequence[float]) -> None:
    say = phrases(task.language)
    st.subheader(say["progress"], anchor=False)
    for number, (draft, estimate) in enumerate(zip(drafts, estimates, strict=True), 1):
        with st.container(gap=None):
            with st.expander(
                f"{say['draft'].format(number=number)}: {_out_of(task, estimate)}", type="compact"
            ):
                highlight(draft.text)
            worst, best = task.scale.ends
            st.progress(float(abs(estimate - worst) / abs(best - worst)))


def _device(task: Task) -> None:
    """An image and a plain form, because only a response from the server can change the cookie."""
    if st.session_state.get(_REMEMBERED):
        st.html(f'<img src="{REMEMBER}" alt="" hidden>')
    say = phrases(task.language)
    style = f"font:inherit;color:inherit;background:none;padding:.4em .8em;border:1px solid {palette.NEUTRAL}"
    with st.expander(say["shared"]):
        show.caption(say["leave_note"])
        button = f'<button style="{style};border-radius:.4rem">{escape(say["leave"])}</button>'
        st.html(f'<form method="post" action="{LEAVE}">{button}</form>')


def _names(task: Task, ideas: Sequence[Idea]) -> list[str]:
    return [idea.name or phrases(task.language)["idea"].format(number=n) for n, idea in enumerate(ideas, 1)]


def _out_of(task: Task, estimate: float) -> str:
    """A mark stands alone where the lowest is best, since "1 / 6" would read as a failure."""
    values = [estimate] if task.scale.lowest_is_best else [estimate, task.scale.high]
    return " / ".join(advice.number(value, task.language) for value in values)
