"""A lesson in a real browser: a bad network, a restart and a shared computer."""

import pytest
from playwright.sync_api import expect

from rubricspace.bundled import ROOT
from rubricspace.practice.drafts import names_of
from rubricspace.ui.practice import server
from rubricspace.workspace.storage.writers import Writers

pytestmark = pytest.mark.browser
FIRST = "On his voyage aboard the Beagle, Darwin saw that the finches of the islands had different beaks."
SECOND = f"{FIRST} Lamarck had claimed that a giraffe stretches its neck and passes on such acquired traits."


def begin(tab, name):
    tab.locator("#name").fill(name)
    tab.locator("#name").press("Enter")
    expect(tab.locator("#whose")).to_have_text(name)
    return tab.locator("#own-code").inner_text()


def enter(tab, code):
    tab.locator("#code").fill(code)
    tab.locator("#code").press("Enter")
    expect(tab.locator("#text")).to_be_visible()


def submit(tab, text, number=None):
    tab.locator("#text").fill(text)
    tab.locator("#submit").click()
    if number:
        expect(tab.locator(".feedback h2")).to_contain_text(str(number))


def saved(assignment):
    return [(draft.label, draft.text) for draft in assignment.drafts.all()]


@pytest.fixture
def address(workspace, darwin):
    return server.start(workspace, darwin, "127.0.0.1").addresses[0]


def test_a_submit_after_a_reconnect_and_one_whose_reply_is_lost(new_tab, address, darwin):
    tab, hint = new_tab(viewport={"width": 375, "height": 740}), darwin.rubric.axes[1].hint
    tab.clock.install()
    tab.goto(address)
    begin(tab, "Ana")
    submit(tab, FIRST, 1)
    expect(tab.get_by_text(hint)).to_be_visible()
    expect(tab.locator("canvas")).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    tab.context.set_offline(True)
    expect(tab.get_by_text("The connection is down")).to_be_visible()
    tab.clock.fast_forward("03:00")
    submit(tab, SECOND)
    expect(tab.get_by_text("not sent yet")).to_be_visible()
    tab.locator("#text").fill(f"{SECOND} And then")
    tab.route("**/api/draft", lambda route: (route.fetch(), route.abort()), times=1)
    tab.context.set_offline(False)
    expect(tab.get_by_role("heading", name="Draft 2")).to_be_visible()
    expect(tab.get_by_text("The connection is down")).to_be_hidden()
    assert saved(darwin) == [("Ana", FIRST), ("Ana", SECOND)]
    tab.reload()
    expect(tab.locator("#text")).to_have_value(f"{SECOND} And then")


def test_a_submit_after_a_restart_with_an_edited_rubric_file(serve, tab, workspace, tmp_path):
    text = (ROOT / "sample_data/darwin/rubric.toml").read_text("utf-8").replace("background_file", "#")
    file = tmp_path / "rubric.toml"
    file.write_text(text := f'method = "coverage"\n{text}', "utf-8")
    running = serve("practice", file)
    tab.goto(running.url)
    begin(tab, "Ana")
    submit(tab, FIRST, 1)
    running.kill()
    tab.locator("#text").fill(SECOND)
    tab.evaluate("dispatchEvent(new Event('online'))")  # the page asks now, and not at its next turn
    expect(tab.get_by_text("The connection is down")).to_be_visible()
    file.write_text(text.replace("How was the theory received", "Who objected"), "utf-8")
    running.start()
    tab.locator("#submit").click()
    expect(tab.get_by_role("heading", name="Draft 2")).to_be_visible()
    expect(tab.get_by_text("Who objected")).to_be_visible()
    expect(tab.locator("#text")).to_have_value(SECOND)
    (entry,) = workspace.assignments()
    assert saved(workspace.open(entry.id)) == [("Ana", FIRST), ("Ana", SECOND)]
    file.write_text(text.replace("Summarise how", "Tell how"), "utf-8")
    expect(tab.get_by_text("Tell how Darwin")).to_be_visible()


