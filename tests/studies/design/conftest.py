import pytest

from rubricspace.bundled import ROOT
from rubricspace.rubric import Rubric


@pytest.fixture(scope="session")
def example():
    return Rubric.load(ROOT / "sample_data" / "darwin" / "rubric.toml").replace(method="coverage")
