import re

import pytest

from rubricspace.practice.drafts import list_class
from rubricspace.ui import show
from rubricspace.ui.practice import server
from rubricspace.workspace import Scale
from rubricspace.workspace.storage.writers import Writers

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


def shown(app):
    return "".join(each.proto.body for each in app.get("html"))


def test_practice_starts_for_this_computer_alone_and_stops_with_any_rubric(open_page, workspace, darwin):
    app = press(open_page("practice", darwin), "Start practice", "Start")
    (serving,) = server.running().values()
    assert serving.host == "127.0.0.1" and f">http://127.0.0.1:{serving.port}<" in shown(app)
    darwin.save_rubric(darwin.rubric.replace(axes=(), golden=()))
    assert "get no feedback" in rerun(app, "Start").warning[-1].value
    press(app, "Stop practice", "Start")
    assert not server.running()


def test_opened_to_the_network_it_shows_an_address_and_its_qr_code(open_page, darwin, monkeypatch):
    listen = server.server.listen
    monkeypatch.setattr(server.server, "listen", lambda _, port: listen("127.0.0.1", port))
    monkeypatch.setattr(server.server, "_own_names", lambda: ["192.0.2.7", "laptop"])
    app = open_page("practice", darwin)
    app.radio[0].set_value(server.NETWORK)
    press(rerun(app, "Start"), "Start practice", "Start")
    assert f">http://192.0.2.7:{server.running()[darwin.records].port}<" in shown(app) and app.image


def test_codes_are_given_to_the_class_and_to_typed_names_and_shown_when_asked(open_page, darwin):
    app, size = open_part(open_page, darwin, "Codes"), len(darwin.answers)
    press(app, f"Give codes to the {size} students of this class", "Codes")
    app.text_area[0].set_value("Ann New\n\nBo Newer")
    press(app, "Give them codes", "Codes")
    assert app.dataframe[0].value.shape == (size + 2, 1) and not app.code
    *_, (person, code) = Writers(darwin.records).codes().items()
    app.main.selectbox[0].set_value(person)
    assert rerun(app, "Codes").code[0].value.replace("-", "") == code
    assert press(app, "Give a new code", "Codes").code[0].value.replace("-", "") != code
    assert len(press(app, "Take off the list", "Codes").dataframe[0].value) == size + 1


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
    assert "Estimated result" in shown(app) and "<h2>Draft 1</h2>" in shown(app)
    assert darwin.drafts.all() == []


def test_progress_rises_as_the_mark_falls_where_the_lowest_is_best(open_page, darwin):
    darwin.set_scale(Scale(1, 6, 1, lowest_is_best=True))
    app = open_part(open_page, darwin, "Preview")
    for text in ("I like pizza.", darwin.rubric.golden[0]):
        rerun(app, "Preview").text_area(key="practice.text").set_value(text)
        press(app, "Get feedback", "Preview")
    assert '"estimate">1<' in shown(app) and re.findall(r"width: (\d+)%", shown(app)) == ["0", "100"]


def test_an_overlong_draft_is_refused_in_the_assignments_language_and_kept(open_page, by_coverage):
    app = open_part(open_page, by_coverage("strangler_trees"), "Preview")
    app.text_area(key="practice.text").set_value("árbol " * 20_000)
    press(app, "Ver comentarios", "Preview")
    assert "no se ha guardado" in app.warning[0].value
    assert len(app.text_area(key="practice.text").value) == 120_000


def test_a_typed_name_displaces_no_answer_until_the_instructor_says_so(open_page, workspace, darwin):
    darwin.drafts.add("writer", darwin.answers["name"].iloc[3], 1, VOYAGE)
    app = open_part(open_page, darwin, "Drafts")
    assert next(button for button in app.button if button.label.startswith("Bring")).disabled
    app.radio[0].set_value(True)
    press(rerun(app, "Drafts"), "Bring the last drafts in", "Drafts")
    answers = workspace.open(darwin.id).answers
    assert list(answers["id"]) == list(darwin.answers["id"]) and answers["text"].iloc[3] == VOYAGE


