import textwrap
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricspace.errors import InputError
from rubricspace.models import install, models_for
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import Scorer
from rubricspace.spaces import resolve_space
from rubricspace.studies.design import (
    draft_rubric,
    suggest_axes,
    suggest_descriptors,
    uncovered_ideas,
    weak_descriptors,
)
from rubricspace.studies.design.question import request_of
from rubricspace.studies.design.topics import segments
from rubricspace.text import LANGUAGES

# Three topics in a row, with no paragraph breaks to give them away.
SOURCES = {
    "en": "The bees visit flowers to gather nectar. In the hive, the bees turn the nectar into honey. "
    "A volcano erupts when magma rises. The lava of the volcano cools into basalt. "
    "A parliament debates laws. The voters elect the parliament every four years.",
    "es": "Las abejas visitan flores para recoger néctar. Las abejas convierten el néctar en miel. "
    "Un volcán estalla cuando sube el magma. La lava del volcán se enfría y forma basalto. "
    "Un parlamento debate leyes. Los votantes eligen el parlamento cada cuatro años.",
    "de": "Die Bienen besuchen Blüten und sammeln Nektar. Im Stock machen die Bienen aus dem Nektar Honig. "
    "Ein Vulkan bricht aus, wenn Magma aufsteigt. Die Lava aus dem Vulkan erstarrt zu Basalt. "
    "Ein Parlament berät Gesetze. Die Bürger wählen das Parlament alle vier Jahre.",
    "pt": "As abelhas visitam flores para colher néctar. As abelhas transformam o néctar em mel. "
    "Um vulcão explode quando o magma sobe. A lava do vulcão esfria e forma basalto. "
    "Um parlamento debate leis. Os eleitores escolhem o parlamento a cada quatro anos.",
    "fr": "Les abeilles visitent des fleurs pour leur nectar. Les abeilles changent le nectar en miel. "
    "Un volcan se réveille quand le magma monte. La lave du volcan refroidit et forme du basalte. "
    "Un parlement débat des lois. Les électeurs choisissent le parlement tous les quatre ans.",
}
SUBJECTS = {
    "en": ["bees", "volcano", "parliament"],
    "es": ["abejas", "volcán", "parlamento"],
    "de": ["bienen", "vulkan", "parlament"],
    "pt": ["abelhas", "vulcão", "parlamento"],
    "fr": ["abeilles", "volcan", "parlement"],
}


@pytest.mark.parametrize("language", SOURCES)
def test_each_topic_of_a_source_gives_one_of_its_sentences(language):
    axes = suggest_axes(Rubric(language=language, source=SOURCES[language]), 3)
    for axis, subject in zip(axes, SUBJECTS[language], strict=True):
        assert subject in axis.examples[0].lower()
        assert axis.examples[0] in SOURCES[language]


@pytest.mark.parametrize("left_out", [{}, {"golden": ()}])
def test_the_darwin_draft_holds_the_five_ideas(example, left_out):
    draft = draft_rubric(example.replace(**left_out))
    statements = " ".join(axis.examples[0] for axis in draft.axes)
    for written in example.axes:
        assert any(word.rstrip("s") in statements for word in written.descriptors)
    assert weak_descriptors(draft, resolve_space(draft)) == []
    assert uncovered_ideas(draft) == ()


