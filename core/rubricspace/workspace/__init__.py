"""A user's saved work: assignments with their rubrics, answers and marks, in one SQLite file."""

from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.examples import EXAMPLES, open_example, open_workspace
from rubricspace.workspace.exams.exam import Exam
from rubricspace.workspace.scale import Scale
from rubricspace.workspace.scorers import scorer_for
from rubricspace.workspace.sharing import export_assignment, import_assignment
from rubricspace.workspace.storage.database import StaleEdit
from rubricspace.workspace.storage.drafts import Draft
from rubricspace.workspace.storage.runs import Run
from rubricspace.workspace.storage.uploads import Added, Roles, Upload
from rubricspace.workspace.store import Entry, Workspace

__all__ = [
    "EXAMPLES",
    "Added",
    "Assignment",
    "Draft",
    "Entry",
    "Exam",
    "Roles",
    "Run",
    "Scale",
    "StaleEdit",
    "Upload",
    "Workspace",
    "export_assignment",
    "import_assignment",
    "open_example",
    "open_workspace",
    "scorer_for",
]