def test_every_draft_is_shown_and_the_chosen_last_ones_come_in(open_page, workspace, darwin):
    assert "No drafts yet" in open_part(open_page, darwin, "Drafts").markdown[0].value
    for token, text in [("Ana", "Darwin was a man."), ("Ana", VOYAGE), ("Joker", "Ha")]:
        darwin.drafts.add(token, token, 1, text)
    app = open_part(open_page, darwin, "Drafts")
    ana = app.dataframe[0].value.iloc[0]
    assert ana["Drafts"] == 2
    assert ana["First estimate"] < ana["Last estimate"]
    assert [box.label[:7] for box in app.expander] == ["Draft 2", "Draft 1"]
    app.multiselect[0].set_value(["Joker"])
    press(app, "Bring the last drafts in", "Drafts")
    assert list(workspace.open(darwin.id).answers["text"][len(darwin.answers) :]) == [VOYAGE]


def test_a_hidden_name_is_masked_in_its_writers_drafts(open_page, darwin):
    darwin.drafts.add("token", "Zoë Abernath", darwin.version, f"By zoe abernath. {VOYAGE}")
    darwin.set_option("hide_names", True)
    app = open_part(open_page, darwin, "Drafts")
    assert "By ••• ••••••••. On his voyage" in shown(app)


def test_the_teacher_says_who_a_writer_is_and_deletes_a_students_drafts(open_page, darwin):
    for writer, text in [("Elif", "One."), ("Eli", "Two."), ("Joker", "Ha")]:
        darwin.drafts.add(writer, writer, 1, text)
    app = press(open_part(open_page, darwin, "Drafts"), "Say who this is…", "Drafts")
    next(box for box in app.selectbox if box.label == "Elif is").set_value("Eli")
    press(press(app, "Say who this is…", "Drafts"), "Save", "Drafts")
    assert [draft.student for draft in darwin.drafts.all()] == ["Eli", "Eli", "Joker"]
    app.selectbox(key="practice.student").set_value("Joker")
    press(press(rerun(app, "Drafts"), "Delete their drafts…", "Drafts"), "Delete the drafts", "Drafts")
    assert [draft.text for draft in darwin.drafts.all()] == ["One.", "Two."]


def test_a_second_click_on_an_emptied_list_reports_nothing(open_page, darwin):
    app = open_part(open_page, darwin, "Codes")
    app.text_area[0].set_value("Ann New")
    assert [each.value for each in press(app, "Give them codes", "Codes").toast] == ["Added 1 student."]
    assert not press(app, "Give them codes", "Codes").toast


def test_slips_carry_the_address_while_practice_is_open_to_the_network(open_page, darwin, monkeypatch):
    listen, files = server.server.listen, []
    monkeypatch.setattr(server.server, "listen", lambda _, port: listen("127.0.0.1", port))
    monkeypatch.setattr(server.server, "_own_names", lambda: ["192.0.2.7", "laptop"])
    monkeypatch.setattr(show, "download", lambda _, content, __: files.append(content()))
    list_class(darwin)
    app = open_part(open_page, darwin, "Codes")
    assert "http://" not in files[-1]
    rerun(app, "Start").radio[0].set_value(server.NETWORK)
    address = press(rerun(app, "Start"), "Start practice", "Start").main.selectbox[0].options[1]
    app.main.selectbox[0].set_value(address)
    rerun(rerun(app, "Start"), "Codes")
    assert files[-1].count(address) == len(darwin.answers)


@pytest.mark.browser
def test_new_drafts_appear_by_themselves_but_close_no_dialog(darwin, serve, tab):
    from playwright.sync_api import expect

    tab.goto(f"{serve().url}/practice?assignment={darwin.id}&practice.tab=Drafts")
    expect(tab.get_by_text("No drafts yet")).to_be_visible()
    darwin.drafts.add("Ana", "Ana", 1, "Darwin was a man.")
    tab.get_by_role("button", name="Say who this is").click()
    tab.get_by_label("Or correct the name").fill("Ana Ru")
    darwin.drafts.add("Ana", "Ana", 1, VOYAGE)
    tab.wait_for_timeout(6000)  # longer than the page takes to look again
    expect(tab.get_by_label("Or correct the name")).to_have_value("Ana Ru")
    tab.keyboard.press("Escape")
    expect(tab.get_by_text("Draft 2 ·")).to_be_visible()
