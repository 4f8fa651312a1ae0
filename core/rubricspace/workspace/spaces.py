"""The saved spaces, as far as the workspace's assignments depend on them."""

from collections.abc import Collection, Sequence

from rubricspace.errors import InputError
from rubricspace.spaces.catalogue import JOINED, delete_space
from rubricspace.workspace import Assignment, Workspace, scorer_for


def use_space(assignment: Assignment, choice: str) -> None:
    """Save the rubric with another space, unless that would stop a working rubric from scoring."""
    rubric = assignment.rubric.replace(space=choice)
    if not assignment.problem:
        scorer_for(rubric, assignment.spaces)
    assignment.save_rubric(rubric)


def runs_needing(workspace: Workspace, name: str) -> list[str]:
    """The saved experiments that could not be run again without a saved space."""
    return [
        f'run {run.number} of "{entry.title}"'
        for entry in workspace.assignments()
        for run in reversed(workspace.open(entry.id).runs.list())
        if name in (space.removeprefix(JOINED) for space in run.spaces)
    ]


def runs_warning(runs: Sequence[str]) -> str:
    return f"Without this space, these saved experiments cannot be rerun: {', '.join(runs)}."


def remove_space(workspace: Workspace, name: str, despite: Collection[str] = ()) -> None:
    """Delete a saved space, unless an assignment is scored in it or a run needs it.

    `despite` holds those of `runs_needing` that the user has been warned of.
    """
    if titles := workspace.using_space(name):
        raise InputError(f'The assignment "{titles[0]}" uses this space. Give it another space first.')
    if runs := [run for run in runs_needing(workspace, name) if run not in despite]:
        raise InputError(
            f"{runs_warning(runs)} Nothing was deleted. Confirm it on the Spaces page, or with --force."
        )
    delete_space(name, workspace.spaces)
