import pytest

import rubricspace as rs
from rubricspace.bundled import ROOT


@pytest.fixture(scope="session")
def darwin():
    return rs.Rubric.load(ROOT / "sample_data/darwin/rubric.toml").replace(method="coverage")


@pytest.fixture(scope="session")
def answers():
    table = rs.read_answers(ROOT / "sample_data/darwin/answers.csv")
    return table.assign(grade=table["grade"].astype(float))


@pytest.fixture(scope="session")
def scorer(darwin):
    return rs.Scorer(darwin)


@pytest.fixture(scope="session")
def tuned(scorer, answers):
    return scorer.calibrate(answers["text"], answers["grade"])
