"""A user's saved work: assignments with their rubrics, answers and marks, in one SQLite file.

Names load on first use, so that the app can check the file before it has imported pandas.
"""

from typing import TYPE_CHECKING

from rubricspace.lazy_names import lazy_getattr

_HOMES = {
    "Added": "storage.uploads",
    "Assignment": "assignment",
    "EXAMPLES": "examples",
    "Entry": "store",
    "Exam": "exams.exam",
    "Roles": "storage.uploads",
    "Run": "storage.runs",
    "Scale": "scale",
    "StaleEdit": "storage.database",
    "Upload": "storage.uploads",
    "Workspace": "store",
    "export_assignment": "sharing",
    "import_assignment": "sharing",
    "open_example": "examples",
    "open_workspace": "examples",
    "scorer_for": "scorers",
}

if TYPE_CHECKING:
    from rubricspace.workspace.assignment import Assignment as Assignment
    from rubricspace.workspace.examples import EXAMPLES as EXAMPLES
    from rubricspace.workspace.examples import open_example as open_example
    from rubricspace.workspace.examples import open_workspace as open_workspace
    from rubricspace.workspace.exams.exam import Exam as Exam
    from rubricspace.workspace.scale import Scale as Scale
    from rubricspace.workspace.scorers import scorer_for as scorer_for
    from rubricspace.workspace.sharing import export_assignment as export_assignment
    from rubricspace.workspace.sharing import import_assignment as import_assignment
    from rubricspace.workspace.storage.database import StaleEdit as StaleEdit
    from rubricspace.workspace.storage.runs import Run as Run
    from rubricspace.workspace.storage.uploads import Added as Added
    from rubricspace.workspace.storage.uploads import Roles as Roles
    from rubricspace.workspace.storage.uploads import Upload as Upload
    from rubricspace.workspace.store import Entry as Entry
    from rubricspace.workspace.store import Workspace as Workspace
else:
    __all__ = list(_HOMES)
    __getattr__ = lazy_getattr(__name__, _HOMES)
