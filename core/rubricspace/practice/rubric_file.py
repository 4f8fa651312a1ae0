"""Practice that is started from a rubric file, which stays one assignment however the file is edited."""

import hashlib
from contextlib import suppress
from pathlib import Path

from rubricspace.rubric import Rubric
from rubricspace.workspace import Assignment, Workspace

_OPTION = "rubric_file"  # digests of the file's path and of the rubric that it last had


class RubricFile:
    def __init__(self, workspace: Workspace, path: Path) -> None:
        self._workspace, self._path, self._changed = workspace, path, 0

    @staticmethod
    def is_named_by(name: str) -> bool:
        return name.lower().endswith(".toml") or Path(name).is_file()

    def has_changed(self) -> bool:
        """Since it was last read. An editor may take a file away for a moment as it saves."""
        return self._modified() not in (0, self._changed)

    def assignment(self) -> Assignment:
        """The file's assignment, made if need be. An edit of the file becomes a new version of its rubric.

        An edit in the app stands until the file is edited again.
        """
        self._changed = self._modified()
        rubric, workspace = Rubric.load(self._path), self._workspace
        opened = [workspace.open(entry.id) for entry in workspace.assignments()]
        found = (
            next((each for each in opened if self._place(each) in each.option(_OPTION, ())), None)
            or next((each for each in opened if each.rubric == _for(each, rubric)), None)
            or workspace.create(rubric.title or self._path.stem, rubric)
        )
        seen = [self._place(found), _digest(rubric.model_dump_json())]
        if found.option(_OPTION) != seen:
            found.save_rubric(_for(found, rubric))
            found.set_option(_OPTION, seen)
        return workspace.open(found.id)

    def _place(self, assignment: Assignment) -> str:
        """With the id, so that a copy of the assignment is not the file's, and an export names no folder."""
        return _digest(f"{assignment.id} {self._path.resolve()}")

    def _modified(self) -> int:
        with suppress(OSError):
            return self._path.stat().st_mtime_ns
        return 0


def _for(assignment: Assignment, rubric: Rubric) -> Rubric:
    """Where the file names no method, an assignment keeps the one that it has."""
    return rubric if "method" in rubric.model_fields_set else rubric.replace(method=assignment.rubric.method)


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:16]
