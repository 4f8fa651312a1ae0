"""A row for each column of a table of grades, to say what it holds."""

import streamlit as st

from rubricspace.studies.grades import TOTAL, AxisNames, ColumnRoles, GradeTable, Role
from rubricspace.studies.grades.roles import ANYONE, Kind
from rubricspace.ui import show
from rubricspace.workspace.names import Names
from rubricspace.workspace.studies.grades import Grades

_Choice = tuple[Kind, str]  # with the id of a grade's axis
_OTHERS: dict[Kind, str] = {
    "agreed": "Overall grade, where no rater gave one",
    "group": "A group, for Fairness",
    "id": "The student's id",
    "rater": "The rater's name",
    "axis": "The axis's name",
    "unused": "Not used",
}
_WIDTHS = (3, 3, 2)
_MOST_NAMES = 60  # in a long table's column of axes


def draw(table: GradeTable, grades: Grades, key: str) -> ColumnRoles:
    """For use in a form. Gives the roles as they stand on the page."""
    names, hidden = grades.axis_names, Names(grades.assignment).hidden
    choices: dict[_Choice, str] = {("grade", TOTAL): "Overall grade"}
    choices |= {("grade", id_): f"Grade for {name}" for id_, name in names.current.items()}
    choices |= {(kind, TOTAL): label for kind, label in _OTHERS.items() if kind != "id" or table.rows is None}
    with st.container(gap="xsmall"):
        for column, title in zip(
            st.columns(_WIDTHS), ("Column", "Holds", "Rater, if it holds grades"), strict=True
        ):
            column.caption(title)
        columns = {
            title: _role(table, title, choices, f"{key}.{place}", hidden)
            for place, title in enumerate(table.roles.columns)
        }
        axes = _axes(table, naming, names, key) if (naming := table.title_of("axis")) else {}
    roles = ColumnRoles(columns=columns, axes=axes)
    if (chosen := roles.titles("axis")) and chosen[0] != naming:  # its names are offered once it is saved
        called = {name: names.called(name) for name in table.table[chosen[0]].unique()}
        return ColumnRoles(
            columns=columns, axes={name: id_ for name, id_ in called.items() if id_ is not None}
        )
    return roles


def _role(table: GradeTable, title: str, choices: dict[_Choice, str], key: str, hidden: bool) -> Role:
    role, cells = table.roles.columns[title], table.table[title]
    if (role.kind, role.axis) not in choices:
        choices = choices | {(role.kind, role.axis): "Grade for an axis that has left the rubric"}
    examples = ", ".join(cell[:14] for cell in cells[cells != ""].unique()[:4])
    if hidden and not role.is_grade:  # it may tell who the students are
        examples = "hidden"
    left, middle, right = st.columns(_WIDTHS, vertical_alignment="center")
    left.markdown(f"**{show.plain(title)}** :gray[{show.plain(examples) or 'empty'}]")
    start = list(choices).index((role.kind, role.axis))
    kind, axis = middle.selectbox(
        show.plain(f"{title} holds"),
        list(choices),
        start,
        choices.__getitem__,
        f"{key}.kind",
        label_visibility="collapsed",
    )
    is_named = role.is_grade and role.rater != ANYONE and not table.title_of("rater")
    rater = right.text_input(
        show.plain(f"Rater of {title}"),
        role.rater * is_named,
        80,
        f"{key}.rater",
        label_visibility="collapsed",
    )
    if kind not in ("grade", "agreed"):
        return Role(kind=kind)
    return Role(kind=kind, axis=axis, rater=rater.strip() or (title if axis == TOTAL else ANYONE))


def _axes(table: GradeTable, title: str, names: AxisNames, key: str) -> dict[str, str]:
    """What each name in a long table's column of axes stands for."""
    choices: dict[str | None, str] = {TOTAL: "Overall grade"}
    choices.update([*names.current.items(), (None, "Not used")])
    found = dict(table.roles.axes)
    for place, name in enumerate(table.table[title].unique()[:_MOST_NAMES].tolist()):
        left, middle, _ = st.columns(_WIDTHS, vertical_alignment="center")
        left.markdown(f"Rows for **{show.plain(name) or 'no axis'}**")
        now = found.pop(name, None)
        start = list(choices).index(now if now in choices else None)
        label, where = show.plain(f"Rows for {name}"), f"{key}.axis.{place}"
        place = middle.selectbox(
            label,
            range(len(choices)),
            start,
            list(choices.values()).__getitem__,
            where,
            label_visibility="collapsed",
        )
        if (id_ := list(choices)[place]) is not None:
            found[name] = id_
    return found
