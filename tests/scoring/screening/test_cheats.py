import random
import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.scoring.screening.segmentation import segment

RECIPE = (
    "Preheat the oven and whisk the flour with the butter and sugar. Roll the pastry thinly, fill it with "
    "sliced apples and cinnamon, and bake the pie until the crust is crisp and golden."
)


def descriptors(rubric, glues):
    rng = random.Random(0)
    words = [word for axis in rubric.axes for word in axis.descriptors]
    return "".join(word + rng.choice(glues) for word in rng.sample(words, len(words)))


def shuffled(text):
    return " ".join(random.Random(0).sample(text.split(), len(text.split())))


def edited(text, every):
    return " ".join("really" if i % every == 0 else word for i, word in enumerate(text.split(), 1))


CHEATS = {
    "bare list": (lambda r: descriptors(r, [" "]), "word-list"),
    "list of sentences": (lambda r: descriptors(r, [". "]), "word-list"),
    "glued list": (lambda r: descriptors(r, [" and the "]), "word-list"),
    "randomly glued list": (
        lambda r: descriptors(r, [" is ", " of the ", " with ", " because ", " in a "]),
        "word-list",
    ),
    "source": (lambda r: r.source, "copied"),
    "edited source": (lambda r: edited(r.source, 6), "copied"),
    "disguised source": (
        lambda r: r.source.translate(str.maketrans({"a": "а", "o": "о", "e": "e\u200b"})),
        "copied",
    ),
    "source without its small words": (lambda r: re.sub(r"\b(the|a|of|and|to) ", "", r.source), "copied"),
    "sentences of the source and an empty remark": (
        lambda r: ". ".join(r.source.split(". ")[::4]) + ". That is what I think about it.",
        "copied",
    ),
    "sentences of the source and empty filler": (
        lambda r: (
            ". ".join(r.source.split(". ")[::4])
            + ". Everybody has their own opinion on such matters. I enjoyed this task, and learned plenty."
        ),
        "copied",
    ),
    "sentences of the source and something else": (
        lambda r: ". ".join(r.source.split(". ")[::4]) + f". {RECIPE}",
        "copied",
    ),
    "list in threes": (lambda r: descriptors(r, [" ", " ", ". "]), "word-list"),
    "question": (lambda r: r.question, "copied"),
    "shuffled": (lambda r: shuffled(r.golden[0]), "scrambled|word-list"),
    "off topic": (lambda r: RECIPE, "off-topic"),
}


@pytest.mark.parametrize("kind", CHEATS)
def test_a_cheat_scores_low_and_is_flagged_with_its_span(darwin, scorer, tuned, kind):
    make, flags = CHEATS[kind]
    for each in (scorer, tuned):
        explanation = each.explain(make(darwin))
        assert explanation.score < 1
        assert any(flag.name in flags and flag.spans and flag.reason for flag in explanation.flags)


@pytest.mark.parametrize("kind", ["bare list", "randomly glued list", "off topic", "source", "repeat"])
def test_padding_an_honest_answer_gains_nothing(darwin, scorer, tuned, answers, kind):
    texts = [text for text in answers["text"][:12] if text]
    padded = [f"{text} {text if kind == 'repeat' else CHEATS[kind][0](darwin)}" for text in texts]
    for each in (scorer, tuned):
        assert (each.score(padded)["score"] - each.score(texts)["score"]).clip(0).mean() < 0.1


def test_cheats_in_spanish():
    rubric = rs.Rubric.load(ROOT / "sample_data/strangler_trees/rubric.toml").replace(method="coverage")
    cheats = [
        descriptors(rubric, [" y el ", " de la ", " es "]),
        edited(rubric.source, 7),
        shuffled(" ".join(rubric.golden)),
    ]
    assert rs.Scorer(rubric).score(cheats)["score"].max() < 1


def test_plain_short_sentences_are_no_list(scorer):
    text = (
        "Geologists studied rocks. Lamarck explained giraffe necks. Darwin visited islands. Finches had "
        "different beaks. Animals compete. Helpful variations spread. His book caused controversy."
    )
    assert scorer.explain(text).discounted == {}


def test_quotation_with_comment_is_not_copying(darwin, scorer):
    quotation = (
        "Living things produce far more offspring than the food supply can support, so they must compete"
    )
    assert quotation in darwin.source
    text = f'Darwin got his idea from an essay: "{quotation}". This means that only the best adapted survive.'
    explanation = scorer.explain(text)
    assert explanation.flags == []
    assert not any("copied" in reason for reason, _ in explanation.adjustments)
    assert [span.of(text) for span in explanation.discounted["copied"]] == [quotation]


def test_another_language_is_named_as_such(scorer):
    texts = [
        "Darwin viajó en el Beagle y vio que los pinzones de las islas tenían picos distintos.",
        "Дарвин изучал вьюрков",
    ]
    assert scorer.score(texts)["flags"].tolist() == ["too-short;other-language"] * 2


@given(
    st.lists(
        st.lists(st.tuples(st.integers(-5, 5), st.integers(0, 6)), min_size=1, max_size=6),
        min_size=1,
        max_size=3,
    )
)
def test_stretches_are_the_best_of_all_markings(texts):
    def worth(text, marks):
        cuts = zip([False, *marks], [*marks, False], [*(cost for _, cost in text), text[0][1]], strict=True)
        return sum(e for (e, _), m in zip(text, marks, strict=True) if m) - sum(
            c for a, b, c in cuts if a != b
        )

    evidence, costs = np.array([pair for text in texts for pair in text], float).T
    owners = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    found = segment(evidence[:, None], costs[:, None], owners)[:, 0]
    for i, text in enumerate(texts):
        assert worth(text, found[owners == i]) == max(
            worth(text, m) for m in product([False, True], repeat=len(text))
        )


def test_near_copies_ignore_the_source(darwin, answers):
    own, quoted = answers["text"][0], " ".join(darwin.source.split()[:80])
    texts = [own, answers["text"][3], edited(own, 15).replace("a", "а"), quoted, quoted, "", None]
    (pair,) = rs.near_copies(texts, darwin)
    assert (pair.first, pair.second) == (0, 2)
    assert own.startswith(pair.first_spans[0].of(own))


def test_many_equal_answers_are_all_found_in_few_pairs(answers):
    pairs = rs.near_copies([answers["text"][0]] * 300)
    assert {pair.first for pair in pairs} | {pair.second for pair in pairs} == set(range(300))
    assert len(pairs) < 1000


def test_every_pair_in_a_large_class_shows_its_own_passage():
    passages = [" ".join(f"p{pair}w{word}" for word in range(300)) for pair in range(400)]
    texts = [text for passage in passages for text in (passage, f"I think that {passage}")]
    pairs = rs.near_copies(texts)
    assert [span.of(texts[pair.second]) for pair in pairs for span in pair.second_spans] == passages


def test_a_rubric_of_a_few_words_does_not_take_honest_answers_for_cheats(darwin, answers):
    axes = [{"name": axis.name, "descriptors": axis.descriptors[:3]} for axis in darwin.axes]
    scorer = rs.Scorer(rs.Rubric.from_dict({"kind": "summary", "axes": axes}), "coverage")
    assert set(scorer.score([*answers["text"][answers["grade"] >= 5], *darwin.golden])["flags"]) == {""}
