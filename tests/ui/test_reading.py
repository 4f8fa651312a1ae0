"""The pages under `meaning`: while the model reads, when it is missing, and once it has read."""

import pytest

from rubricspace import models
from rubricspace.bundled import ROOT
from rubricspace.workspace.background import follow

PAGES = sorted(page.stem for page in (ROOT / "pages").glob("*.py"))
VIEWS = [
    *((page, None, None) for page in PAGES),
    *(("grade", "grade.tab", tab) for tab in ("Charts", "Near-copies", "Class summary")),
    *(("review", "review.view", view) for view in ("Queue", "Groups", "Consistency", "Class summary")),
    *(("export", "export.tab", tab) for tab in ("Table of marks", "Feedback and report")),
    *(("practice", "practice.tab", tab) for tab in ("Preview", "Drafts")),
]


def words_on(app):
    kinds = ("markdown", "caption", "warning", "info")
    bars = [bar.proto.text for bar in app.get("progress")]
    return " ".join([*(each.value for kind in kinds for each in app.get(kind)), *bars]).replace("\\", "")


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


@pytest.mark.parametrize("steps", [0, 2])
def test_no_page_waits_for_the_model(open_page, bees, gate, steps):
    view = follow(bees())
    view.confirm(view.answers.index[0], 2)
    view.drafts.add("token", "Ana", 1, "Bees drink from clover.")
    follow(bees())
    for _ in range(steps):
        gate.step()
    view, asked = follow(bees()), len(gate.asked)
    assert view.is_unread.any() and view.is_ready == bool(steps)
    for page, key, choice in VIEWS:
        app = open_page(page, view)
        if key:
            app.session_state[key] = choice
            app.run()
        assert not app.exception and (page == "classroom" or not app.error), (page, choice)  # too few to map
    assert len(gate.asked) == asked
    unread = f"{view.is_unread.sum()} answers are not read yet"
    assert unread in words_on(open_page("export", view)) and "You can go on" in words_on(
        open_page("grade", view)
    )
    assert "once every answer is read" in words_on(open_page("validate", view))


def test_without_a_model_the_app_says_so_and_offers_coverage(open_page, bees, gate, monkeypatch):
    def missing(*_, **__):
        raise models.ModelMissing("The model could not be fetched.")

    monkeypatch.setattr(models, "install", missing)
    follow(bees())
    gate.step()
    app = open_page("grade", bees())
    assert "could not be fetched" in words_on(app) and bees().rubric.method == "meaning"
    press(app, "Try again")
    gate.step()
    app = press(app.run(), "Use Coverage instead")
    assert bees().rubric.method == "coverage" and "not read" not in words_on(app) and not app.warning


def test_the_rubric_page_says_what_each_idea_is_read_against(open_page, workspace, bees, gate):
    golden = "Bees fan the comb with their wings."
    axes = [{"name": "Fanning", "descriptors": "fan, wings"}, {"name": "Wax", "descriptors": "paraffin"}]
    bees().save_rubric(bees().rubric.replace(golden=golden, axes=axes))
    app = open_page("rubric", bees())
    assert f"Borrowed from a golden summary: “{golden}”" in words_on(app) and "Descriptors only" in words_on(
        app
    )
    app = press(app, "Use it")
    assert bees().rubric.axes[0].examples == (golden,) and "Borrowed" not in words_on(app)


def test_detail_widens_the_scale_and_is_a_column(open_page, workspace, darwin):
    darwin.save_rubric(darwin.rubric.replace(detail=4))
    changed = workspace.open(darwin.id)
    assert changed.rubric.detail == 4 and changed.scale.high == sum(a.points for a in darwin.rubric.axes) + 4
    detail = open_page("grade", changed).dataframe[0].value["Detail"]
    assert detail.between(0, 4).all() and detail.nunique() > 3


@pytest.mark.parametrize("by_length", [True, False])
def test_detail_is_offered_only_to_a_teacher_who_rewards_length(open_page, workspace, darwin, by_length):
    ordinary = darwin.scores["flags"] == ""
    words = darwin.answers["text"].str.split().str.len()
    grades = (10 * words.rank(pct=True) if by_length else darwin.scores["score"])[ordinary].round()
    for key, grade in grades[:20].items():
        darwin.confirm(key, grade)
    app = open_page("grade", darwin)
    assert ("Add **Detail**" in words_on(app)) == by_length
    if by_length:
        assert "Add **Detail**" not in words_on(press(app, "Add Detail"))
        changed = workspace.open(darwin.id)
        assert changed.rubric.detail > 0 and changed.marks.confirmed.to_dict() == grades[:20].to_dict()


@pytest.mark.browser
def test_a_page_follows_a_class_that_is_read_all_at_once(bees, serve, tab, settled):
    from playwright.sync_api import expect

    tab.goto(f"{serve().url}/rubric?assignment={bees().id}")
    expect(tab.get_by_text("Mean score, of 2")).to_be_visible()
    expect(tab.locator(".st-key-reading-bar")).to_have_count(0)
    tab.get_by_role("tab", name="Settings").click()
    settled(tab)
    tab.get_by_label("Full points need").select_option("1")  # the model has nothing new to read
    expect(tab.get_by_text("Mean score, of 1")).to_be_visible()


@pytest.mark.browser
def test_the_page_stays_still_while_the_bar_comes_and_goes(bees, serve, tab, settled):
    from playwright.sync_api import expect

    tab.goto(f"{serve().url}/rubric?assignment={bees().id}")
    expect(tab.get_by_text("Mean score, of 2")).to_be_visible()
    tab.get_by_role("tab", name="Settings").click()
    settled(tab)
    tab.evaluate("""() => {
        globalThis.tops = new Set();
        const note = () => tops.add(document.querySelector("h1").getBoundingClientRect().top);
        new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
    }""")
    tab.get_by_label("Full points need").select_option("1")
    expect(tab.get_by_text("Mean score, of 1")).to_be_visible()
    expect(tab.locator(".st-key-reading-bar")).to_have_count(0)
    assert tab.evaluate("tops.size") == 1
