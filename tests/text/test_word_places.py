import pytest

from rubricspace.text import get_language
from rubricspace.text.word_places import WordPlaces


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
    pair = "Owls hunt the voles.", sentence
    assert WordPlaces(pair, get_language("en")).reordering(*pair) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Field voles are hunted by barn owls.", "field voles hunt Barn owls at night."),
        ("Barn owls hunt field voles.", None),
        ("Voles and owls.", None),
    ],
)
def test_whole_phrases_are_swapped_round_a_word_between(sentence, expected):
    pair = "Barn owls hunt field voles at night.", sentence
    assert WordPlaces(pair, get_language("en")).swapped(*pair) == expected
