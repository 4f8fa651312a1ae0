import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricspace.reports.advice import phrases
from rubricspace.rubric.levels import level_of, standing
from rubricspace.text import LANGUAGES


@given(st.integers(0, 100))
def test_a_levels_name_never_contradicts_its_points(percent):
    name, told = level_of(percent / 100).name, standing(percent / 100)
    assert (name == "Missing") == (told == "missing") == (percent == 0)
    assert (name == "Stated") == (told == "covered") == (percent == 100)


@pytest.mark.parametrize("language", LANGUAGES)
def test_students_are_told_how_large_their_part_is(language):
    told = [phrases(language)[standing(share)] for share in (0, 0.2, 0.5, 0.8, 1)]
    assert len(set(told)) == 5
