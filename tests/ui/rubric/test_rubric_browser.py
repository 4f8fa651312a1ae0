"""The Rubric page in a browser, with no pause between actions."""

import pytest
from playwright.sync_api import expect

from rubricspace.rubric import Rubric

pytestmark = pytest.mark.browser

RUBRIC = Rubric(
    method="coverage",
    axes=[
        {"name": "Light", "descriptors": "sunlight, chlorophyll", "id": "light"},
        {"name": "Sugar", "descriptors": "glucose, starch", "id": "sugar"},
    ],
)


def box(tab, label, axis=None):
    return (tab.locator(f".st-key-axis-{axis}") if axis else tab).get_by_label(label, exact=True)


@pytest.fixture
def page(workspace, serve, new_tab):
    """Gives a function that opens a tab. Its `until` waits for the saved rubric to pass a test."""
    assignment, server, errors = workspace.create("Plants", RUBRIC), serve(), []

    def start():
        tab = start.tab = new_tab()
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto(f"{server.url}/rubric?assignment={assignment.id}")
        expect(box(tab, "Axis 2")).to_be_visible()
        return tab

    def until(holds):
        for _ in range(600):
            if holds(rubric := workspace.open(assignment.id).rubric):
                return rubric
            start.tab.wait_for_timeout(100)
        raise AssertionError(rubric)

    start.until = until
    yield start
    assert not errors


def test_two_tabs_keep_each_others_edits(page):
    a, b, c = page(), page(), page()
    box(a, "Axis 1").fill("![x](http://example.invalid/x.png) <b>Sun</b>")
    a.keyboard.press("Enter")
    name = page.until(lambda rubric: "Sun" in rubric.axes[0].name).axes[0].name
    box(b, "Statement", "sugar").fill("Plants store sugar.")
    b.get_by_role("button", name="Add a misconception").click()
    rubric = page.until(lambda rubric: rubric.misconceptions and rubric.axes[1].examples)
    assert (rubric.axes[0].name, len(rubric.misconceptions)) == (name, 1)
    expect(box(b, "Axis 1")).to_have_value(name)

    box(c, "Axis 1").fill("Lamp")
    c.keyboard.press("Enter")
    expect(c.locator(".st-key-axis-light").get_by_text("changed in another tab")).to_contain_text(
        "<b>Sun</b>"
    )
    expect(box(c, "Axis 1")).to_have_value("Lamp")
    c.get_by_role("button", name="Keep mine").click()
    page.until(lambda rubric: rubric.axes[0].name == "Lamp")


def test_typing_outlasts_saves_refusals_and_reloads(page):
    tab = page()
    box(tab, "Points", "light").fill("1,5")
    box(tab, "Points", "sugar").fill("lots")
    box(tab, "Descriptors", "light").fill("")
    box(tab, "Descriptors", "light").press_sequentially(
        "leaf, green pigment, ", delay=60
    )  # while those are saved
    page.until(lambda rubric: rubric.axes[0].descriptors == ("leaf", "green pigment"))
    expect(tab.locator(".st-key-axis-sugar").get_by_text("Type a number")).to_be_visible()
    tab.keyboard.type("sun")
    tab.reload()
    rubric = page.until(lambda rubric: rubric.axes[0].descriptors == ("leaf", "green pigment", "sun"))
    assert [axis.points for axis in rubric.axes] == [1.5, 1]
    expect(box(tab, "Points", "sugar")).to_have_value("lots")
    tab.get_by_role("button", name="Discard").click()
    expect(box(tab, "Points", "sugar")).to_have_value("1")

    tab.get_by_role("button", name="Undo").click()
    expect(box(tab, "Descriptors", "light")).to_have_value("sunlight, chlorophyll")
    tab.reload()
    tab.get_by_role("button", name="Undo").click()
    page.until(lambda rubric: rubric == RUBRIC)


