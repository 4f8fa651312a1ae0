import pytest

from rubricspace.text import get_language
from rubricspace.text.clauses import reordering


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The owls often hunted a mouse and voles.", 0),
        ("Voles hunt owls.", 1),
        ("Owls and voles hunt.", 1 / 3),
        ("Voles fear owls.", 2 / 3),  # its one pair is turned, and it has two of the three words
        ("Owls.", 0),
        ("", 0),
    ],
)
def test_reordering_is_the_share_of_turned_pairs(sentence, expected):
    assert reordering("Owls hunt the voles.", sentence, get_language("en")) == pytest.approx(expected)