LISTS = [
    (
        "en",
        "Give two reasons why the harvest failed.",
        "The harvest failed because of late frosts, a long drought, potato blight and locusts.",
        ["Late frosts", "Long drought", "Potato blight", "Locusts"],
    ),
    (
        "es",
        "Indica dos causas de la guerra.",
        "Las causas principales fueron el nacionalismo, la rivalidad colonial y el sistema de alianzas.",
        ["Nacionalismo", "Rivalidad colonial", "Sistema de alianzas"],
    ),
    (
        "de",
        "Nenne zwei Gründe für das Scheitern der Republik.",
        "Die Republik scheiterte an der Wirtschaftskrise, an der Inflation und an den Reparationen.",
        ["Wirtschaftskrise", "Inflation", "Reparationen"],
    ),
    (
        "fr",
        "Citez deux causes de la famine.",
        "Les causes sont la sécheresse, la guerre civile et la spéculation.",
        ["Sécheresse", "Guerre civile", "Spéculation"],
    ),
    (
        "it",
        "Indica due cause della carestia.",
        "Le cause furono la siccità, la guerra civile e la speculazione.",
        ["Siccità", "Guerra civile", "Speculazione"],
    ),
    (
        "pt",
        "Cite duas causas do êxodo rural.",
        "O êxodo ocorreu por causa da mecanização, da concentração de terras e das secas prolongadas.",
        ["Mecanização", "Concentração de terras", "Secas prolongadas"],
    ),
    (
        "nl",
        "Noem twee oorzaken van de welvaart.",
        "De Republiek werd rijk door de graanhandel, de goedkope windenergie en de scheepsbouw.",
        ["Graanhandel", "Goedkope windenergie", "Scheepsbouw"],
    ),
]


@pytest.mark.parametrize(("language", "question", "golden", "names"), LISTS)
def test_give_two_of_a_list_makes_an_axis_for_each_and_counts_two(language, question, golden, names):
    draft = draft_rubric(Rubric(language=language, question=question, golden=golden, method="coverage"))
    assert [axis.name for axis in draft.axes] == names
    assert draft.best_of == 2
    assert Scorer(draft).score([f"{names[0]}, {names[-1]}"])["score"][0] == 4


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("Give two reasons and explain each.", 2),
        ("What are the aims of the treaty? State at least 3 aims.", 3),
        ("Starting from the seed, list and describe four stages of growth.", 4),
        ("Name one cause of rust.", 1),
        ("Summarise Act 1 of Macbeth.", None),
        ("Give two advantages and one disadvantage of coal.", None),
        ("Name the three states of matter.", None),
        ("Why does the state have three branches?", None),
        ("Explain how an index speeds up queries, and give two reasons against it.", None),
    ],
)
def test_best_of_comes_only_from_a_question_that_leaves_the_choice(question, count):
    assert request_of(question, "en").count == count


def test_noted_points_and_labels_are_taken_over():
    golden = (
        "Advantages:\n- Cost: the fuel is free (1 mark)\n- It makes no smoke. (2 marks)\nAccept any order."
    )
    axes = suggest_axes(Rubric(question="What speaks for wind power?", golden=golden))
    assert [(axis.examples[0], axis.points) for axis in axes] == [
        ("The fuel is free.", 1),
        ("Wind power makes no smoke.", 2),
    ]
    assert axes[0].name == "Cost"


@pytest.mark.parametrize(
    ("question", "worth", "total"),
    [
        ("Why does iron rust? (5 marks)", None, 5),
        ("Why does iron rust? [4]", None, 4),
        ("Give two causes of rust. (3 points)", None, 3),
        ("Why does iron rust? (5 marks)", 1, 1),
        ("Why does iron rust?", None, 6),
    ],
)
def test_the_axes_share_what_the_question_is_worth(question, worth, total):
    golden = "Water wets the metal. Oxygen takes its electrons. Salt speeds up the reaction."
    draft = draft_rubric(Rubric(question=question, golden=golden), worth=worth)
    assert (len(draft.axes), draft.points) == (3, pytest.approx(total))


def test_more_noted_points_than_the_question_is_worth_are_a_choice():
    golden = "Water wets the metal (1). Oxygen takes its electrons (1). Salt speeds up the reaction (1)."
    draft = draft_rubric(Rubric(question="Why does iron rust? (2 marks)", golden=golden))
    assert (draft.best_of, [axis.points for axis in draft.axes]) == (2, [1, 1, 1])


def test_a_story_gives_an_event_of_each_part_and_none_of_its_dialogue():
    events = [
        "One night Ruth found a wounded heron beside the frozen mill pond.",
        "Ruth hid the heron in the barn and fed the bird with stolen herring.",
        "In spring the heron flew from the barn back to the mill pond.",
    ]
    paragraphs = [
        f"{events[0]} It was cold.",
        "“Can we keep the heron in the barn, father?” she asked.",
        "“No!” he said.",
        f"Ruth wept. {events[1].replace('Ruth', 'She')} The heron slept.",
        f"{events[2]} Ruth was very glad.",
    ]
    source = "\n\n".join(paragraphs)
    assert [axis.examples[0] for axis in suggest_axes(Rubric(source=source), 3)] == events


