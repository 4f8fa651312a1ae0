import pandas as pd
import pytest

from rubricspace.rubric import Rubric

RUBRIC = {
    "method": "coverage",
    "title": "Plants",
    "axes": [
        {"name": "Light", "points": 2, "descriptors": ["sunlight", "chlorophyll"]},
        {"name": "Sugar", "points": 2, "descriptors": ["glucose", "energy"]},
    ],
}


@pytest.fixture
def plants(workspace):
    """Opens the same small assignment afresh: `plants()`."""
    created = workspace.create("Plants", Rubric.from_dict(RUBRIC))
    return lambda: workspace.open(created.id)


@pytest.fixture
def upload(plants):
    """Adds answers to `plants`, as (id, text) pairs with any other columns by name."""

    def add(*pairs, roles=None, problem="", **columns):
        table = pd.DataFrame(pairs, columns=["id", "text"]).assign(problem=problem, **columns)
        return plants().add_answers(table, roles, "answers.csv", b"the original")

    return add
