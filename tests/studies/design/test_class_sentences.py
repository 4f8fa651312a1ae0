import re

import pytest

from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import Scorer
from rubricspace.studies.design import ClassSentences
from rubricspace.studies.design.class_sentences import with_verdict
from rubricspace.studies.design.edits import add_axis, change_axis

AXIS = Axis(name="Tilt", descriptors="tilt, axis", examples="The Earth's axis is tilted.")
RUBRIC = Rubric(question="Why are there seasons?", axes=[AXIS], method="coverage")
RIGHT = ["The axis of the Earth is tilted.", "Our planet has a tilted axis."]
CLOSER = [
    "In summer we are closer to the sun.",
    "The sun is closer in summer.",
    "We get closer to the sun during the summer!",
    "Summer comes when the sun is closer to us.",
]
ANSWERS = [f"{RIGHT[0]} {CLOSER[0]}", RIGHT[1], *CLOSER[1:], "Leaves drop from oak trees.", "", None]


@pytest.mark.parametrize("method", ["coverage", "meaning"])
def test_an_axis_shows_the_sentences_that_it_counts(method):
    found = ClassSentences(Scorer(RUBRIC, method), ANSWERS).of(AXIS)
    assert sorted(found.accepted) == sorted(RIGHT)
    assert not set(found.rejected) & set(RIGHT)


def test_a_denial_is_the_first_of_the_rejected():
    denial = "The axis of the Earth is not tilted."
    assert ClassSentences(Scorer(RUBRIC, "meaning"), [*ANSWERS, denial]).of(AXIS).rejected[0] == denial


def test_a_judged_sentence_is_not_shown_again_and_a_change_of_mind_moves_it():
    said_no = change_axis(RUBRIC, AXIS, **with_verdict(AXIS, RIGHT[1], states=False))
    (axis,) = said_no.axes
    assert axis.counter_examples == (RIGHT[1],)
    assert all(RIGHT[1] not in group for group in ClassSentences(Scorer(said_no), ANSWERS).of(axis))
    assert with_verdict(axis, RIGHT[1], states=True) == {
        "examples": [*AXIS.examples, RIGHT[1]],
        "counter_examples": [],
    }


@pytest.mark.parametrize("group", ["axes", "misconceptions"])
def test_what_many_say_is_offered_until_a_criterion_covers_it(group):
    (theme,) = ClassSentences(Scorer(RUBRIC), ANSWERS).themes
    assert theme.answers == 4
    assert set(theme.quotes) <= set(CLOSER)
    assert "closer" in theme.axis.examples[0]
    assert ClassSentences(Scorer(add_axis(RUBRIC, theme.axis, group)), ANSWERS).themes == []


@pytest.mark.parametrize("answers", [[], [None, " "], ["?!"]])
def test_a_class_with_nothing_to_read_shows_nothing(answers):
    found = ClassSentences(Scorer(RUBRIC), answers)
    assert (found.of(AXIS), found.themes) == (([], [], []), [])


def test_under_meaning_one_thought_in_different_words_is_one_theme():
    said = [
        "Smog destroys the ozone shield.",
        "Pollution makes a hole in the ozone layer.",
        "Fumes have damaged the atmosphere.",
    ]
    others = ["Bears sleep in caves.", "Schools close for the holidays.", "Farmers harvest wheat."]
    (theme,) = ClassSentences(Scorer(RUBRIC, "meaning"), [*RIGHT * 4, *said, *others]).themes
    assert set(theme.quotes) == set(said)


BREAD = Rubric(
    question="How does yeast make bread rise?",
    axes=[
        Axis(name="Sugar", descriptors="yeast, sugar, ferments", examples="Yeast feeds on sugar."),
        Axis(name="Gas", descriptors="carbon dioxide, gas", examples="Yeast gives off carbon dioxide."),
        Axis(
            name="Trapped",
            descriptors="bubbles, trapped, gluten",
            examples="The bubbles are trapped in the dough.",
        ),
    ],
)
BAKERS = """Yeast eats sugar and makes carbon dioxide. The gas is trapped in the dough.
It gives off gas. You have to leave it somewhere warm.
It ferments the sugar. Bubbles get stuck in the gluten.
It makes CO2. Alcohol is made as well.
The yeast breathes out carbon dioxide. My gran bakes on Sundays.
Yeast feeds on sugar. It will not work if the kitchen is cold.
Gas bubbles push the dough up.
It uses glucose and releases a gas. Pizza has it too.
It eats the sugar. The ethanol evaporates in the oven.
Carbon dioxide is trapped so it expands.
Bubbles form inside. About 35 degrees is the best temperature.
The yeast respires using sugar.
It makes air pockets. You buy it in little packets.
Fermentation produces carbon dioxide which cannot escape.
It releases gas. The same reaction gives beer its booze.
It just puffs up by magic.
It makes carbon dioxide. Heat wakes the yeast up and makes it go faster.
Sugar is its food and gas is its waste.
The gluten holds the bubbles. Wholemeal is healthier.
CO2 gets made and the dough holds it in.
Sugar is broken down. One by-product is a bit of alcohol that cooks off.
Yeast digests sugars in the flour.
The gas blows it up like a balloon. Then the crust goes brown.
It produces gas from sugar.
Bubbles of carbon dioxide make it rise.""".splitlines()


def test_what_four_of_25_say_in_different_words_is_a_theme():
    themes = ClassSentences(Scorer(BREAD), BAKERS).themes
    assert len(themes) == 2
    for words in ("warm|cold|temperature|heat", "alcohol|ethanol|booze"):
        assert any(all(re.search(words, quote, re.I) for quote in theme.quotes) for theme in themes)


def test_sentences_that_are_only_alike_in_leaving_the_subject_make_no_theme():
    usual = ["Yeast eats sugar and makes carbon dioxide.", "It gives off gas.", "It ferments the sugar."]
    asides = [
        "You have to leave it somewhere warm.",
        "It will not work if the kitchen is cold.",
        "My gran bakes on Sundays.",
        "You buy it in little packets.",
        "Wholemeal is healthier.",
        "Sorry about my handwriting.",
    ]
    answers = [*usual * 6, *(f"{usual[0]} {aside}" for aside in asides)]
    assert ClassSentences(Scorer(BREAD), answers).themes == []
