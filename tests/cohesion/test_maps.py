import os
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import rubricspace as rs
from rubricspace import Axis, InputError
from rubricspace.cohesion import advice, concept_map, load_analyser, missing_links, phrases
from rubricspace.grammar.sentences import split, split_each
from rubricspace.text import LANGUAGES


@pytest.fixture(params=[False, True], ids=["HanTa", "spaCy"])
def draw(request):
    if request.param and not all(load_analyser(language).parses for language in ("en", "de")):
        assert not os.environ.get("CI"), "CI must install the spaCy pipelines"
        pytest.skip("the spaCy pipelines are not installed")
    return lambda text, language="en", **options: concept_map(text, language, parse=request.param, **options)


def groups(drawn):
    return [{concept.label for concept in fragment} for fragment in drawn.fragments]


def test_hollywood_baked_the_rolls(draw):
    drawn = draw("Hollywood baked the rolls.")
    assert groups(drawn) == [{"Hollywood", "roll"}]
    assert drawn.relations == (("hollywood", "roll"),)


def test_they_are_the_sailors(draw):
    text = "The sailors boarded the ship. They were ready to start."
    sailor, _ = draw(text).concepts
    assert [span.of(text) for span in sailor.spans] == ["sailors", "They"]
    assert groups(draw("The sailors boarded the ship. They loved the sea.")) == [{"sailor", "ship", "sea"}]


def test_they_could_be_the_sailors_or_the_companions(draw):
    first = "The sailors boarded the ship of the companions."
    assert [len(c.spans) for c in draw(f"{first} They were ready to start.").concepts] == [1, 1, 1]
    drawn = draw(f"{first} They loved the sea.")
    assert groups(drawn) == [{"sailor", "ship", "companion"}, {"sea"}]
    assert drawn.relations == (("companion", "ship"), ("sailor", "ship"))


@pytest.mark.parametrize(
    ("text", "language", "fragments"),
    [
        ("Charles Darwin was a scientist. He collected finches.", "en", 1),
        ("Darwin met Wallace. He collected finches.", "en", 2),
        ("Darwin sailed home. The cabin was damp. He wrote a book.", "en", 2),
        ("Darwin sailed home. Lyell studied rocks. The cabin was damp. He wrote a book.", "en", 4),
        ("The sailor bought a map. He loved the sea.", "en", 1),
        ("The desert needs water. He loved the sea.", "en", 2),
        ("The storm sank the ship. He loved the sea.", "en", 2),
        ("Darwin wrote a book. It angered the church.", "en", 1),
        ("Darwin wrote a book. It is important to eat fruit.", "en", 2),
        ("The river flooded the town. This ruined the harvest.", "en", 1),
        ("Birds, for example, build nests. Banks, for example, lend money.", "en", 2),
        ("The giraffes ate the leaves. A giraffe has a long neck.", "en", 1),
        ("Der Hund sieht die Katze. Er sucht einen Knochen.", "de", 1),
        ("Der Hund sieht den Vogel. Er sucht einen Knochen.", "de", 2),
        ("Die Schüler lesen Bücher. Das Buch hat viele Seiten.", "de", 1),
    ],
)
def test_what_joins_two_sentences(draw, text, language, fragments):
    assert len(draw(text, language).fragments) == fragments


def test_the_language_is_worked_out_unless_it_is_named():
    german = ["Die Schüler lesen Bücher. Das Buch hat viele Seiten und ist nicht teuer. " * 8, None]
    for table in rs.cohesion, rs.coherence:
        assert table(iter(german)).equals(table(german, "de"))
        assert not table(german).equals(table(german, "en"))


def test_the_members_of_a_list_share_their_relations(draw):
    assert {("cat", "mouse"), ("dog", "mouse")} <= set(
        draw("The cats and the dogs hunted the mice.").relations
    )


def test_results_name_the_analyser():
    assert concept_map("A cat.", parse=False).analyser == "HanTa"
    assert concept_map("Un gato.", "es", parse=False).analyser == "word forms"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Los árboles dan sombra. El árbol tiene raíces. La luna es una roca.", {"luna", "roca"}),
        ("pt", "As árvores dão sombra. A árvore tem raízes. A lua é uma rocha.", {"lua", "rocha"}),
        (
            "fr",
            "Les arbres ont des racines. L'arbre a des branches. La lune est une roche.",
            {"lune", "roche"},
        ),
        ("it", "Gli alberi hanno radici. L'albero ha dei rami. La luna è una roccia.", {"luna", "roccia"}),
        ("nl", "De steden hebben muren. De stad heeft een haven. De maan is een steen.", {"maan", "steen"}),
    ],
)
def test_every_language_has_nouns_for_concepts(language, text, expected):
    assert groups(concept_map(text, language, parse=False))[1:] == [expected]


