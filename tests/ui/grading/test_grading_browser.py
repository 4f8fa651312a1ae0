import csv
import io
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect

from rubricspace.rubric import Rubric

pytestmark = pytest.mark.browser

PROSE = "Green leaves hold chlorophyll, which takes in the sunlight that falls on them all through the day."


@pytest.fixture
def beacon():
    """A server on this computer that notes every request."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.asked, server.url = asked, f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


def test_markup_and_formulas_in_answers_names_and_file_names_stay_text(
    workspace, serve, new_tab, settled, beacon
):
    markup = f'![a]({beacon.url}/md) <img src="{beacon.url}/img"> [b]({beacon.url}/a) **c** $x^2$ :red[d]'
    script = "<script>document.title='taken'</script>"
    names, texts = [f"=1+1 {markup}", f"@SUM(1) {markup}"], [f"=2+2 {markup} {script} {PROSE}"] * 2
    sheet, cells = (
        io.StringIO(),
        [f"<p>{escape(text)}</p>" for text in texts],
    )  # as a course system saves them
    csv.writer(sheet).writerows(
        [("id", "name", "text"), *zip("12", names, cells, strict=True), ("3", "Ann", "Sunlight.")]
    )
    filenames = ["=3+3 ![a](beacon.png) <img src=beacon.png> **c**" + suffix for suffix in (".csv", ".pdf")]
    axes = [
        {"name": markup, "descriptors": ["sunlight", "chlorophyll"]},
        {"name": "B", "descriptors": ["starch"]},
    ]
    assignment = workspace.create(
        markup, Rubric.from_dict({"method": "coverage", "kind": "short", "axes": axes})
    )
    tab = new_tab(bypass_csp=True)  # so that the pages' own escaping is what is tested
    main = tab.get_by_test_id("stMain")

    def look(*expected):
        settled(tab)
        for text in expected:
            expect(main).to_contain_text(text)
        assert tab.locator('img[src*="beacon"], .katex, strong:text-is("c")').count() == 0
        assert tab.locator(f'[src^="{beacon.url}"], [href^="{beacon.url}"]').count() == 0
        assert "taken" not in tab.title() and "Something went wrong" not in main.inner_text()

    def upload(name, content, button):
        tab.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})
        expect(tab.get_by_role("button", name=button)).to_be_visible()
        look()
        tab.get_by_role("button", name=button).click()
        look()

    server = serve()
    tab.goto(f"{server.url}/grade?assignment={assignment.id}")
    upload(filenames[0], sheet.getvalue().encode(), "Add 3 answers")
    look(names[0], script)
    tab.get_by_role("tab", name="Add or remove answers").click()
    look(filenames[0])
    upload(filenames[1], b"%PDF-1.4 damaged", "Add 1 answer")
    for name, text in [("Charts", "Axes by"), ("Near-copies", texts[0]), ("Class summary", "weakest")]:
        tab.get_by_role("tab", name=name).click()
        look(text)
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download scores").click()
    cells = [
        cell for row in csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig"))) for cell in row
    ]
    assert any(markup in cell for cell in cells) and not [cell for cell in cells if cell[:1] in tuple("=@")]

    def review(row):
        key = workspace.open(assignment.id).answers.index[row]
        tab.goto(f"{server.url}/review?assignment={assignment.id}&answer={key}")

    review(3)
    look("<img src=beacon.png> **c**", "could not be read")
    review(0)
    look(script, "Near-copy")
    tab.get_by_text("Groups", exact=True).click()
    look("**c** $x^2$ :red[d]", "with the same text")
    for done in (1, 2):
        review(done - 1)
        look(script)
        tab.get_by_role("textbox", name="Mark", exact=True).fill(str(2 * done - 2))
        tab.get_by_role("textbox", name="Comment", exact=True).fill(markup)
        tab.get_by_role("button", name="Save and next").click()
        look(f"{done} of 4 marked")
    for view, text in [("Queue", "Marked answers are last"), ("Consistency", names[0])]:
        tab.get_by_text(view, exact=True).click()
        look(text)
    tab.get_by_role("link", name="Export").click()
    look("Export")
    assert beacon.asked == []


def test_a_page_that_was_left_is_not_another_tab(darwin, serve, tab, settled):
    address = f"{serve().url}/review?assignment={darwin.id}&answer={darwin.answers.index[0]}"

    def warnings(page):
        page.locator(".paper").wait_for()
        settled(page)
        return page.get_by_text("another tab of yours").count()

    for visit in range(3):
        tab.goto(f"{address}&visit={visit}")
        assert warnings(tab) == 0
    tab.reload()
    assert warnings(tab) == 0
    second = tab.context.new_page()
    second.goto(address)
    assert warnings(second) == 1


def test_the_warning_about_a_sheet_follows_tell_the_student(workspace, serve, tab):
    axes = [{"name": "Light", "points": 10, "descriptors": ["sunlight", "chlorophyll"]}]
    rubric = Rubric.from_dict({"method": "coverage", "max_words": 10, "axes": axes})
    assignment = workspace.create("Plants", rubric)
    assignment.add_answers(("class.csv", f'id,text\n1,"{PROSE}"\n'.encode()))
    tab.goto(f"{serve().url}/review?assignment={assignment.id}")
    warning = tab.get_by_text("will show only the levels that you set")
    expect(warning).to_contain_text("Tick “Tell the student”")
    tab.get_by_label("Tell the student").check()
    expect(warning).to_have_count(0)
    tab.get_by_role("textbox", name="Mark", exact=True).fill("1")
    expect(warning).to_contain_text("The student's sheet")


def test_among_several_flags_the_warning_names_the_one_that_costs_points(workspace, serve, tab):
    axes = [{"name": "Light", "points": 10, "descriptors": ["sunlight", "chlorophyll"]}]
    source = " ".join(f"On day {day} it is the same. {PROSE}" for day in range(6))
    rubric = Rubric.from_dict({"method": "coverage", "max_words": 10, "source": source, "axes": axes})
    assignment = workspace.create("Plants", rubric)
    assignment.add_answers(("class.csv", f'id,text\n1,"{source}"\n'.encode()))
    tab.goto(f"{serve().url}/review?assignment={assignment.id}")
    expect(tab.get_by_text("will show only the levels")).to_contain_text("for “copied”, or")
