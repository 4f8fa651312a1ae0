"""Several graders in one assignment: whose a mark is, whose Undo it is, and second marks."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.workspace import Roles, Scale, Workspace, export_assignment, import_assignment
from rubricspace.workspace.commands import Edit, GiveSecond, Settle
from rubricspace.workspace.storage.graders import NAMELESS, Grader
from rubricspace.workspace.uploads.removal import Removal

RUBRIC = {"method": "coverage", "kind": "short", "golden": []}


def upload(assignment, **texts):
    table = pd.DataFrame({"id": list(texts), "name": "", "text": list(texts.values()), "problem": ""})
    assignment.add_answers(table, Roles(), same_students=True)


def start(workspace):
    made = workspace.create("Plants", Rubric.from_dict(RUBRIC))
    upload(made, a="Light.", b="Sugar.", c="Water.")
    return (lambda: workspace.open(made.id)), *workspace.open(made.id).answers.index


def settle(assignment, key, take_second):
    assignment.apply(Settle(key, assignment.marks.revisions[key], take_second, author="Cy"))


@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from(["Ana", "Ben", ""]), st.integers(-1, 2)), min_size=6, max_size=9))
def test_each_grader_undoes_only_their_own_marks_in_any_order(tmp_path_factory, steps):
    now, *keys = start(Workspace(tmp_path_factory.mktemp("graders") / "workspace"))
    standing = []
    for grade, (name, answer) in enumerate(steps):
        own = [step for step in standing if step[0] == name]
        if answer >= 0:
            now().confirm(keys[answer], grade, by=name)
            standing.append((name, keys[answer], grade))
        elif own:
            now().undo(by=name)
            standing.remove(own[-1])
        else:
            with pytest.raises(InputError, match="nothing to undo"):
                now().undo(by=name)
    assert now().marks.grades == {key: grade for _, key, grade in standing}
    assert now().marks.graders == {key: name for name, key, _ in standing}


def test_undo_keeps_the_attempt_that_another_grader_chose_since(workspace):
    now, a, b, _ = start(workspace)
    now().confirm([a, b], 1)
    upload(now(), a="More light.", b="More sugar.")
    now().confirm(now().attempts_with(a)[1], 5, by="Ana")
    now().confirm(now().attempts_with(b)[1], 6, by="Ben")
    now().undo(by="Ana")
    assert now().answers["text"].tolist() == ["Light.", "More sugar.", "Water."]
    assert now().answers["newer"].tolist() == [True, False, False]


def test_undo_stops_at_a_scale_that_others_have_marked_on(workspace):
    now, a, b, _ = start(workspace)
    now().confirm(a, 5, by="Ana")
    now().set_scale(Scale(0, 100, 1), by="Ana")
    now().confirm(b, 77, by="Ben")
    assert now().marks.last_of("Ana") is None and now().marks.graders == {a: "Ana", b: "Ben"}


def test_a_name_signs_what_its_browser_did_before_and_nothing_else(workspace):
    now, a, b, _ = start(workspace)
    one, two = (Grader.at(workspace.database, browser) for browser in "12")
    now().confirm(a, 5, by=one.author)
    now().confirm(b, 6, by=two.author)
    assert now().marks.graders == {a: "", b: ""} and now().marks.history(a)[0].author == ""
    one.keep_to("B")
    one.give_name("  Ana   Lima ")
    assert now().marks.graders == {a: "Ana Lima", b: ""}
    Grader.at(workspace.database, "3").give_name("ana lima")
    assert Grader.at(workspace.database, "3").name == "Ana Lima"
    assert Grader.at(workspace.database, "1").section == "B"
    for name in ("", " ", "?1", "=1+1", "x" * 41):
        with pytest.raises(InputError, match="Type a name"):
            two.give_name(name)


def test_a_second_mark_changes_no_mark_until_it_is_settled(workspace):
    now, a, b, c = start(workspace)
    now().confirm([a, b], 7, comment="Good.", by="Ana")
    for key, by, why in [(a, "Ana", "someone else"), (c, "Ben", "taken back")]:
        with pytest.raises(InputError, match=why):
            now().second_mark(key, 4, by=by)
    now().confirm(c, 1)
    now().second_mark(a, 4, by="Ben")
    now().second_mark(b, 9, by="Ben")
    with pytest.raises(InputError, match="already, from Ben"):
        now().second_mark(a, 4, by="Cy")
    now().confirm(a, comment="Quite good.", by="Cy")
    assert now().marks.grades == {a: 7, b: 7, c: 1} and len(now().marks.history(b)) == 1
    assert not now().marks.pairs[a].settled and now().marks.graders[a] == "Ana"

    settle(now(), a, True)
    settle(now(), b, False)
    copy = import_assignment(workspace, export_assignment(workspace, now().id).content).assignment
    for each in (now(), copy):
        assert each.marks.grades == {a: 4, b: 7, c: 1} and each.marks.get(a).comment == "Quite good."
        assert all(pair.settled for pair in each.marks.pairs.values())
        table = each.marks_by_grader.fillna(-1).to_dict("list")
        assert table == {NAMELESS: [-1, -1, 1], "Ana": [7, 7, -1], "Ben": [4, 9, -1]}
    now().undo(by="Cy")
    assert not now().marks.pairs[b].settled
    now().set_scale(Scale(0, 100, 1))
    assert now().marks_by_grader.loc[b].dropna().tolist() == [70, 90]
    Removal(now(), 1).carry_out()
    assert now().marks.pairs == {} and now().marks.last_of("Ben") is None


def test_a_second_mark_lapses_with_the_first(workspace):
    now, a, *_ = start(workspace)
    now().confirm(a, 7, by="Ana")
    now().second_mark(a, 4, by="Ben")
    now().undo(by="Ana")
    assert now().marks.pairs == {} and now().marks.grades == {} and now().marks_by_grader.shape == (3, 0)


@pytest.mark.parametrize(("typed", "lines"), [(None, []), (5, []), (7.5, [("Your adjustment", 1)])])
def test_a_second_mark_that_is_taken_credits_only_what_its_grader_did(workspace, typed, lines):
    axes = [{"name": word, "id": word, "descriptors": word, "points": 2} for word in ("sunlight", "glucose")]
    made = workspace.create("Plants", Rubric.from_dict(RUBRIC | {"axes": axes}))
    upload(made, a="The plant stores glucose.")

    def now():
        return workspace.open(made.id)

    (key,) = now().answers.index
    now().set_scale(Scale(0, 10, 0.5))
    assert now().account(key).verdicts[1].points > 0
    now().confirm(key, 0, by="Ana")
    now().apply(GiveSecond(Edit(now().seen_blind(key), typed, {"sunlight": 1}), author="Ben"))
    settle(now(), key, True)
    account = now().account(key)
    assert [verdict.points for verdict in account.verdicts] == [2, 0] and account.mark == (typed or 5)
    assert [(line.name, line.points) for line in account.lines] == lines
