"""The saved spaces, as far as the workspace's assignments depend on them."""

from rubricspace.errors import InputError
from rubricspace.spaces.catalogue import delete_space
from rubricspace.workspace import Assignment, Workspace, scorer_for


def use_space(assignment: Assignment, choice: str) -> None:
    """Save the rubric with another space, unless that would stop a working rubric from scoring."""
    rubric = assignment.rubric.replace(space=choice)
    if not assignment.problem:
        scorer_for(rubric, assignment.spaces)
    assignment.save_rubric(rubric)


def remove_space(workspace: Workspace, name: str) -> None:
    """Delete a saved space, unless an assignment is scored in it."""
    if titles := workspace.using_space(name):
        raise InputError(f'The assignment "{titles[0]}" uses this space. Give it another space first.')
    delete_space(name, workspace.spaces)