def test_a_set_phrase_is_no_name_and_no_descriptor():
    golden = (
        "El parque perdió el 60 por ciento de sus lagunas. Sin embargo, el turismo creció un 20 por ciento."
    )
    for axis in suggest_axes(Rubric(language="es", golden=golden)):
        assert not {"ciento", "embargo"} & set(" ".join(axis.descriptors).split())
        assert not {"ciento", "embargo"} & set(axis.name.lower().replace("por ciento", "").split())


def test_drafting_needs_no_model(example, gate, monkeypatch, tmp_path):
    meaning = example.replace(method="meaning")
    assert draft_rubric(example).axes and draft_rubric(meaning.replace(golden=example.golden[:1])).axes
    monkeypatch.setenv("RUBRICSPACE_MODELS", str(tmp_path))
    assert draft_rubric(meaning).axes == draft_rubric(example).axes
    assert gate.asked == []


@pytest.mark.parametrize("method", ["coverage", "meaning"])
def test_a_second_golden_summary_in_other_words_adds_no_axis(method):
    install([models_for("en").encoder])
    first = "Printing made books cheap. Luther's ideas spread across Europe. Scholars could share results."
    second = "Volumes cost far less. The Reformation travelled fast. Scientists shared their results."
    axes = suggest_axes(Rubric(method=method, golden=[first, second]))
    assert " ".join(axis.examples[0] for axis in axes) == first
    assert ("Scientists shared their results." in axes[2].examples) == (method == "meaning")


def test_what_most_golden_summaries_add_gets_an_axis():
    bees, lava = "Bees gather nectar from flowers.", "Lava cools into basalt."
    golden = [bees, f"{bees} {lava} Voters elect a parliament.", f"{lava} {bees}"]
    axes = suggest_axes(Rubric(method="coverage", golden=golden))
    assert [axis.examples[0] for axis in axes] == [bees, lava]


def test_a_source_gives_its_main_points_and_not_its_headings_or_examples():
    points = [
        "Salt lowers the freezing point of water, so ice on salted roads melts even in frost.",
        "Salty water corrodes the steel in cars and bridges because it speeds up rusting.",
        "Salt that washes off the roads poisons plants and fish in nearby streams.",
    ]
    source = (
        f"Salt on the Roads\nby Ann Lee\n\nEver slipped on ice? {points[0]} Oslo, for example, used tons."
        f"\n\nThe costs\n\nThere is a catch. {points[1]} “It eats everything,” said one mechanic."
        f"\n\nNature suffers too. {points[2]} Lake George lost its trout in 1998."
    )
    assert [axis.examples[0] for axis in suggest_axes(Rubric(source=source))] == points


def test_a_mark_schemes_own_choice_and_bare_points_are_taken_over():
    golden = "Any two of:\n1.The fuel is free (2)\n2.Turbines make no smoke (1)\n3.Farmers earn rent (1)"
    draft = draft_rubric(Rubric(golden=golden))
    assert (draft.best_of, [axis.points for axis in draft.axes]) == (2, [2, 1, 1])
    assert draft.axes[0].examples == ("The fuel is free.",)
    numbered = "Iron rusts if (1) water touches the metal and (2) oxygen reaches it."
    assert {axis.points for axis in suggest_axes(Rubric(golden=numbered))} == {2}


def test_one_difference_is_one_of_those_asked_for():
    golden = (
        "Arteries have thick walls, while veins have thin walls. Veins have valves. Arteries pulse strongly."
    )
    draft = draft_rubric(Rubric(question="Give two differences between arteries and veins.", golden=golden))
    assert (len(draft.axes), draft.best_of) == (3, 2)


def test_a_source_with_wrapped_lines_gives_the_same_draft(example):
    wrapped = "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in example.source.split("\n\n"))
    names = [[axis.name for axis in suggest_axes(Rubric(source=text))] for text in (example.source, wrapped)]
    assert names[0] == names[1]


