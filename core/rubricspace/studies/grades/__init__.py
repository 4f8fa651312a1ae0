"""People's grades: what the columns of a table hold, and how several tables make one set."""

from rubricspace.studies.grades.reading import Grades, read_sample, sample_from
from rubricspace.studies.grades.roles import TOTAL, AxisNames, ColumnRoles, Role, guess_roles, suggest_roles
from rubricspace.studies.grades.table import GradeTable

__all__ = [
    "TOTAL",
    "AxisNames",
    "ColumnRoles",
    "GradeTable",
    "Grades",
    "Role",
    "guess_roles",
    "read_sample",
    "sample_from",
    "suggest_roles",
]
