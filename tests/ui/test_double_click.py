"""A double click so slow that the page is drawn again between its clicks."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from rubricspace.grading.second_marking import disagreements
from rubricspace.rubric import Rubric

pytestmark = pytest.mark.browser

WORDS = ["sunlight", "glucose", "water"]
RUBRIC = Rubric(method="coverage", axes=[{"name": word, "descriptors": word} for word in WORDS])


def click_again(button):
    button.hover()
    button.page.mouse.down(click_count=2)
    button.page.mouse.up(click_count=2)


def test_it_deletes_one_axis_and_undoes_two_edits(workspace, serve, tab, settled):
    made = workspace.create("Plants", RUBRIC)
    tab.goto(f"{serve().url}/rubric?assignment={made.id}")
    delete, undo = tab.get_by_role("button", name="Delete"), tab.get_by_role("button", name="Undo")

    def left(count):
        expect(delete).to_have_count(count)
        settled(tab)
        return [axis.name for axis in workspace.open(made.id).rubric.axes]

    left(3)
    delete.first.click()
    left(2)
    click_again(delete.first)
    delete.last.click()
    assert left(1) == ["glucose"]
    undo.click()
    left(2)
    click_again(undo)
    assert left(3) == WORDS


def test_it_settles_one_disagreement_and_undoes_two(workspace, serve, tab, settled):
    made = workspace.create("Plants", RUBRIC)
    made.add_answers(pd.DataFrame({"id": list("abc"), "text": WORDS, "problem": ""}))
    for key in workspace.open(made.id).answers.index:
        workspace.open(made.id).confirm(key, 0, by="Ana")
        workspace.open(made.id).second_mark(key, 1, by="Ben")
    keys = disagreements(workspace.open(made.id))
    tab.goto(f"{serve().url}/review?assignment={made.id}")
    tab.get_by_placeholder("Your name").fill("Cy")
    tab.keyboard.press("Enter")
    tab.get_by_text("Team", exact=True).click()
    tab.get_by_role("tab", name="Disagreements").click()
    keep, undo = tab.get_by_role("button", name="Keep 0"), tab.get_by_role("button", name="Undo")

    def left(count):
        expect(keep).to_have_count(count)
        settled(tab)
        return disagreements(workspace.open(made.id))

    left(3)
    keep.first.click()
    left(2)
    click_again(keep.first)
    keep.last.click()
    assert left(1) == [keys[1]]
    undo.click()
    left(2)
    click_again(undo)
    assert left(3) == keys
