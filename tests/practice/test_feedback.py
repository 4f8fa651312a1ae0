import tomllib
from importlib.resources import files
from string import Formatter

import pandas as pd
import pytest

from rubricspace import Rubric
from rubricspace.practice.feedback import FeedbackProvider
from rubricspace.text import LANGUAGES, sentences
from rubricspace.workspace import Scale

VOYAGE = "On his Beagle voyage, Darwin saw that finches of the Galápagos islands had different beaks."
GOLDEN = "Chlorophyll absorbs sunlight in the leaves. The plant stores glucose as starch."


def test_a_missing_idea_gets_its_hint_and_its_part_of_the_source(darwin):
    ideas = {idea.name: idea for idea in FeedbackProvider(darwin).feedback(VOYAGE).ideas}
    voyage, lamarck = ideas["Darwin's voyage"], ideas["Lamarck's idea"]
    assert voyage.standing in ("covered", "nearly") and voyage.sentences[0].of(VOYAGE) == VOYAGE
    assert (lamarck.standing, lamarck.hint) == ("missing", darwin.rubric.axes[1].hint)
    assert "Lamarck" in lamarck.reread or "giraffe" in lamarck.reread
    assert lamarck.reread[:40] in darwin.rubric.source


@pytest.mark.parametrize("calibrated", [False, True])
def test_the_estimate_is_the_mark_that_grading_proposes(workspace, darwin, calibrated):
    if calibrated:
        darwin.adopt_file_grades()
    workspace.open(darwin.id).set_scale(Scale(20, 100, 5))
    assignment = workspace.open(darwin.id)
    assert bool(assignment.scorer.calibration) == calibrated
    written = assignment.answers["text"][assignment.answers["text"] != ""][:8]
    assert (
        FeedbackProvider(assignment).estimates(list(written))
        == assignment.proposals["proposal"][written.index].tolist()
    )


@pytest.mark.parametrize("method", ["inbuilt", "golden", "holistic"])
def test_a_method_without_a_scale_still_gives_an_estimate(workspace, darwin, method):
    expected = FeedbackProvider(darwin).feedback(VOYAGE).estimate
    darwin.save_rubric(darwin.rubric.replace(method=method))
    assert FeedbackProvider(workspace.open(darwin.id)).feedback(VOYAGE).estimate == expected


def test_copied_repeated_and_irrelevant_sentences_are_pointed_out(darwin):
    source, provider = darwin.rubric.source, FeedbackProvider(darwin)
    copied = " ".join(span.of(source) for span in sentences(source)[:3])
    aside = "My football team won the cup on Saturday, and afterwards we all ate pizza with my cousins."
    for flag, added, word in [
        ("copied", copied, "Hutton"),
        ("repeated", VOYAGE, "Beagle"),
        ("off-topic", aside, "pizza"),
    ]:
        text = f"{VOYAGE} {added}"
        assert word in " ".join(span.of(text) for span in provider.feedback(text).stretches[flag])


def test_an_irrelevant_sentence_is_found_in_spanish_too(by_coverage):
    aside = "Ayer mi hermano jugó al fútbol y comimos pizza con mis primos."
    text = f"Sus raíces bajan hasta el suelo y rodean el tronco. {aside}"
    found = FeedbackProvider(by_coverage("strangler_trees")).feedback(text).stretches["off-topic"]
    assert [span.of(text) for span in found] == [aside.rstrip(".")]


def test_good_answers_in_other_words_are_not_called_irrelevant(darwin):
    provider, good = FeedbackProvider(darwin), darwin.answers["text"][darwin.file_grades["grade"] >= 8]
    assert len(good) > 5
    assert not any(provider.feedback(text).stretches.get("off-topic") for text in good)


def test_nothing_of_a_golden_summary_reaches_the_student(workspace):
    provider = FeedbackProvider(workspace.create("Plants", Rubric(method="coverage", golden=(GOLDEN,))))
    feedback = provider.feedback("A plant needs sunlight on its leaves.")
    assert len(feedback.ideas) == 2
    assert not any(
        word in repr((provider.task, feedback)).lower() for word in ("chlorophyll", "glucose", "starch")
    )


