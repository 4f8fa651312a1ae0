"""The practice server's calls, on a real socket."""

import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from rubricspace import InputError
from rubricspace.bundled import ROOT
from rubricspace.ui.practice import routes, server

FIRST = "On his voyage aboard the Beagle, Darwin saw that the finches of the islands had different beaks."


@pytest.fixture
def serving(workspace, darwin):
    return server.start(workspace, darwin, "127.0.0.1")


@pytest.fixture
def client(serving):
    with httpx2.Client(base_url=serving.addresses[0], trust_env=False, timeout=120) as opened:
        yield opened


@pytest.fixture
def call(client):
    return lambda action, student=0, **fields: client.post(
        f"/api/{action}", json={"token": f"{student:032x}", **fields}
    ).json()


def feedback(call, student=0):
    deadline = time.monotonic() + 300
    while (state := call("state", student))["wait"] < routes.HEARTBEAT or state["student"]["is_waiting"]:
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return state


def test_a_class_behind_one_address_loses_no_draft_and_each_gets_their_own_feedback(call, darwin):
    def practise(student):
        call("begin", student, name=f"Student {student}")
        assert call("draft", student, command="1", text=f"{FIRST} He found {student} kinds.") == {}
        return f"found {student} kinds" in feedback(call, student)["student"]["feedback"]["html"]

    with ThreadPoolExecutor(12) as pool:
        assert all(pool.map(practise, range(12)))
    assert len(darwin.drafts.all()) == 12


def test_a_draft_is_saved_before_it_is_read_and_its_student_is_told_their_place(call, serving, darwin):
    serving.practice.queue.stop()
    for student in range(3):
        call("begin", student, name=f"Student {student}"), call("draft", student, text=FIRST)
    assert len(darwin.drafts.all()) == 3
    assert call("state", 2)["student"]["status"].startswith("Draft 1 is saved. You are number 3 in the queue")


def test_a_student_receives_nothing_of_the_rubric_or_of_others(call, workspace, darwin):
    axes = [
        axis.model_dump() | {"descriptors": [*axis.descriptors, "zzdescriptor"]}
        for axis in darwin.rubric.axes
    ]
    axes[0] |= {"name": "Zzgolden", "examples": ["zzexample"], "hint": "A new hint."}
    wrong = [{"name": "zzmisconception", "descriptors": ["finches", "beaks", "Beagle"]}]
    golden = f"Zzgolden. {darwin.rubric.golden[0]}"
    now = workspace.open(darwin.id)
    now.save_rubric(now.rubric.replace(axes=axes, golden=golden, misconceptions=wrong))
    workspace.open(darwin.id).adopt_file_grades()
    darwin.drafts.add("another", "Zzname", 1, "zzdraft")
    code = call("begin", name="Ana")["code"]
    call("draft", text=FIRST)
    received = str(feedback(call)).lower()
    assert FIRST.lower() in received and "a new hint." in received
    texts = [text for text in darwin.texts if len(text) > 60 and text[:60] not in darwin.rubric.source]
    secrets = ["zz", code, golden[-60:], *texts, *(axis.examples[0] for axis in darwin.rubric.axes)]
    assert [each for each in secrets if each[:60].lower() in received.replace("puzz", "")] == []


def test_wrong_codes_take_their_time_and_lock_nobody_out(call):
    code, start = call("begin", name="Ana")["code"], time.monotonic()
    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(lambda n: call("enter", 1, code=f"0000-00{n:02}"), range(20)))
    assert replies == [{"refused": "wrong_code"}] * 20
    assert time.monotonic() - start >= 19 * routes.WRONG_CODE_SECONDS
    assert "student" not in call("state", 1)
    call("enter", 1, code=code)
    assert call("state", 1)["student"]["name"] == "Ana"


def test_bad_calls_are_refused_and_save_nothing(call, client, darwin):
    call("begin", name="Ana")
    assert call("draft", 1, text=FIRST) == call("begin", token="", name="Bo") == {"refused": "signed_out"}
    assert call("draft", text="word " * 60_000) == {"refused": "too_long"}
    assert call("draft", assignment="another", text=FIRST) == {"refused": "closed"}
    for body in (b"{", b'{"text": 5}', b'{"token": "short"}', b'{"text": "\\ud800"}'):
        assert client.post("/api/draft", content=body).status_code == 400
    assert client.post("/api/state", json={}, headers={"Origin": "http://other.example"}).status_code == 400
    assert darwin.drafts.all() == []


def test_the_teachers_pages_are_not_there(client):
    for page in (ROOT / "pages").glob("*.py"):
        assert client.get(f"/{page.stem}", headers={"Accept": "text/html"}).headers["location"] == "/"
    for path in ("/pages/rubric.py", "/%2e%2e/routes.py", "/_stcore/health", "/api/state"):
        assert client.get(path).status_code == 404


def test_a_deleted_assignment_has_closed(call, workspace, darwin):
    workspace.delete(darwin.id)
    state = call("state")
    assert (
        state["refused"] == call("begin", name="Ana")["refused"] == "closed"
        and state["task"]["say"]["closed"]
    )


def test_a_port_that_is_taken_is_named(workspace, serving, by_coverage):
    with pytest.raises(InputError, match=f"Cannot serve at .*{serving.port}"):
        server.start(workspace, by_coverage("strangler_trees"), "127.0.0.1", serving.port)
