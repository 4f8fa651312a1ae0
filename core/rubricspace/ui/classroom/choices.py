"""The teacher's choices on the Class page, and the map that follows from them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.elements.lib.mutable_tab_container import TabContainer

from rubricspace.classroom import ClassMap, map_class
from rubricspace.classroom.overlays import MAX_GROUPS, overlays
from rubricspace.classroom.pls import SCHEMES, Scheme
from rubricspace.classroom.topics import parse_topics, write_topics
from rubricspace.rubric import Rubric
from rubricspace.ui import errors
from rubricspace.workspace import Assignment

# What decides who is in which cluster is saved with the assignment. The rest lasts for the session.
_OPTION, _CUT, _SCHEME = "class_topics", "class_clusters", "class_scheme"
_VIEW, _LAST_VIEW = "classroom.view", "classroom.last_view"
_RUBRIC, _SUGGESTED, _TYPED = "From the rubric", "Suggested from the answers", "My own"
_SOURCE = "classroom.source"


def class_map(assignment: Assignment) -> ClassMap:
    """The map on the topics and scheme that were last chosen."""
    scheme = assignment.option(_SCHEME, SCHEMES[0])
    source, typed = _saved(assignment)
    rubric = assignment.rubric if source == _RUBRIC else None
    language = assignment.rubric.language if _RUBRIC in _sources(assignment) else None
    with st.spinner("Mapping the class…", show_time=True):
        return _mapped(tuple(assignment.texts), rubric, typed if source == _TYPED else "", language, scheme)


def view_tabs(names: list[str]) -> Sequence[TabContainer]:
    """Tabs that open where the teacher left them, as after marking a cluster."""
    if _VIEW not in st.session_state:
        st.session_state[_VIEW] = st.session_state.get(_LAST_VIEW, names[0])
    st.session_state[_LAST_VIEW] = st.session_state[_VIEW]
    return st.tabs(names, key=_VIEW, on_change="rerun")


def cut(assignment: Assignment) -> int:
    """How many clusters the class is cut into."""
    return int(
        st.slider("Clusters", 2, MAX_GROUPS, width=160, **_saving(assignment, _CUT, "classroom.cut", 3))
    )


def scheme(assignment: Assignment) -> None:
    saving = _saving(assignment, _SCHEME, "classroom.scheme", SCHEMES[0])
    st.selectbox("Inner weighting scheme", SCHEMES, width=220, **saving)


def _saving(assignment: Assignment, option: str, key: str, default: object) -> dict[str, Any]:
    """The arguments that make a widget show a saved choice, and save a new one."""
    st.session_state[key] = assignment.option(option, default)
    return {
        "key": key,
        "on_change": errors.guarded(lambda: assignment.set_option(option, st.session_state[key])),
    }


def topics(assignment: Assignment, found: ClassMap | None) -> None:
    """Where the topics come from, and their words, which the teacher can edit."""
    source, typed = _saved(assignment)

    def save(source: str, typed: str) -> None:
        parse_topics(typed)
        assignment.set_option(_OPTION, [source, typed])

    st.session_state[_SOURCE] = source
    st.radio(
        "Take the topics",
        _sources(assignment),
        key=_SOURCE,
        horizontal=True,
        label_visibility="collapsed",
        on_change=errors.guarded(lambda: save(st.session_state[_SOURCE], typed)),
    )
    lines = typed if source == _TYPED and typed else write_topics(found.topics if found else {})
    with st.form("classroom.topics", border=False):
        edited = st.text_area(
            "One topic a line: its name, a colon, then its words. A semicolon starts a new word list.",
            lines,
            height="content",
            width=640,
            placeholder="Lamarck: giraffe, neck; acquired, inherited",
        )
        if st.form_submit_button("Use these topics"):
            save(_TYPED, edited)
            st.rerun()


def grades(assignment: Assignment) -> dict[str, pd.Series]:
    """People's grades that the order can be compared with, by where they come from."""
    known = {"Confirmed marks": assignment.marks.confirmed.reindex(assignment.answers.index)}
    known |= {"Uploaded grades": assignment.file_grades["grade"]}
    known |= {str(rater): column for rater, column in assignment.raters.items()}
    most_first = sorted(known.items(), key=lambda item: -item[1].count())
    return {name: column for name, column in most_first if column.count()}


def colouring(assignment: Assignment, own: pd.Series) -> pd.Series:
    """The groups to colour the answers by: the view's `own`, or another column's."""
    options = {str(own.name): own} | _colourings(assignment)
    chosen = st.selectbox(
        "Colour by",
        options,
        format_func="Colour by: {}".format,
        label_visibility="collapsed",
        width=240,
        key=f"classroom.colour.{own.name}",
        persist_state="session",
    )
    return options[chosen]


@lru_cache(maxsize=2)
def _colourings(assignment: Assignment) -> dict[str, pd.Series]:
    """The columns that can be laid over the charts, with a row for each answer in order."""
    given = pd.DataFrame(grades(assignment)).map("{:g}".format, na_action="ignore")
    found = overlays(pd.concat([given, assignment.columns], axis=1).reindex(assignment.answers.index))
    return {name: groups.reset_index(drop=True).rename(name) for name, groups in found.items()}


def _sources(assignment: Assignment) -> list[str]:
    rubric = assignment.rubric
    return [_RUBRIC] * bool(rubric.axes or rubric.golden) + [_SUGGESTED, _TYPED]


def _saved(assignment: Assignment) -> tuple[str, str]:
    source, typed = assignment.option(_OPTION, ["", ""])
    return source if source in _sources(assignment) else _sources(assignment)[0], typed


@lru_cache(maxsize=4)
def _mapped(
    texts: tuple[str | None, ...], rubric: Rubric | None, typed: str, language: str | None, scheme: Scheme
) -> ClassMap:
    return map_class(texts, rubric, topics=typed, language=language, scheme=scheme)