def test_an_axis_is_named_only_when_its_name_gives_nothing_away(workspace):
    axes = [
        {"name": "Chlorophyll", "descriptors": ["chlorophyll", "pigment"]},
        {"name": "Where it goes", "descriptors": ["glucose", "starch"]},
        {"name": "Absorbs sunlight in the leaves", "descriptors": ["sunlight"]},
    ]
    provider = FeedbackProvider(
        workspace.create("Plants", Rubric.from_dict({"method": "coverage", "golden": GOLDEN, "axes": axes}))
    )
    assert [idea.name for idea in provider.feedback("Plants grow.").ideas] == ["", "Where it goes", ""]
    knowing = provider.feedback("Leaves have chlorophyll that absorbs sunlight.")
    assert [idea.name for idea in knowing.ideas] == ["Chlorophyll", "Where it goes", ""]


def test_a_statement_is_given_away_by_no_name_hint_or_passage(workspace):
    statement = "Worker bees fan the nectar until its water evaporates."
    source = (
        f"Honey is an old food.\nInside the hive there is much work to do. {statement} Then it is sealed."
    )
    axes = [
        {"name": "Fan nectar, water evaporates", "examples": statement, "hint": statement.lower()},
        {"name": "Old food", "examples": "People have long eaten honey.", "hint": "Since when is it eaten?"},
    ]
    rubric = Rubric.from_dict({"method": "coverage", "source": source, "axes": axes})
    drying, food = FeedbackProvider(workspace.create("Bees", rubric)).feedback("Bees buzz.").ideas
    assert (drying.name, drying.hint, drying.is_paragraph) == ("", "", True)
    assert drying.reread == "Inside the hive there is much …"
    assert (food.name, food.hint) == ("Old food", "Since when is it eaten?")


def test_every_idea_with_points_shows_its_sentence(darwin):
    feedback = FeedbackProvider(darwin).feedback_on(list(filter(None, darwin.texts))[:30])
    ideas = [idea for each in feedback for idea in each.ideas]
    assert "touched" in {idea.standing for idea in ideas}
    assert all(bool(idea.sentences) == (idea.points > 0) for idea in ideas)


def test_a_misconception_shows_its_sentence_its_cost_and_its_hint(darwin):
    text = f"{VOYAGE} Darwin said that humans evolved from monkeys."
    wrong = FeedbackProvider(darwin).feedback(text).criteria[-1]
    assert (wrong.standing, wrong.points, wrong.hint) == (
        "mistaken",
        -1,
        darwin.rubric.misconceptions[0].hint,
    )
    assert "monkeys" in wrong.sentences[0].of(text)


def test_an_idea_that_is_denied_is_the_wrong_way_round(bees):
    denied, stated = FeedbackProvider(bees()).feedback_on(
        ["Bees never gather nectar from flowers.", "Bees collect nectar from flowers."]
    )
    assert [idea.standing for idea in denied.ideas] == ["backwards", "missing"]
    assert denied.ideas[0].sentences and stated.ideas[0].standing in ("covered", "nearly")


def test_the_teachers_levels_and_hand_marked_criteria_are_as_on_review(workspace, darwin):
    levels = [
        {"name": "Secure", "points": 2},
        {"name": "Emerging", "points": 1},
        {"name": "Not yet", "points": 0},
    ]
    axes = [axis.model_dump() | {"levels": levels} for axis in darwin.rubric.axes]
    rubric = darwin.rubric.replace(axes=axes, by_hand=[{"name": "Style", "points": 5}], min_words=None)
    assignment = workspace.create("Levels", rubric)
    assignment.add_answers(pd.DataFrame({"id": ["a"], "text": [VOYAGE], "problem": ""}))
    assignment = workspace.open(assignment.id)
    feedback = FeedbackProvider(assignment).feedback(VOYAGE)
    assert [idea.level for idea in feedback.ideas] == ["Not yet", "Not yet", "Secure", "Not yet", "Not yet"]
    assert (feedback.estimate, feedback.full, feedback.by_hand) == (2, 10, ["Style"])
    assert assignment.proposed(assignment.answers.index[0]).total == 2


def test_every_language_has_every_phrase_with_the_same_blanks():
    phrases = tomllib.loads((files("rubricspace.ui.practice") / "phrases.toml").read_text("utf-8"))
    blanks = {
        code: {key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in table.items()}
        for code, table in phrases.items()
    }
    assert blanks == dict.fromkeys(LANGUAGES, blanks["en"])