def test_levels_settings_and_texts_are_saved_on_the_way_out(page):
    tab = page()
    tab.locator(".st-key-axis-light").get_by_role("button", name="Change").click()
    box(tab, "Name of level 1", "light").fill("Secure")
    box(tab, "Points of level 1", "light").fill("3")
    tab.get_by_role("tab", name="Settings").click()
    box(tab, "Most words").fill("20")
    box(tab, "Fewest words").fill("50")
    tab.get_by_role("radio", name="Divide").check()
    expect(tab.get_by_text("are more than the most words")).to_be_visible()
    box(tab, "Most words").fill("90")
    box(tab, "Full points need").select_option("Any 1 of the axes")
    page.until(lambda rubric: rubric.min_words == 50)
    tab.get_by_role("tab", name="Texts").click()
    box(tab, "Add a golden summary").fill("Leaves catch light.")
    box(tab, "Question").fill("How do plants feed?")
    tab.get_by_role("link", name="Grade").click()
    expect(tab.get_by_role("heading", name="Grade", exact=True)).to_be_visible()
    rubric = page.until(lambda rubric: True)
    assert (rubric.question, rubric.golden) == ("How do plants feed?", ("Leaves catch light.",))
    assert (rubric.max_words, rubric.best_of, rubric.weighting) == (90, 1, "divide")
    assert (rubric.axes[0].points, rubric.axes[0].levels[0].name) == (3, "Secure")


def test_a_button_looks_busy_from_its_click_until_the_page_is_drawn(page):
    add = page().get_by_role("button", name="Add an axis")
    assert add.evaluate("(button) => (button.click(), button.ariaBusy)") == "true"
    page.until(lambda rubric: len(rubric.axes) == 3)
    expect(add).not_to_have_attribute("aria-busy", "true")


def test_a_double_click_starts_one_assignment(workspace, serve, tab):
    tab.goto(serve().url)
    for count, delay in enumerate((0, 60), 1):
        tab.get_by_role("link", name="Assignments").click()
        tab.get_by_role("button", name="Start").dblclick(delay=delay)
        expect(box(tab, "Source")).to_be_visible()
        assert len(workspace.assignments()) == count


@pytest.mark.parametrize(
    ("label", "group"), [("Add an axis", "axes"), ("Add a misconception", "misconceptions")]
)
def test_what_is_typed_next_names_the_new_card(page, label, group):
    tab = page()
    tab.get_by_role("button", name=label).click()
    added = getattr(page.until(lambda rubric: len(rubric.criteria) == 3), group)[-1]
    expect(tab.locator(f".st-key-axis-{added.id}").get_by_role("textbox").first).to_be_focused()
    expect(tab.get_by_text(f'The {label.split()[-1]} "{added.name}" has no')).to_be_visible()
    tab.keyboard.type("Water\n")
    page.until(lambda rubric: getattr(rubric, group)[-1].name == "Water")


@pytest.mark.parametrize("delay", [0, 60])
def test_keys_that_come_before_the_new_card_are_in_its_name(page, delay):
    tab = page()
    tab.get_by_role("button", name="Add an axis").click()
    tab.keyboard.type("Water froo", delay=delay)
    tab.keyboard.press("Backspace")
    tab.keyboard.type("m the soil\n", delay=delay)
    assert len(page.until(lambda rubric: rubric.axes[-1].name == "Water from the soil").axes) == 3


@pytest.fixture(params=["before it has come", "once it has come"])
def new_card(request, page):
    """A tab in which a misconception has just been added."""
    tab = page()
    tab.get_by_role("button", name="Add a misconception").click()
    if request.param == "once it has come":
        expect(box(tab, "Misconception 1")).to_be_focused()
    return tab


def test_tab_goes_from_a_new_cards_name_to_its_statement(page, new_card):
    tab = new_card
    for text in ("Soil", "Plants eat the soil.", "soil, eat"):
        tab.keyboard.type(text)
        tab.keyboard.press("Tab")
    (added,) = page.until(
        lambda rubric: any(each.descriptors == ("soil", "eat") for each in rubric.misconceptions)
    ).misconceptions
    assert (added.name, added.examples) == ("Soil", ("Plants eat the soil.",))


def test_shift_tab_goes_from_a_new_cards_statement_back_to_its_name(page, new_card):
    tab = new_card
    for text, key in (("Siol", "Tab"), ("Plants eat the soil.", "Shift+Tab"), ("Soil as food", "Enter")):
        tab.keyboard.type(text)
        tab.keyboard.press(key)
    wanted = [("Soil as food", ("Plants eat the soil.",))]
    page.until(lambda rubric: [(each.name, each.examples) for each in rubric.misconceptions] == wanted)
    expect(box(tab, "Misconception 1")).to_be_focused()
