"""Maps of plain texts on a default install, against labels and the documented rules."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.cohesion import advice, concept_map, measure, own_language
from rubricspace.text import fold

LINES = Path(__file__).with_name("plain_texts.txt").read_text("utf-8").splitlines()
LABELLED = [line.split(" | ") for line in LINES if line[:1].isalpha()]
# A reader takes "the copies" for the result of "copies", but a verb is no concept.
MISSED = ("A virus enters a cell.",)


@pytest.mark.parametrize(
    ("language", "count", "text", "nouns"), LABELLED, ids=[row[2][:30] for row in LABELLED]
)
def test_a_plain_text_is_mapped_as_labelled(language, count, text, nouns):
    drawn = concept_map(text, parse=False)
    assert drawn.language == language
    assert {fold(c.label.lower()).split()[-1] for c in drawn.concepts} == set(fold(nouns.lower()).split())
    assert (len(drawn.fragments) == int(count)) != text.startswith(MISSED)


@pytest.mark.parametrize("parse", [False, True])
def test_the_first_darwin_answer_has_three_fragments(parse):
    text = rs.read_answers(ROOT / "sample_data" / "darwin" / "answers.csv")["text"].iloc[0]
    fragments = [{concept.label for concept in group} for group in concept_map(text, parse=parse).fragments]
    assert [group & {"Malthus", "book", "Lamarck", "species"} for group in fragments] == [
        {"Malthus", "book"},
        {"Lamarck"},
        {"species"},
    ]


@pytest.mark.parametrize(
    ("text", "word", "meant"),
    [
        ("Darwin visited Chile. He found fossils.", "He", "Darwin"),
        ("Darwin met Wallace. He found fossils.", "He", None),
        ("Darwin sailed. He met Wallace. Later he found fossils.", "he", "Darwin"),
        ("Tom met Anna. She sang a song.", "She", "Anna"),
        ("Lyell wrote a book. Darwin's journey took him to Chile.", "him", "Darwin"),
        ("Egypt exported grain. Rome needed it.", "it", "grain"),
        ("The town has a river. It often rains in spring.", "It", None),
        ("El científico usó un telescopio. Lo construyó en Italia.", "Lo", "telescopio"),
        ("El científico usó un telescopio. Lo construyó en Italia.", "construyó", "científico"),
        ("El oso duerme en la cueva. Llegó el invierno.", "Llegó", None),
        ("El oso duerme en la cueva. Tengo un perro.", "Tengo", None),
        ("Die Maus frisst den ganzen Tag Käse. Es regnet in der Stadt.", "Es", None),
    ],
)
def test_what_a_word_stands_for(text, word, meant):
    drawn = concept_map(text, parse=False)
    assert {span.of(text): c.label for c in drawn.concepts for span in c.spans}.get(word) == meant


@pytest.mark.parametrize(
    ("text", "expected", "found"),
    [
        ("Darwin visitó Chile. Recogió fósiles.", None, "es"),
        ("Los gatos cazan ratones.", "en", "es"),
        ("Darwin, Beagle, Galápagos, Lamarck", "de", "de"),
        ("no", "es", "es"),
    ],
)
def test_a_short_text_shows_its_language(text, expected, found):
    assert own_language(text, expected) == found


def test_each_answer_of_a_class_is_measured_in_its_own_language():
    english = "The cats chase the mice in the barn. The mice eat the cheese of the farmer. " * 4
    table = measure(
        [english, "Los gatos cazan ratones. Los ratones comen queso.", None, english], parse=False
    )
    assert table["concepts"].fillna(0).tolist() == [5, 3, 0, 5]


THINGS = "ship wine cat barn river stone cloud apple horse road lamp tree book sword coin window".split()
SENTENCES = st.lists(st.sampled_from(THINGS), min_size=2, max_size=2).map(
    lambda p: "The {} hit the {}.".format(*p)
)


@settings(max_examples=15, deadline=None)
@given(st.lists(st.lists(SENTENCES, min_size=1, max_size=4), min_size=2, max_size=5))
def test_an_overview_has_as_many_groups_as_the_verdict_says(paragraphs):
    drawn = concept_map(
        "\n\n".join(" ".join(p) + " We know that is so." * 36 for p in paragraphs), "en", parse=False
    )
    for shown, judged in [(drawn.overview, drawn), *((part, part) for part in drawn.paragraphs)]:
        numbers = {concept.key: i for i, concept in enumerate(shown.concepts)}
        ends = tuple([numbers[relation[side]] for relation in shown.relations] for side in (0, 1))
        graph = coo_array(([1] * len(shown.relations), ends), (len(numbers), len(numbers)))
        count = connected_components(graph, directed=False)[0]
        assert count == len(shown.fragments) == len(judged.fragments)
        assert (f"{count} groups" in advice(judged)[0]) == (count > 1)
