"""What holds on every page, and the main path from end to end."""

import io

import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.models import install, models_for
from rubricspace.places import MODELS_VARIABLE

PAGES = sorted(page.stem for page in (ROOT / "pages").glob("*.py"))
EXAMPLE = ROOT / "sample_data" / "darwin"
CLASSES = {
    "none": [],
    "one": ["Darwin sailed on the Beagle."],
    "blanks": [""] * 12,
    "awkward": [
        "🐢🐦 👍🏽",
        "الانتقاء الطبيعي يغير الأنواع",
        "自然選択は種を変える",
        "finches vary and compete " * 5000,
        "![x](http://example.invalid/x) <script>alert(1)</script> =1+1",
        "",
    ],
}


@pytest.mark.parametrize("page", PAGES)
def test_every_page_says_what_to_do_in_an_empty_workspace_or_assignment(open_page, workspace, page):
    for app in open_page(page), open_page(page, workspace.create("New")):
        assert app.title and not app.error
        assert any(
            app.main.get(kind) for kind in ("button", "page_link", "text_area", "tab", "file_uploader")
        )


@pytest.mark.parametrize("texts", CLASSES)
def test_every_page_takes_an_unusual_class(open_page, workspace, darwin, texts):
    assignment = workspace.create("Unusual", darwin.rubric)
    if CLASSES[texts]:
        table = pd.DataFrame({"text": CLASSES[texts], "problem": ""}).reset_index(names="id")
        assignment.add_answers(table)
    for page in PAGES:
        assert open_page(page, assignment).title, page


def test_every_page_opens_in_a_read_only_workspace(open_page, workspace, darwin):
    with workspace.path.open("r+b") as file:  # the header's "write version", which binds even root
        file.seek(18)
        file.write(b"\x03")
    assert {page: [each.value for each in open_page(page, darwin).error] for page in PAGES} == {
        page: [] for page in PAGES
    }


@pytest.mark.browser
def test_five_steps_from_an_empty_workspace_to_scores_and_their_download(
    workspace, serve, tab, settled, tmp_path, monkeypatch
):
    from playwright.sync_api import expect

    install(models_for("en"))
    server = serve()
    tab.goto(server.url)
    tab.get_by_label("Name of a new assignment").fill("Evolution")
    tab.keyboard.press("Enter")
    tab.get_by_label("Source", exact=True).fill(rs.Rubric.load(EXAMPLE / "rubric.toml").source)
    tab.get_by_role("button", name="Suggest axes").click()
    settled(tab)
    tab.get_by_role("link", name="Upload answers").click()
    expect(tab.get_by_role("heading", name="Grade", exact=True)).to_be_visible()
    settled(tab)
    pd.read_csv(EXAMPLE / "answers.csv", nrows=4).to_csv(file := tmp_path / "answers.csv", index=False)
    tab.locator("input[type=file]").set_input_files(file)
    tab.get_by_role("button", name="Add 4 answers").click()
    expect(tab.get_by_role("button", name="Download scores")).to_be_visible()
    expect(tab.get_by_text("not read yet")).to_have_count(0)
    expect(tab.get_by_text("You can go on working")).to_have_count(0)

    workspace.create("A newer one, which the address must outrank")
    with monkeypatch.context() as patch:  # what was read is kept, so no model is needed
        patch.setenv(MODELS_VARIABLE, str(tmp_path / "no models"))
        patch.setenv("HF_HUB_OFFLINE", "1")
        server.restart()
    tab.reload()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download scores").click()
    scores = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    answers = rs.read_answers(file)
    expected = rs.Scorer(workspace.find("Evolution").rubric).score(answers["text"])
    assert scores["id"].tolist() == answers["id"].tolist()
    assert scores["score"].tolist() == pytest.approx(expected["score"].tolist(), abs=0.01)
