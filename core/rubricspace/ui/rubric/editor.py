"""The saved rubric, and the boxes and buttons that change it by commands."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Self

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rubricspace.errors import InputError
from rubricspace.files import DOCUMENT_SUFFIXES, read_documents
from rubricspace.rubric import Rubric
from rubricspace.spaces import resolve_space
from rubricspace.studies.design import WeakDescriptor, weak_descriptors
from rubricspace.ui import errors, show, state
from rubricspace.ui.rubric import form
from rubricspace.workspace import Assignment
from rubricspace.workspace.rubric_commands import Change, RubricCommand, Undo, apply
from rubricspace.workspace.storage.database import Records

Edit = Callable[[Rubric], Rubric]
_SEEN = "rubric.seen"  # the latest version that this tab has drawn, or made from one that it had


def _apply(records: Records, command: RubricCommand) -> None:
    version = apply(records, command)
    if version == st.session_state.get(_SEEN, 0) + 1:
        st.session_state[_SEEN] = version


def _receive(records: Records) -> None:
    form.receive(partial(_apply, records))


@dataclass(frozen=True)
class Editor:
    assignment: Assignment
    _later: list[tuple[DeltaGenerator, Callable[[], None]]] = field(default_factory=list)

    @classmethod
    def open(cls) -> Self:
        _receive(state.assignment().records)
        assignment = state.assignment()
        st.session_state[_SEEN] = assignment.version
        return cls(assignment)

    @property
    def rubric(self) -> Rubric:
        return self.assignment.rubric

    @cached_property
    def weak(self) -> list[WeakDescriptor]:
        try:
            return weak_descriptors(self.rubric, resolve_space(self.rubric))
        except InputError:  # there is no such space, as `assignment.problem` says
            return []

    def key(self, name: str) -> str:
        return f"rubric.{self.assignment.id}.{name}"

    def later(self, draw: Callable[[], None], **options: Any) -> None:
        """Keep a place for something slow, so that every box has its answer first."""
        self._later.append((st.container(**options), draw))

    def finish(self) -> None:
        for place, draw in self._later:
            with place, errors.refusals():
                draw()

    def boxes(self, *boxes: form.Box, criterion: str = "") -> None:
        on_request = errors.guarded(partial(_receive, self.assignment.records))
        form.draw(self.assignment.id, self.rubric, boxes, criterion, on_request)

    def apply(self, command: RubricCommand) -> None:
        """What was typed just before a click is saved first."""
        _receive(self.assignment.records)
        _apply(self.assignment.records, command)

    def save(self, edit: Edit) -> None:
        """Apply an edit to the rubric as it is now."""
        self.apply(Change(edit))

    def button(self, label: str, name: str, edit: Edit, **options: Any) -> None:
        """A second click before the page is drawn again does nothing."""
        command = Change(edit, id=f"{name} on {self.assignment.revision}".replace(".", " "))
        st.button(
            show.plain(label), self.key(name), on_click=errors.guarded(self.apply), args=(command,), **options
        )

    def upload_texts(self, label: str, name: str, edit: Callable[[Rubric, list[str]], Rubric]) -> None:
        """A button that opens a picker of documents, which empties itself after each try."""
        tries, why = self.key(f"{name}.tries"), self.key(f"{name}.why")
        key = self.key(f"{name}.upload.{st.session_state.setdefault(tries, 0)}")

        def save() -> None:
            st.session_state[tries] += 1
            st.session_state[why] = ""
            try:
                if files := st.session_state[key]:
                    texts = _texts_of(files)
                    self.save(lambda rubric: edit(rubric, texts))
            except InputError as refusal:
                st.session_state[why] = str(refusal)

        with st.popover(label, icon=":material/upload:", type="tertiary", key=self.key(f"{name}.picker")):
            kinds = "Word, PDF, OpenDocument, web page or plain text"
            st.file_uploader(kinds, DOCUMENT_SUFFIXES, accept_multiple_files=True, key=key, on_change=save)
            if st.session_state.get(why):
                show.error(st.session_state[why])

    def undo_button(self) -> None:
        def undo() -> None:
            _receive(self.assignment.records)
            self.apply(Undo(st.session_state[_SEEN]))

        nothing = not self.assignment.rubrics.version(self.assignment.version).undo_to
        st.button(
            "Undo", self.key("undo"), icon=":material/undo:", disabled=nothing, on_click=errors.guarded(undo)
        )


def _texts_of(files: list[Any]) -> list[str]:
    documents = read_documents([(file.name, file.getvalue()) for file in files])
    for problem in filter(None, documents["problem"]):
        raise InputError(problem)
    return documents["text"].tolist()