def test_one_long_golden_sentence_is_cut_at_its_clauses():
    golden = "Bees gather sweet nectar, volcanoes spew hot lava, and elected parliaments debate laws."
    assert len(suggest_axes(Rubric(golden=golden), 3)) == 3


def test_a_golden_summary_of_everyday_words_still_gives_an_axis():
    (axis,) = suggest_axes(Rubric(golden="First in, first out."))
    assert axis.examples == ("First in, first out.",)


@pytest.mark.parametrize("source", ["", "of the and", "🙂 🙂", "..."])
def test_a_text_with_nothing_in_it_is_refused(source):
    with pytest.raises(InputError, match="Add the source or a golden summary"):
        suggest_axes(Rubric(source=source))


WORDS = [
    "bee",
    "Bees",
    "lava",
    "the",
    "of",
    "not",
    "1859",
    "iPhone",
    "time",
    "שלום",
    "光合作用",
    "🙂",
    "x-ray",
    *"and because it this is causes its : ; ( ) - while how".split(),
    *"y porque su es und weil er ist et il sa e perché en omdat zij".split(),
]
TEXTS = st.lists(st.sampled_from([*WORDS, ".", ",", "\n"]), max_size=40).map(" ".join)


@settings(max_examples=30)
@given(TEXTS, st.lists(TEXTS, max_size=2), st.sampled_from(list(LANGUAGES)))
def test_any_text_gives_a_rubric_that_scores_or_a_refusal(source, golden, language):
    rubric = Rubric(method="coverage", source=source, golden=golden, language=language)
    try:
        draft = rubric.replace(axes=suggest_axes(rubric))
    except InputError:
        return
    assert all(axis.examples for axis in draft.axes)
    assert np.isfinite(Scorer(draft).score(["bee lava"])["score"]).all()
    uncovered_ideas(draft), suggest_descriptors(draft), weak_descriptors(draft, resolve_space(draft))


@given(st.integers(0, 1000), st.integers(1, 4))
def test_stretches_match_a_search_of_every_cut(seed, count):
    vectors = np.random.default_rng(seed).standard_normal((8, 3))

    def worth(cuts):
        return sum(np.linalg.norm(part.sum(axis=0)) for part in np.split(vectors, cuts))

    best = max(combinations(range(1, 8), count - 1), key=worth)
    assert (np.flatnonzero(np.diff(segments(vectors, np.zeros(8), count))) + 1).tolist() == list(best)


def test_an_axis_with_only_a_name_gets_descriptors_from_its_part_of_the_text():
    axis = Axis(name="Volcanoes")
    suggested = suggest_descriptors(Rubric(source=SOURCES["en"], axes=[axis]))[axis.id]
    assert {"volcano", "lava"} <= set(suggested)
    assert set(suggested) <= {"volcano", "erupts", "magma", "rises", "lava", "cools", "basalt"}


def test_an_axis_that_no_sentence_is_about_gets_words_of_like_meaning(example):
    rubric = example.replace(axes=[Axis(name="Trees")])
    assert "plant" in suggest_descriptors(rubric)[rubric.axes[0].id]


def test_a_sentence_that_restates_the_question_gets_no_axis():
    golden = "The builders faced obstacles. " + SOURCES["en"]
    axes = suggest_axes(Rubric(question="Which obstacles did the builders face?", golden=golden), 7)
    assert not [axis for axis in axes if "builders" in axis.examples[0]]


def test_no_suggestion_repeats_a_descriptor(example):
    suggested = {word for words in suggest_descriptors(example).values() for word in words}
    assert "Malthus" in suggested
    assert not suggested & {word for axis in example.axes for word in axis.descriptors}


@pytest.mark.parametrize("removed", range(5))
def test_the_idea_of_a_removed_axis_is_reported_as_uncovered(example, removed):
    (idea,) = uncovered_ideas(example.replace(axes=example.axes[:removed] + example.axes[removed + 1 :]))
    words = set(idea.examples[0].split())
    held = [len(words & set(paragraph.split())) for paragraph in example.source.split("\n\n")]
    assert np.argmax(held) == removed
