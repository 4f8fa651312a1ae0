from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from rubricspace import InputError
from rubricspace.bundled import ROOT
from rubricspace.practice.drafts import bring_in, draft_table, find_assignment, namesakes, progress
from rubricspace.practice.submissions import A_MINUTE, DraftInbox
from rubricspace.workspace import Roles
from rubricspace.workspace.names import HIDE_NAMES
from rubricspace.workspace.storage import drafts
from rubricspace.workspace.storage.drafts import Refused


@pytest.fixture
def assignment(workspace):
    return workspace.create("Essay")


@pytest.fixture
def inbox(assignment):
    return DraftInbox(assignment.drafts, assignment.version)


def texts(found):
    return [draft.text for draft in found]


def test_a_name_opens_and_replaces_nothing(inbox):
    inbox.submit("first", "", "Ana", "Mine")
    inbox.submit("second", "", "Ana", "Someone else's")
    assert texts(inbox.drafts("first")) == ["Mine"]
    assert inbox.drafts("Ana") == inbox.drafts(inbox.drafts("first")[0].student) == []


def test_the_first_name_stays_and_a_double_click_is_one_draft(inbox):
    for name, text in [(" Ana  Ruiz ", "One"), ("Ben", "One "), ("Ben", "Two")]:
        inbox.submit("token", "", name, text)
    assert [(d.label, d.text) for d in inbox.drafts("token")] == [("Ana Ruiz", "One"), ("Ana Ruiz", "Two")]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        (" ", "a", "no_name"),
        ("n" * 61, "a", "no_name"),
        ("Ana", " \n", "no_text"),
        ("Ana", "a" * 12_001, "too_long"),
    ],
)
def test_a_bad_draft_is_refused_whole(inbox, name, text, reason):
    with pytest.raises(Refused, match=reason):
        inbox.submit("token", "", name, text)
    assert inbox.drafts("token") == []


def test_a_hasty_student_waits_a_minute_and_holds_nobody_up(inbox, monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0)
    for number in range(6):
        inbox.submit("hasty", "school", "Ana", f"Draft {number}")
    with pytest.raises(Refused, match="too_fast"):
        inbox.submit("hasty", "school", "Ana", "One more")
    inbox.submit("calm", "school", "Ben", "Mine")
    monkeypatch.setattr("time.monotonic", lambda: 61)
    inbox.submit("hasty", "school", "Ana", "One more")
    assert len(inbox.drafts("hasty")) == 7


def test_new_tokens_do_not_get_round_the_limit_of_an_address(inbox, monkeypatch):
    monkeypatch.setitem(A_MINUTE, "address", 2)
    for token in "ab":
        inbox.submit(token, "here", "Ana", "Text")
    with pytest.raises(Refused, match="too_fast"):
        inbox.submit("c", "here", "Ana", "Text")
    inbox.submit("c", "there", "Ana", "Text")
    assert len(inbox.drafts("c")) == 1


@pytest.mark.parametrize(("limit", "token"), [("MAX_DRAFTS", "a"), ("MAX_TOTAL", "b")])
def test_the_number_of_drafts_is_limited(inbox, monkeypatch, limit, token):
    monkeypatch.setattr(drafts, limit, 1)
    inbox.submit("a", "", "Ana", "One")
    with pytest.raises(Refused, match="too_many"):
        inbox.submit(token, "", "Ana", "Two")


def test_thirty_students_writing_at_once_lose_no_draft(assignment, inbox):
    def write(student):
        for number in range(3):
            inbox.submit(f"token {student}", "school", "Name", f"{student}.{number}")

    with ThreadPoolExecutor(30) as pool:
        list(pool.map(write, range(30)))
    assert len(assignment.drafts.all()) == 90
    assert all(texts(inbox.drafts(f"token {s}")) == [f"{s}.0", f"{s}.1", f"{s}.2"] for s in range(30))


def test_last_drafts_come_in_beside_an_uploaded_namesake(workspace, assignment, inbox):
    uploaded = pd.DataFrame({"id": ["Ana"], "name": "Ana", "text": "Uploaded", "problem": ""})
    assignment.add_answers(uploaded, Roles(name="name"))
    for token, name, text in [("a", "Ana", "First"), ("b", "ána", "Other"), ("a", "", "Last")]:
        inbox.submit(token, "", name, text)
    assert bring_in(assignment, draft_table(assignment), {}) == (2, 0)
    inbox.submit("a", "", "", "Later")
    assert bring_in(assignment, draft_table(assignment), {}) == (1, 1)
    answers = workspace.open(assignment.id).answers
    assert set(zip(answers["name"], answers["text"], strict=True)) == {
        ("Ana", "Uploaded"),
        ("Ana", "Later"),
        ("ána (2)", "Other"),
    }


def test_a_draft_can_count_for_the_one_student_of_that_name_or_id(workspace, assignment, inbox):
    names = ["Ruiz, Ana", "Ben Okri", "Cy Lee", "Di Wu"]
    uploaded = pd.DataFrame({"id": ["s1", "s2", "s3", "s4"], "name": names, "text": "Old", "problem": ""})
    assignment.add_answers(uploaded, Roles(name="name"))
    for token, name in enumerate(["ana ruiz", "S2", "Cy Lee", "cy lee", "Eve"]):
        inbox.submit(str(token), "", name, f"New {token}")
    for _ in range(2):
        assignment = workspace.open(assignment.id)
        table = draft_table(assignment)
        bring_in(assignment, table, namesakes(assignment, table))
    answers = workspace.open(assignment.id).answers
    assert list(answers["name"]) == [*names, "Cy Lee", "cy lee (2)", "Eve"]
    assert list(answers["text"]) == ["New 0", "New 1", "Old", "Old", "New 2", "New 3", "New 4"]


def test_progress_runs_from_the_first_draft_to_the_last_and_hides_names(assignment, inbox):
    for text in ("One", "Two", "Three"):
        inbox.submit("a", "", "Ana", text)
    assignment.set_option(HIDE_NAMES, True)
    found = progress(draft_table(assignment).assign(estimate=[2, 7, 5])).drop(columns="time")
    assert found.to_dict("records") == [{"who": "Student 1", "drafts": 3, "first": 2, "last": 5}]


def test_a_rubric_file_finds_the_same_assignment_each_time(workspace):
    path = str(ROOT / "sample_data" / "darwin" / "rubric.toml")
    made = find_assignment(workspace, path)
    assert find_assignment(workspace, path).id == find_assignment(workspace, made.title).id == made.id
    with pytest.raises(InputError, match="no assignment"):
        find_assignment(workspace, "Dickens")
