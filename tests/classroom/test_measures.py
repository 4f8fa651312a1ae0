from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricspace import InputError, Rubric
from rubricspace.classroom import indicators
from rubricspace.classroom.topics import (
    count_lists,
    parse_topics,
    rubric_topics,
    suggest_topics,
    write_topics,
)
from rubricspace.text import get_language, language_of, tokenize

ENGLISH = get_language("en")
TEXT = "In 1831, Darwin sailed on the Beagle. The Beagle, a ship, was small."


def test_indicators_of_a_text_counted_by_eye():
    tokens = tokenize([TEXT])
    assert indicators.sizes(tokens).iloc[0].to_dict() == {"words": 13, "types": 11, "sentences": 2}
    counts = {"words": 13, "capitals": 5, "commas": 3, "periods": 2, "digits": 4, "prepositions": 2}
    assert indicators.structure([TEXT], tokens, ENGLISH).iloc[0].to_dict() == counts
    ratios = [11 / 13, log(11) / log(13), log(log(11)) / log(log(13)), log(13) ** 2 / (log(13) - log(11))]
    assert indicators.diversity(tokens).iloc[0].tolist() == pytest.approx(ratios)


def test_accented_capitals_count():
    text = "Él vive en Ávila"
    assert indicators.structure([text], tokenize([text]), get_language("es"))["capitals"][0] == 2


def test_frequent_words_give_uses_and_answers_without_small_words():
    table = indicators.frequent_words(tokenize([TEXT, "The beagle and the ship"]), ENGLISH)
    assert table.head(2).to_numpy().tolist() == [["beagle", 3, 2], ["ship", 2, 2]]
    assert "the" not in set(table["word"])


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", TEXT),
        ("es", "Las jirafas que tienen el cuello largo viven más y dejan sus rasgos."),
        ("de", "Die Giraffen mit einem langen Hals leben länger und haben mehr Junge."),
        ("pt", "As girafas com o pescoço longo não morrem e têm mais filhos do que as outras."),
        ("fr", "Les girafes qui ont un long cou vivent plus et elles ont des petits."),
    ],
)
def test_the_language_is_told_from_small_words(code, text):
    assert language_of([text]) == code


def test_lists_count_inflections_and_only_the_small_words_that_were_asked_for():
    topics = {"T": ["giraffe, origin of species", "because"]}
    counts = count_lists(topics, tokenize(["Giraffes of the Origin, because a giraffe", "of"]), ENGLISH)
    assert counts["T"].to_numpy().tolist() == [[3, 1], [0, 0]]


def test_typed_topics_are_divided_as_typed_or_dealt_into_lists():
    topics = parse_topics("Love: Baltazar, Blimunda; passion\n\nPart 2: war: a, b, c, d\nking queen")
    assert topics == {
        "Love": ["Baltazar, Blimunda", "passion"],
        "Part 2: war": ["a, d", "b", "c"],
        "king queen": ["king", "queen"],
    }
    assert parse_topics(write_topics(topics)) == topics


@pytest.mark.parametrize(
    ("typed", "cause"), [("Love:", "no words"), ("a: b\na: c", "Two topics"), ("a" * 30_000, "longer than")]
)
def test_bad_topics_are_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_topics(typed)


@given(st.text("ab:;, \n", max_size=12))
def test_any_typing_gives_topics_or_a_refusal(typed):
    try:
        topics = parse_topics(typed)
    except InputError:
        return
    assert all(name and lists for name, lists in topics.items())


def test_a_rubric_without_descriptors_still_gives_topics():
    examples = Rubric.from_dict({"axes": [{"name": "Trip", "examples": ["He sailed on the Beagle."]}]})
    assert rubric_topics(examples) == {"Trip": ["sailed", "beagle"]}
    golden = Rubric.from_dict({"golden": ["Darwin sailed on the Beagle. Finches differ between islands."]})
    assert "finches" in write_topics(rubric_topics(golden))


def test_lda_tells_two_subjects_apart():
    random = np.random.default_rng(0)
    subjects = [{"giraffe", "neck", "leaf", "tall"}, {"finch", "beak", "seed", "island"}]
    texts = [" ".join(random.choice(sorted(subjects[i % 2]), 20)) for i in range(40)]
    found = [
        set(", ".join(lists).split(", ")) for lists in suggest_topics(tokenize(texts), ENGLISH, 2).values()
    ]
    assert found in (subjects, subjects[::-1])
