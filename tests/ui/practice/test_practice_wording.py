"""The feedback as a student reads it."""

import re
from dataclasses import replace

import lxml.html
import pytest

from rubricspace import cohesion
from rubricspace.practice.feedback import FeedbackProvider, Task
from rubricspace.text import sentences
from rubricspace.ui.practice import wording
from rubricspace.ui.writing.maps import advice_on

VOYAGE = "On his Beagle voyage, Darwin saw that finches of the Galápagos islands had different beaks."


def page_of(feedback):
    html = wording.feedback_html(feedback, [feedback.text], {feedback.text: feedback.estimate})
    return lxml.html.fromstring(html)


def amount(element):
    text = element.find_class("amount")[0].text.replace("\N{MINUS SIGN}", "-").replace(",", ".")
    return [float(part) for part in text.split("/")]


@pytest.mark.parametrize(
    ("changes", "calibrated"),
    [({}, False), ({"best_of": 2, "detail": 2, "weighting": "divide", "max_words": 60}, False), ({}, True)],
)
def test_every_lost_point_has_a_reason_in_the_students_language(workspace, by_coverage, changes, calibrated):
    example = by_coverage("strangler_trees")
    example.save_rubric(example.rubric.replace(**changes))
    if calibrated:
        workspace.open(example.id).adopt_file_grades()
    assignment, say = workspace.open(example.id), wording.phrases("es")
    source = assignment.rubric.source
    texts = [*filter(None, assignment.texts[:14]), source[: sentences(source)[5].end]]
    reasons = [re.escape(v).replace(r"\{count\}", r"\d+") for k, v in say.items() if k.startswith("line_")]
    met = set()
    for feedback in FeedbackProvider(assignment).feedback_on(texts):
        page = page_of(feedback)
        cards, (*lines, total) = page.find_class("card"), page.find_class("line")
        assert sum(amount(each)[0] for each in cards + lines) == pytest.approx(amount(total)[0], abs=0.03)
        scale = assignment.scale
        assert scale.snap(scale.mark_at(amount(total)[0] / amount(total)[1])) == feedback.estimate
        for card in cards:
            assert bool(card.find_class("quiet")) == (len(set(amount(card))) == 2 or amount(card)[0] < 0)
        met |= {line[0].text for line in lines}
    assert len(met) > 1 and all(re.fullmatch("|".join(reasons), each) for each in met), met
    assert (say["line_learned"] in met) == calibrated


def test_the_map_neither_drops_an_earning_sentence_nor_ties_in_an_aside(darwin):
    aside = "My football team won the cup on Saturday, and afterwards we all ate pizza with my cousins."
    earning = f"{VOYAGE} Geologists showed that the Earth is millions of years old."
    advice = []
    for feedback in FeedbackProvider(darwin).feedback_on([earning, f"{earning} {aside}"]):
        assert feedback.ideas[0].points > 1 and feedback.ideas[2].points > 1
        advice += cohesion.advice(feedback.concept_map, "en", feedback.astray)[1:]
    assert advice and not re.search("leave it out|team|cup|Saturday|pizza|cousin", " ".join(advice))


def test_the_overview_of_a_long_draft_has_the_whole_drafts_advice(darwin):
    feedback = FeedbackProvider(darwin).feedback(darwin.rubric.source)
    whole = feedback.concept_map
    assert whole.overview
    assert advice_on(whole, whole.overview, "en") == cohesion.advice(whole)


def test_what_users_wrote_stays_text(workspace, darwin):
    markup = '<img src="/x" onerror="alert(1)">'
    axes = [
        axis.model_dump() | {"name": f"{n}{markup}", "hint": markup}
        for n, axis in enumerate(darwin.rubric.axes)
    ]
    assignment = workspace.create(markup, darwin.rubric.replace(axes=axes))
    feedback = FeedbackProvider(assignment).feedback(f"{VOYAGE} {markup}")
    slips = wording.code_slips(Task.of(assignment), [(markup, "K7QF29XM")])
    for page in (page_of(feedback), lxml.html.fromstring(slips)):
        assert not page.xpath("//img") and markup in page.text_content()
    assert "K7QF-29XM" in slips


def test_the_page_asks_for_no_phrase_that_is_not_there(darwin):
    written = " ".join(path.read_text("utf-8") for path in wording.PAGE.iterdir())
    assert set(re.findall(r'(?:data-say="|\bsay\.)(\w+)', written)) <= set(
        wording.task_phrases(Task.of(darwin))
    )


def test_a_list_of_words_is_not_praised_for_hanging_together(darwin):
    feedback = FeedbackProvider(darwin).feedback("Beagle finches voyage islands beaks specimens tortoises")
    assert "word-list" in feedback.flags
    assert cohesion.advice(feedback.concept_map, "en", feedback.astray) == [cohesion.phrases("en")["empty"]]


def test_a_missing_idea_that_has_some_points_says_why(darwin):
    feedback, say = FeedbackProvider(darwin).feedback(VOYAGE), wording.phrases("en")
    ideas = [replace(feedback.ideas[0], standing=standing) for standing in ("missing", "touched")]
    cards = page_of(replace(feedback, criteria=ideas)).find_class("card")
    assert [card.find_class("quiet")[0].text for card in cards] == [say["why_missing"], say["why_touched"]]


def test_a_sentence_that_earns_is_not_told_to_join_a_short_aside(darwin):
    feedback = FeedbackProvider(darwin).feedback(
        "Finches had different beaks. My dog Toby eats ham and buns."
    )
    verdict, *steps = cohesion.advice(feedback.concept_map, "en", feedback.astray)
    assert "2 groups" in verdict and steps == []


def test_a_sentence_that_earns_and_errs_is_not_simply_praised(darwin):
    mixed = f"{VOYAGE[:-1]}, and said that humans evolved from monkeys."
    apart = f"{VOYAGE} Darwin said that humans evolved from monkeys."
    warned, plain = (
        page_of(each).find_class("card")[2].text_content()
        for each in FeedbackProvider(darwin).feedback_on([mixed, apart])
    )
    assert "something else wrong" in warned and mixed in warned and "of this idea" not in warned
    assert "something else wrong" not in plain


@pytest.mark.parametrize(
    ("text", "is_praised"),
    [
        ("Darwin saw finches with different beaks on the Galápagos islands.", False),
        ("Darwin was a man with a beard. The man wrote a book. The book made Darwin rich.", False),
        (f"{VOYAGE} The beaks of the finches suited the food on the islands.", True),
    ],
)
def test_only_several_sentences_that_state_an_idea_are_said_to_hang_together(darwin, text, is_praised):
    feedback = FeedbackProvider(darwin).feedback(text)
    verdict = cohesion.advice(feedback.concept_map, "en", feedback.astray)[0]
    assert len(feedback.concept_map.fragments) == 1
    assert ("hangs together" in verdict) == is_praised and "idea" not in verdict
