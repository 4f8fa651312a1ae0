"""The real practice server, as students' browsers meet it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from rubricspace.bundled import ROOT

pytestmark = pytest.mark.browser
PHONE = {"width": 375, "height": 740}
FIRST = "On his voyage aboard the Beagle, Darwin saw that the finches of the islands had different beaks."
MORE = " Earlier, Lamarck had claimed that a giraffe stretches its neck and passes on such acquired traits."
fetch = build_opener(ProxyHandler({})).open


def submit(tab, text, name=None):
    if name:
        tab.get_by_label("Your name").fill(name)
    tab.get_by_label("Your answer").fill(text)
    tab.get_by_role("button", name="Get feedback" if name else "Submit the new draft").click()


def estimate(tab):
    return float(tab.get_by_test_id("stMetricValue").first.inner_text().split("/")[0])


def test_a_student_revises_on_a_phone_and_sees_progress(serve, new_tab, darwin):
    server, tab, hint = serve("practice", darwin.title), new_tab(viewport=PHONE), darwin.rubric.axes[1].hint
    tab.goto(server.url)
    submit(tab, FIRST, "Ana")
    expect(tab.get_by_text(hint)).to_be_visible()
    expect(tab.locator("canvas").first).to_be_visible()
    before = estimate(tab)
    submit(tab, FIRST + MORE)
    expect(tab.get_by_role("heading", name="Your progress")).to_be_visible()
    expect(tab.get_by_text(hint)).to_have_count(0)
    assert estimate(tab) > before
    assert tab.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    server.restart()
    tab.reload()
    expect(tab.get_by_label("Your answer")).to_have_value(FIRST + MORE)
    assert [draft.text for draft in darwin.drafts.all()] == [FIRST, FIRST + MORE]


def test_a_student_receives_nothing_of_the_rubric_or_of_others(serve, new_tab, workspace, darwin):
    axes = [
        axis.model_dump() | {"descriptors": [*axis.descriptors, "zzdescriptor"]}
        for axis in darwin.rubric.axes
    ]
    axes[0] |= {"name": "Zzgolden", "examples": ["zzexample"]}
    wrong = [{"name": "zzmisconception", "descriptors": ["finches", "beaks", "Beagle"]}]
    golden = f"Zzgolden. {darwin.rubric.golden[0]}"
    darwin.save_rubric(darwin.rubric.replace(axes=axes, golden=golden, misconceptions=wrong))
    workspace.open(darwin.id).adopt_file_grades()
    darwin.drafts.add("another", "Ana", 1, "zzdraft")
    tab, frames = new_tab(), []
    tab.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    tab.goto(serve("practice", darwin.id).url)
    submit(tab, FIRST, "Ana")
    expect(tab.get_by_text("On a shared computer?")).to_be_visible()
    received = b"".join(frames).decode(errors="ignore").lower()
    assert FIRST.lower() in received
    secrets = ["zzdescriptor", "zzgolden", "zzexample", "zzmisconception", "zzdraft", golden[-60:]]
    secrets += [
        text for text in darwin.answers["text"] if len(text) > 60 and text[:60] not in darwin.rubric.source
    ]
    assert [secret for secret in secrets if secret[:60].lower() in received] == []
    assert "rubricspace-student" not in tab.evaluate("document.cookie")


def test_the_next_student_at_a_shared_computer_starts_afresh(serve, tab, darwin):
    tab.goto(serve("practice", darwin.id).url)
    submit(tab, FIRST, "Ana")
    tab.get_by_text("On a shared computer?").click()
    tab.get_by_role("button", name="Finish and clear this page").click()
    expect(tab.get_by_label("Your name")).to_be_visible()
    expect(tab.get_by_label("Your answer")).to_have_value("")
    assert len(darwin.drafts.all()) == 1


def test_only_a_student_who_asks_finds_their_drafts_after_closing_the_browser(serve, new_tab, darwin):
    url = serve("practice", darwin.id).url
    for remember, found in [(False, ""), (True, FIRST)]:
        tab, later = new_tab(), new_tab()
        tab.goto(url)
        if remember:
            tab.get_by_text("Remember me").click()
        submit(tab, FIRST, "Ana")
        expect(tab.get_by_text("On a shared computer?")).to_be_visible()
        tab.wait_for_function("[...document.images].every(image => image.complete)")
        later.context.add_cookies([cookie for cookie in tab.context.cookies() if cookie["expires"] > 0])
        later.goto(url)
        expect(later.get_by_label("Your answer")).to_have_value(found)


def test_direct_links_to_the_instructors_pages_lead_to_practice(serve, tab, darwin):
    server = serve("practice", darwin.id)
    for page in sorted((ROOT / "pages").glob("*.py"), key=lambda page: page.stem != "rubric"):
        tab.goto(f"{server.url}/{page.stem}?assignment={darwin.id}")
        expect(tab.get_by_label("Your name")).to_be_visible()
        expect(tab.get_by_test_id("stSidebar")).to_have_count(0)
    for path in ("/pages/rubric.py", "/app/static/app.py", "/_stcore/metrics", "/media/file.csv"):
        with pytest.raises(HTTPError, match="404"):
            fetch(server.url + path)


class Student:
    """A browser's side of Streamlit's protocol, light enough to run thirty of."""

    def __init__(self, socket):
        self.socket = socket

    def run(self, page="", widgets=()):
        """The elements of the page once it has settled."""
        message, elements = BackMsg(), []
        message.rerun_script.page_name = page
        for widget in widgets:
            message.rerun_script.widget_states.widgets.add(**widget)
        self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(self.socket.recv(120))
            if (
                reply.WhichOneof("type") == "script_finished"
                and reply.script_finished == reply.FINISHED_SUCCESSFULLY
            ):
                return {
                    kind: getattr(element, kind)
                    for element in elements
                    if (kind := element.WhichOneof("type"))
                }
            elements.append(reply.delta.new_element)


def visit(server):
    cookie = fetch(Request(server.url)).headers["Set-Cookie"].partition(";")[0]
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(
        address, additional_headers={"Cookie": cookie}, proxy=None, max_size=None, open_timeout=120
    )


def test_thirty_students_submitting_at_once_lose_no_draft(serve, darwin):
    server, ready = serve("practice", darwin.id), threading.Barrier(30, timeout=120)

    def practise(number):
        with visit(server) as socket:
            student = Student(socket)
            form = student.run(page="rubric")  # the page that is asked for makes no difference
            filled = [
                {"id": form["text_input"].id, "string_value": f"Student {number}"},
                {"id": form["text_area"].id, "string_value": f"{FIRST} He found {number} kinds."},
                {"id": form["button"].id, "trigger_value": True},
            ]
            ready.wait()
            return "metric" in student.run(widgets=filled)

    with ThreadPoolExecutor(30) as pool:
        assert all(pool.map(practise, range(30)))
    saved = sorted((draft.label, draft.text) for draft in darwin.drafts.all())
    assert saved == sorted((f"Student {n}", f"{FIRST} He found {n} kinds.") for n in range(30))
