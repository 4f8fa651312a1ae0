import math

import pytest

import rubricspace as rs
from rubricspace.spaces import default_space
from rubricspace.spaces.explore import known_vocabulary, nearest_words, similarity, singular_values


def test_nearest_words_are_real_words_in_order_without_the_query(space, paragraphs):
    found = nearest_words(space, "Giraffes", 10)
    assert len(found) == 10 and found.cosine.is_monotonic_decreasing
    assert all(word in " ".join(paragraphs).lower() and "giraff" not in word for word in found.word)
    assert list(found.cosine) == pytest.approx(
        [similarity(space, "giraffe", w) for w in found.word], abs=1e-5
    )


def test_the_default_space_finds_words_beyond_its_material():
    assert {"physician", "medical"} & set(nearest_words(default_space(rs.Rubric()), "doctor", 30).word)


def test_a_joined_space_answers_from_its_own_text_and_not_by_spelling(space):
    joined = default_space(rs.Rubric()).join(space)
    found = nearest_words(joined, "the finch")
    assert list(found.word) == list(nearest_words(space, "finch").word) and "finance" not in set(found.word)
    assert (set(found.part), set(nearest_words(joined, "doctor").part)) == ({"text"}, {"whole"})


def test_a_word_that_shares_nothing_is_no_neighbour():
    source = "Rain falls as snow. Rivers carry soil. Clouds hold droplets. Heat lifts vapour."
    found = nearest_words(default_space(rs.Rubric.from_dict({"source": source})), "rain")
    assert "snow" in set(found.word) and (found.cosine.round(2) > 0).all()


def test_an_unknown_word_is_named(space):
    with pytest.raises(rs.InputError, match="xylophone"):
        nearest_words(space, "xylophone")
    with pytest.raises(rs.InputError, match="of the"):
        similarity(space, "species", "of the")


def test_singular_values_of_two_orthogonal_topics():
    space = rs.build_space(["cats purr"] * 4 + ["dogs bark"])
    assert singular_values(space).to_dict("list") == {"dimension": [1, 2], "value": pytest.approx([2, 1])}


def test_known_vocabulary_counts_uses_and_words():
    known = known_vocabulary(
        rs.build_space(["cats purr"]), ["The cats and dogs", None, "cats cats dogs fly 12, 3.5 and -3"]
    )
    assert (known.share_of_uses, known.share_of_words) == pytest.approx((3 / 6, 1 / 3))
    assert known.unknown.to_dict("list") == {"word": ["dogs", "fly"], "uses": [2, 1]}


@pytest.mark.parametrize("texts", [[], ["", None, "🙂 the"]])
def test_a_class_of_blanks_has_no_share(space, texts):
    known = known_vocabulary(space, texts)
    assert math.isnan(known.share_of_uses) and math.isnan(known.share_of_words) and known.unknown.empty
