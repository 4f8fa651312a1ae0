import pytest

from rubricspace.practice.submissions import DraftInbox
from rubricspace.workspace import Scale

VOYAGE = "On his voyage aboard the Beagle, Darwin saw that the finches of the islands had different beaks."


def open_part(open_page, assignment, part):
    app = open_page("practice", assignment)
    return rerun(app, part)


def rerun(app, part):
    app.session_state["practice.tab"] = part
    app.run()
    assert not app.exception
    return app


def press(app, label, part):
    next(button for button in app.button if button.label == label).click()
    return rerun(app, part)


def test_start_gives_the_command_for_this_assignment(open_page, darwin):
    assert open_page("practice", darwin).code[0].value.startswith(f"rubricspace practice {darwin.id} --host")


def test_without_a_rubric_the_page_says_so(open_page, workspace):
    app = open_page("practice", workspace.create("Empty"))
    assert "nothing to score against" in app.markdown[0].value


@pytest.mark.parametrize(
    "text", [VOYAGE, "🦒🦒", "الزرافة طويلة", "长颈鹿的脖子很长", "![x](http://127.0.0.1:1/x)"]
)
def test_the_preview_gives_feedback_and_saves_nothing(open_page, darwin, text):
    app = open_part(open_page, darwin, "Preview")
    app.text_area(key="practice.text").set_value(text)
    press(app, "Get feedback", "Preview")
    assert app.metric[0].label == "Estimated result"
    assert app.subheader[0].value == "Draft 1"
    assert darwin.drafts.all() == []


def test_progress_rises_as_the_mark_falls_where_the_lowest_is_best(open_page, darwin):
    darwin.set_scale(Scale(1, 6, 1, lowest_is_best=True))
    app = open_part(open_page, darwin, "Preview")
    for text, button in [
        ("I like pizza.", "Get feedback"),
        (darwin.rubric.golden[0], "Submit the new draft"),
    ]:
        rerun(app, "Preview").text_area(key="practice.text").set_value(text)
        press(app, button, "Preview")
    assert app.metric[0].value == "1"
    assert [bar.proto.value for bar in app.get("progress")] == [0, 100]


def test_an_overlong_draft_is_refused_in_the_assignments_language_and_kept(open_page, by_coverage):
    app = open_part(open_page, by_coverage("strangler_trees"), "Preview")
    app.text_area(key="practice.text").set_value("árbol " * 20_000)
    press(app, "Ver comentarios", "Preview")
    assert "no se ha guardado" in app.warning[0].value
    assert len(app.text_area(key="practice.text").value) == 120_000


def test_a_typed_name_displaces_no_answer_until_the_instructor_says_so(open_page, workspace, darwin):
    DraftInbox(darwin.drafts, darwin.version).submit("token", "", darwin.answers["name"].iloc[3], VOYAGE)
    app = open_part(open_page, darwin, "Drafts")
    assert next(button for button in app.button if button.label.startswith("Bring")).disabled
    app.radio[0].set_value(True)
    press(rerun(app, "Drafts"), "Bring the last drafts in", "Drafts")
    answers = workspace.open(darwin.id).answers
    assert list(answers["id"]) == list(darwin.answers["id"]) and answers["text"].iloc[3] == VOYAGE


def test_every_draft_is_shown_and_the_chosen_last_ones_come_in(open_page, workspace, darwin):
    assert "No drafts yet" in open_part(open_page, darwin, "Drafts").markdown[0].value
    inbox = DraftInbox(darwin.drafts, darwin.version)
    for token, text in [("Ana", "Darwin was a man."), ("Ana", VOYAGE), ("Joker", "Ha")]:
        inbox.submit(token, "", token, text)
    app = open_part(open_page, darwin, "Drafts")
    ana = app.dataframe[0].value.iloc[0]
    assert ana["Drafts"] == 2
    assert ana["First estimate"] < ana["Last estimate"]
    assert [box.label[:7] for box in app.expander] == ["Draft 2", "Draft 1"]
    app.multiselect[0].set_value([inbox.drafts("Joker")[0].student])
    press(app, "Bring the last drafts in", "Drafts")
    assert list(workspace.open(darwin.id).answers["text"][len(darwin.answers) :]) == [VOYAGE]


def test_a_hidden_name_is_masked_in_its_writers_drafts(open_page, darwin):
    darwin.drafts.add("token", "Zoë Abernath", darwin.version, f"By zoe abernath. {VOYAGE}")
    darwin.set_option("hide_names", True)
    shown = "".join(each.proto.body for each in open_part(open_page, darwin, "Drafts").get("html"))
    assert "By ••• ••••••••. On his voyage" in shown
