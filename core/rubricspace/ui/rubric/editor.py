"""Widgets that show the saved rubric, and save every change to it as a new version."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import streamlit as st

from rubricspace.errors import InputError
from rubricspace.files import DOCUMENT_SUFFIXES, read_documents
from rubricspace.rubric import Axis, Rubric
from rubricspace.spaces import resolve_space
from rubricspace.studies.design import WeakDescriptor, weak_descriptors
from rubricspace.studies.design.edits import change_axis
from rubricspace.ui import errors, show
from rubricspace.workspace import Assignment

Edit = Callable[[Rubric], Rubric]
_SEEN = "rubric.seen"  # the version that this tab last drew or saved
_UNDONE = "rubric.undone"  # for a version made by Undo, the version that it brought back


@dataclass(frozen=True)
class Editor:
    assignment: Assignment

    def __post_init__(self) -> None:
        st.session_state[_SEEN] = self.assignment.version

    @property
    def rubric(self) -> Rubric:
        return self.assignment.rubric

    @cached_property
    def weak(self) -> list[WeakDescriptor]:
        try:
            with st.spinner("Reading your texts…"):
                return weak_descriptors(self.rubric, resolve_space(self.rubric))
        except InputError:  # there is no such space, as `assignment.problem` says
            return []

    def key(self, name: str) -> str:
        return f"rubric.{self.assignment.id}.{name}"

    def save(self, edit: Edit) -> None:
        """Apply an edit on top of this tab's last one, which the page may not have drawn yet."""
        seen = st.session_state[_SEEN]
        st.session_state[_SEEN] = self.assignment.save_rubric(edit(self.assignment.rubric_at(seen)), seen)

    def button(self, label: str, name: str, edit: Edit, **options: Any) -> None:
        save = errors.guarded(self.save)
        st.button(show.plain(label), self.key(name), on_click=save, args=(edit,), **options)

    def watch(self, name: str, value: Any, edit: Callable[[Rubric, Any], Rubric]) -> dict[str, Any]:
        """The options that make a widget save what the user enters, and start afresh unless it holds `value`.

        Setting the widget's state instead would draw it empty for a moment, and typing then would lose text.
        """
        rounds = st.session_state.setdefault(self.key("rounds"), Counter())
        rounds[name] += st.session_state.get(self.key(f"{name}.{rounds[name]}"), value) != value
        return self._saving(self.key(f"{name}.{rounds[name]}"), value, edit)

    def _saving(self, key: str, shown: Any, edit: Callable[[Rubric, Any], Rubric]) -> dict[str, Any]:
        """The options that save what a widget holds, but only when that is new.

        A request that left the browser before the page was redrawn, such as a tick of the progress bar, still
        holds the widgets that were replaced, and Streamlit reports each of them as changed.
        """
        held = st.session_state.setdefault(self.key("held"), {})
        held[key] = st.session_state.get(key, shown)

        def save() -> None:
            if (entered := st.session_state[key]) != held[key]:
                held[key] = entered
                self.save(lambda rubric: edit(rubric, entered))

        return {"key": key, "on_change": errors.guarded(save)}

    def bind(
        self, name: str, value: Any, edit: Callable[[Rubric, Any], Rubric], among: Iterable[Any] = ()
    ) -> dict[str, Any]:
        """The same for a widget that shows `value`: a box, or a choice `among` options."""
        options = list(among)
        shown = {"options": options, "index": options.index(value)} if options else {"value": value}
        return shown | self.watch(name, value, edit)

    def setting(self, name: str, among: Iterable[Any] = ()) -> dict[str, Any]:
        value = getattr(self.rubric, name)
        return self.bind(name, value, lambda rubric, new: rubric.replace(**{name: new}), among)

    def axis_setting(self, axis: Axis, name: str, separator: str = "") -> dict[str, Any]:
        value = separator.join(getattr(axis, name)) if separator else getattr(axis, name)

        def edit(rubric: Rubric, new: Any) -> Rubric:
            return change_axis(rubric, axis, **{name: new})

        return self.bind(f"{axis.id}.{name}", value, edit)

    def upload(self, label: str, name: str, edit: Callable[[Rubric, Any], Rubric], **options: Any) -> None:
        """A file picker that empties itself once its file is saved."""
        key = self.key(f"{name}.upload.{self.assignment.version}")
        saving = self._saving(key, None, lambda rubric, chosen: edit(rubric, chosen) if chosen else rubric)
        st.file_uploader(label, **saving, **options)

    def upload_texts(self, label: str, name: str, edit: Callable[[Rubric, list[str]], Rubric]) -> None:
        """A button that opens a picker of documents."""
        with st.popover(label, icon=":material/upload:", type="tertiary", key=self.key(f"{name}.picker")):
            self.upload(
                "Word, PDF, OpenDocument, web page or plain text",
                name,
                lambda rubric, files: edit(rubric, _texts_of(files)),
                type=DOCUMENT_SUFFIXES,
                accept_multiple_files=True,
            )

    def undo_button(self) -> None:
        version = self.assignment.version
        st.button("Undo", self.key("undo"), icon=":material/undo:", disabled=_before(version) < 1,
                  on_click=errors.guarded(self._undo))  # fmt: skip

    def _undo(self) -> None:
        if earlier := _before(st.session_state[_SEEN]):
            self.save(lambda _: self.assignment.rubric_at(earlier))
            st.session_state.setdefault(_UNDONE, {})[st.session_state[_SEEN]] = earlier


def _before(version: int) -> int:
    """The version that Undo goes back to."""
    undone: dict[int, int] = st.session_state.get(_UNDONE, {})
    while version in undone and undone[version] < version:
        version = undone[version]
    return version - 1


def _texts_of(files: list[Any]) -> list[str]:
    documents = read_documents([(file.name, file.getvalue()) for file in files])
    for name, problem in zip(documents["name"], documents["problem"], strict=True):
        if problem:
            raise InputError(f"{name}: {problem}")
    return documents["text"].tolist()