@pytest.mark.parametrize(
    ("text", "language", "count"),
    [
        ("Birds (e.g. Darwin's finches) vary. Dr. Lyell agreed.", "en", 2),
        ("Viele Fächer (z.B. Mathematik) beginnen in der 5. Klasse. Das ist früh.", "de", 2),
        ("The ship was\nwrapped by a mail program.\nNew line.", "en", 2),
        ("i like it. so do you. yes", "en", 3),
    ],
)
def test_sentences_survive_short_forms_and_wrapped_lines(text, language, count):
    assert len(split(text, language)) == count


@given(st.lists(st.lists(st.sampled_from([*"aB1.,- \n\u200b", "Dr.", "e.g", "ships"])).map("".join)))
def test_texts_split_together_as_they_do_alone(texts):
    assert list(split_each(texts, "en")) == [split(text, "en") for text in texts]


def test_invisible_characters_change_no_concept():
    assert groups(concept_map("The sai\u200blors boarded the sh\u00adip.", parse=False)) == [
        {"sailor", "ship"}
    ]


def test_the_rubrics_concepts_are_marked(draw):
    axes = [Axis(name="Lamarck", descriptors=["giraffes", "long necks"])]
    marked = {c.label: c.axis for c in draw("A giraffe stretched its neck to a tree.", axes=axes).concepts}
    assert marked == {"giraffe": "Lamarck", "neck": "Lamarck", "tree": ""}


def test_advice_names_the_place_and_two_related_ideas(draw):
    text = "The cook loaded the ship with bread and cheese. A boat needs paint."
    (link,) = missing_links(draw(text))
    assert link.sentence.of(text) == "A boat needs paint."
    assert (link.concept.label, link.partner.label) == ("boat", "ship")
    assert advice(draw(text))[1] == "“A boat needs paint” stands apart. Say how “boat” relates to “ship”."


@pytest.mark.parametrize("language", LANGUAGES)
def test_advice_speaks_every_language(language):
    assert phrases(language).keys() == phrases("en").keys()
    verdict, step = advice(concept_map("The ship has a sail. A cat ate the {fish}.", parse=False), language)
    assert "2" in verdict
    assert "A cat ate the {fish}" in step


def test_a_long_text_has_a_map_for_each_paragraph_and_an_overview():
    paragraphs = [
        "The sailors boarded the ship. ",
        "The ship carried some wine. ",
        "The cats hunted the mice. ",
    ]
    drawn = concept_map("Title\n\n" + "\n\n".join(30 * p for p in paragraphs), parse=False)
    assert [groups(paragraph)[0] for paragraph in drawn.paragraphs] == [
        {"sailor", "ship"},
        {"ship", "wine"},
        {"cat", "mouse"},
    ]
    assert groups(drawn.overview) == [{"¶ 1", "¶ 2", "ship"}, {"¶ 3", "cat", "mouse"}]
    assert concept_map("\n\n".join(paragraphs), parse=False).overview is None


def test_a_sentence_of_twenty_thousand_words_is_mapped_in_parts_and_a_longer_is_refused():
    drawn = concept_map("the ship and the sailor " * 4000, parse=False)
    assert groups(drawn) == [{"ship", "sailor"}]
    assert len(drawn.paragraphs) > 100
    with pytest.raises(InputError, match="20,000 words"):
        concept_map("ship " * 20_001)


WORDS = "the ship sailors they it and of , . . ( ' n't - \n which he Darwin saw der Hund 😀 中文 שלום 3 _ ß ²"


@pytest.mark.parametrize(("language", "parse"), [("en", True), ("en", False), ("de", True), ("fr", False)])
@given(st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=4), max_size=40).map(" ".join))
def test_any_text_gives_a_sound_map(language, parse, text):
    drawn = concept_map(text, language, parse=parse)
    numbers = {concept.key: i for i, concept in enumerate(drawn.concepts)}
    ends = tuple([numbers[relation[side]] for relation in drawn.relations] for side in (0, 1))
    graph = coo_array(([1] * len(drawn.relations), ends), (len(numbers), len(numbers)))
    assert len(drawn.fragments) == connected_components(graph, directed=False)[0]
    spans = sorted(span for concept in drawn.concepts for span in concept.spans)
    assert all(a.end <= b.start for a, b in pairwise(spans))
    assert advice(drawn)