def test_a_shared_computer_gives_each_student_their_own_writing_and_no_more(tab, new_tab, address, darwin):
    tab.clock.install()
    tab.goto(address)
    code = begin(tab, "Elif Demir")
    submit(tab, FIRST, 1)
    other = tab.context.new_page()
    other.goto(address)
    enter(other, code)
    tab.locator("#text").fill("Zebras, only typed")
    expect(other.locator("#text")).to_have_value("Zebras, only typed")
    with tab.expect_response("**/api/leave"), other.expect_response("**/api/leave"):
        tab.get_by_role("button", name="Finish and clear").click()
    for page in (tab, other):
        expect(page.get_by_label("Your name")).to_be_visible()
        assert not any(word in page.content() for word in ("Elif", "aboard the Beagle, Darwin", code))
    other.close()
    assert "Zebras" not in tab.evaluate("JSON.stringify([localStorage, sessionStorage])")

    begin(tab, "Ben Okri")
    expect(tab.locator("#text")).to_have_value("")
    submit(tab, SECOND, 1)
    tab.clock.fast_forward("11:00")
    expect(tab.get_by_text("You are signed out")).to_be_visible()
    tab.reload()
    expect(tab.get_by_label("Your name")).to_be_visible()
    assert saved(darwin) == [("Elif Demir", FIRST), ("Ben Okri", SECOND)]

    home = new_tab()
    home.goto(address)
    home.get_by_label("my own device").check()
    enter(home, code.lower())
    later = home.context.new_page()
    later.goto(address)
    expect(later.locator("#text")).to_have_value("Zebras, only typed")
    later.get_by_role("button", name="Not you?").click()
    expect(home.get_by_label("Your name")).to_be_visible()


def test_text_outlasts_a_closing_and_an_offline_sign_out_in_spanish(tab, workspace, by_coverage, monkeypatch):
    monkeypatch.setattr(server, "_CLOSING", 3600)
    trees = by_coverage("strangler_trees")
    serving = server.start(workspace, trees, "127.0.0.1")
    tab.goto(serving.addresses[0])
    code = begin(tab, "Inés")
    serving.close()
    tab.locator("#text").fill("Las raíces bajan al suelo.")
    tab.locator("#form").evaluate("form => form.requestSubmit()")  # the button may be disabled by now
    expect(tab.get_by_text("Esta tarea se ha cerrado")).to_be_visible()
    tab.route("**/api/keep", lambda route: route.abort())
    tab.locator("#leave").click()
    expect(tab.get_by_text("solo está en este dispositivo")).to_be_visible()
    assert server.start(workspace, trees, "127.0.0.1").port == serving.port and saved(trees) == []
    enter(tab, code)
    expect(tab.get_by_role("heading", name="Borrador 1")).to_be_visible()
    expect(tab.locator("#text")).to_have_value("Las raíces bajan al suelo.")


def test_a_device_that_was_left_offline_overwrites_nothing_written_since(tab, address, darwin):
    tab.goto(address)
    code = begin(tab, "Ana")
    tab.context.set_offline(True)
    submit(tab, "An old start.")
    tab.locator("#leave").click()
    expect(tab.get_by_text("only on this device")).to_be_visible()
    darwin.drafts.add(Writers(darwin.records).all()[0].id, "Ana", 1, FIRST)
    tab.context.set_offline(False)
    enter(tab, code)
    expect(tab.locator("#text")).to_have_value(FIRST)
    expect(tab.locator("#other-text")).to_have_text("An old start.")
    assert saved(darwin) == [("Ana", FIRST)]


def test_saying_who_a_writer_is_closes_the_dialog(serve, tab, darwin):
    darwin.drafts.add("typed", "amy", 1, FIRST)
    tab.goto(f"{serve().url}/practice?assignment={darwin.id}")
    tab.get_by_role("tab", name="Drafts").click()
    tab.get_by_role("button", name="Say who this is").click()
    dialog = tab.get_by_role("dialog")
    dialog.get_by_role("combobox").click()
    tab.get_by_role("option", name="Amara Okafor").click()
    expect(dialog.get_by_text("They become one student")).to_be_visible()
    expect(dialog.get_by_text("Or correct the name")).to_have_count(0)
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_have_count(0)
    assert [names_of(darwin)[draft.student] for draft in darwin.drafts.all()] == ["Amara Okafor"]
