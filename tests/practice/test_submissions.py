from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from rubricspace.practice import submissions
from rubricspace.practice.submissions import DraftInbox, spaced
from rubricspace.workspace import export_assignment, import_assignment
from rubricspace.workspace.storage import drafts, writers
from rubricspace.workspace.storage.drafts import Refused
from rubricspace.workspace.storage.writers import Writers


@pytest.fixture
def assignment(workspace):
    return workspace.create("Essay")


@pytest.fixture
def inbox(assignment):
    return DraftInbox(assignment.records)


def test_a_code_opens_the_same_drafts_on_another_device_after_a_restart(assignment, inbox):
    code = spaced(inbox.begin("school", " Elif  Demir ").code)
    inbox.submit("school", "1", "One", 1)
    inbox.keep("school", "One, and more")
    later = DraftInbox(assignment.records)
    for typed in (code, code.lower(), f" {code.replace('-', ' ')} "):
        later.sign_in("home", later.writer_of(typed))
        visit = later.visit("home")
        assert (visit.name, visit.drafts, visit.unsent) == ("Elif Demir", ("One",), "One, and more")
    later.submit("home", "2", "Two", 1)
    assert (later.visit("school").drafts, later.visit("school").unsent) == (("One", "Two"), None)


def test_nothing_but_a_code_opens_drafts(inbox):
    visit = inbox.begin("token", "Ana")
    for guess in ("", "Ana", visit.writer, visit.code[:-1], "%", "token"):
        assert inbox.writer_of(guess) is None
    assert inbox.find(visit.code) is inbox.find(visit.writer) is None


def test_a_known_name_is_asked_about_and_then_opens_nothing(assignment, inbox):
    first = inbox.begin("first", "Elif Demir")
    inbox.submit("first", "1", "Mine", 1)
    assert inbox.begin("first", "Elif Demir").code == first.code  # its reply was lost
    with pytest.raises(Refused, match="known_name"):
        inbox.begin("second", "DEMIR, elif")
    assert inbox.begin("second", "Elif Demir", is_namesake=True).drafts == ()
    assert len(Writers(assignment.records).all()) == 2


def test_a_sign_in_ends_when_left_when_old_and_with_a_new_code(assignment, inbox, monkeypatch):
    visit = inbox.begin("left", "Ana")
    inbox.sign_in("renewed", visit.writer)
    inbox.sign_out("left")
    monkeypatch.setitem(submissions._LASTS, False, timedelta(seconds=-1))
    inbox.sign_in("old", visit.writer)
    assert inbox.find("renewed")
    for token in ("left", "old"):
        with pytest.raises(Refused, match="signed_out"):
            inbox.submit(token, "1", "Text", 1)
    Writers(assignment.records).renew_code(visit.person)
    assert inbox.find("renewed") is inbox.writer_of(visit.code) is None
    assert inbox.writer_of(Writers(assignment.records).codes()[visit.writer]) == visit.writer


def test_a_repeated_command_and_the_same_text_again_add_nothing(inbox):
    inbox.begin("token", "Ana")
    for command, text in [("a", "One"), ("b", "One "), ("c", "Two"), ("a", "One"), ("d", "One")]:
        inbox.submit("token", command, text, 1)
    assert inbox.visit("token").drafts == ("One", "Two", "One")


def test_a_bad_name_or_draft_is_refused_whole(inbox):
    for name in (" ", "\u200b", "n" * 61):
        with pytest.raises(Refused, match="no_name"):
            inbox.begin("token", name)
    inbox.begin("token", "Ana")
    for text, reason in [(" \n", "no_text"), ("a" * 12_001, "too_long")]:
        with pytest.raises(Refused, match=reason):
            inbox.submit("token", "1", text, 1)
    assert inbox.visit("token").drafts == ()


def test_a_hasty_student_waits_a_minute_and_holds_nobody_up(inbox, monkeypatch):
    inbox.begin("hasty", "Ana"), inbox.begin("calm", "Ben")
    monkeypatch.setattr("time.monotonic", lambda: 0)
    for number in range(6):
        inbox.submit("hasty", str(number), f"Draft {number}", 1)
    with pytest.raises(Refused, match="too_fast"):
        inbox.submit("hasty", "7", "One more", 1)
    inbox.submit("calm", "1", "Mine", 1)
    monkeypatch.setattr("time.monotonic", lambda: 61)
    inbox.submit("hasty", "7", "One more", 1)
    assert len(inbox.visit("hasty").drafts) == 7


def test_the_numbers_of_drafts_and_writers_are_limited(inbox, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_DRAFTS", 1), monkeypatch.setattr(drafts, "MAX_TOTAL", 2)
    monkeypatch.setattr(writers, "MAX_WRITERS", 3)
    for token in "abc":
        inbox.begin(token, token)
    with pytest.raises(Refused, match="full"):
        inbox.begin("d", "d")
    for saved, refused in ("aa", "bc"):
        inbox.submit(saved, "1", "One", 1)
        with pytest.raises(Refused, match="too_many"):
            inbox.submit(refused, "2", "Two", 1)


def test_students_who_write_at_once_and_send_twice_have_each_draft_once(inbox):
    def write(student):
        inbox.begin(student, student)
        for number in "001":
            inbox.submit(student, number, f"{student}.{number}", 1)
        return inbox.visit(student).drafts == (f"{student}.0", f"{student}.1")

    with ThreadPoolExecutor(30) as pool:
        assert all(pool.map(write, map(str, range(30))))


def test_an_export_has_the_drafts_but_no_code_and_no_unsent_text(workspace, assignment, inbox):
    visit = inbox.begin("token", "Ana")
    inbox.submit("token", "1", "Submitted", 1)
    inbox.keep("token", "Only typed")
    content = export_assignment(workspace, assignment.id).content
    assert visit.code.encode() not in content and b"Only typed" not in content
    for copy in (import_assignment(workspace, content).assignment, workspace.duplicate(assignment.id)):
        other = DraftInbox(copy.records)
        assert other.find("token") is other.writer_of(visit.code) is None
        other.sign_in("new", other.writer_of(Writers(copy.records).codes()[visit.writer]))
        assert other.visit("new").drafts == ("Submitted",)


def test_unsent_text_may_be_too_long_to_submit_but_not_endless(inbox):
    inbox.begin("token", "Ana")
    inbox.keep("token", text := "a" * (submissions.MAX_CHARACTERS + 1))
    with pytest.raises(Refused, match="too_long"):
        inbox.keep("token", "b" * (submissions.MAX_UNSENT + 1))
    assert inbox.visit("token").unsent == text
