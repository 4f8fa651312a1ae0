"""Every change of a rubric is a command. It acts on the rubric as it is then, so other changes stand."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.workspace.rubric_fields import Field
from rubricspace.workspace.storage.database import Records, StaleEdit, new_token
from rubricspace.workspace.storage.rubrics import Rubrics, Version


class Conflict(StaleEdit):
    """The same field was changed in another tab."""


@dataclass(frozen=True, kw_only=True)
class RubricCommand(ABC):
    id: str = field(default_factory=new_token)  # "a.1" and "a.2", one after the other, are undone together

    @abstractmethod
    def result(self, latest: Version, rubrics: Rubrics) -> Rubric: ...

    def undo_to(self, latest: Version, rubrics: Rubrics) -> int:
        """The version that undoing it goes back to."""
        run, dot, _ = self.id.partition(".")
        return latest.undo_to if dot and latest.command.startswith(run + dot) else latest.number


def apply(records: Records, command: RubricCommand) -> int:
    """Carry out a command, or do nothing for a repeat. Gives the latest version."""
    rubrics = Rubrics(records)
    with records.edit() as connection:  # from here on nobody else can write
        latest = rubrics.latest()
        if rubrics.has_command(command.id) or (rubric := command.result(latest, rubrics)) == latest.rubric:
            return latest.number
        return rubrics.add(connection, rubric, latest, command.id, command.undo_to(latest, rubrics))


@dataclass(frozen=True)
class Type(RubricCommand):
    """Text for one field. `seen` holds what the box showed, and what was sent from it since."""

    field: Field
    text: str
    seen: tuple[str, ...]

    def result(self, latest: Version, rubrics: Rubrics) -> Rubric:
        rubric = latest.rubric
        if any(self._holds(rubric, text) for text in (*self.seen, self.text)):
            return self.field.typed(rubric, self.text)
        raise Conflict("This was changed in another tab.")

    def _holds(self, rubric: Rubric, text: str) -> bool:
        with suppress(InputError):
            return text == self.field.text(rubric) or self.field.typed(rubric, text) == rubric
        self.field.text(rubric)  # its criterion may be gone
        return False


@dataclass(frozen=True)
class Change(RubricCommand):
    """One of `studies.design.edits`, which name criteria by their ids."""

    edit: Callable[[Rubric], Rubric]

    def result(self, latest: Version, rubrics: Rubrics) -> Rubric:
        return self.edit(latest.rubric)


@dataclass(frozen=True)
class Replace(Change):
    """An edit that overwrites much, and so needs the version that was `seen` to be the latest."""

    seen: int

    def result(self, latest: Version, rubrics: Rubrics) -> Rubric:
        _check_seen(latest, self.seen)
        return self.edit(latest.rubric)


@dataclass(frozen=True)
class Undo(RubricCommand):
    seen: int

    def result(self, latest: Version, rubrics: Rubrics) -> Rubric:
        _check_seen(latest, self.seen)
        if not latest.undo_to:
            raise InputError("There is nothing to undo.")
        return rubrics.get(self._target(latest, rubrics) or latest.number)

    def undo_to(self, latest: Version, rubrics: Rubrics) -> int:
        return rubrics.version(self._target(latest, rubrics)).undo_to

    def _target(self, latest: Version, rubrics: Rubrics) -> int:
        """Typing that ended where it began is no step."""
        number = latest.undo_to
        while number and (earlier := rubrics.version(number)).rubric == latest.rubric:
            number = earlier.undo_to
        return number


def _check_seen(latest: Version, seen: int) -> None:
    if latest.number != seen:
        raise StaleEdit("The rubric was changed in another tab, so nothing was done. Look, and try again.")
