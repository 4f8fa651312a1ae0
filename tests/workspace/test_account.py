"""A mark is its verdicts and its named lines, and no line is shared back over the verdicts."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricspace.workspace import Scale
from rubricspace.workspace.account import Account, Line, Verdict

TEN = Scale(0, 10, 0.5)
SCALES = [TEN, Scale(0, 10, 1), Scale(0, 100, 1), Scale(1, 6, 1, True)]


def account(*shares, lines=(), scale=TEN, wrong=0.0, best_of=None):
    """Ideas a, b and c, worth 2, 3 and 5, and a misconception that costs 2."""
    ideas = [
        Verdict(name, name, "idea", worth, share)
        for name, worth, share in zip("abc", (2, 3, 5), shares, strict=True)
    ]
    verdicts = (*ideas, Verdict("m", "m", "misconception", 2, wrong))
    return Account(scale, verdicts, tuple(lines), best_of).recomputed()


def lines(account):
    return {line.name: pytest.approx(line.points) for line in account.lines}


def test_a_level_moves_the_mark_by_its_points_and_leaves_the_rest():
    before = account(1, 0, 0.5, lines=[Line("Copied", -1), Line("To match how you mark", 2, "learned")])
    after = before.revised({"b": 0.5})
    assert (before.mark, after.mark) == (5.5, 7)
    assert [(v.share, v.own) for v in after.verdicts[:3]] == [(1, False), (0.5, True), (0.5, False)]
    assert after.lines == before.lines


def test_a_typed_total_is_a_line_of_its_own_and_claims_no_verdict():
    before = account(0, 1, 0, lines=[Line("To match how you mark", 1, "learned")])
    after = before.revised({}, typed=10)
    assert after.verdicts == before.verdicts and lines(after) == {"Your adjustment": 7}
    assert not after.adds_up and after.revised({}, typed=3).adds_up
    assert after.revised({"c": 1}).mark == 10 and lines(after.revised({"c": 1})) == {"Your adjustment": 2}
    assert after.revised({}, ["Your adjustment"]).mark == 3


@pytest.mark.parametrize(
    ("shares", "mark"), [({"a": 1, "b": 1, "c": 0}, 5), ({"c": 1}, 10), ({"a": 0, "b": 0}, 0)]
)
@pytest.mark.parametrize("learned", [-1.5, 1.5])
def test_a_guess_at_the_teacher_goes_once_they_have_judged(shares, mark, learned):
    assert account(1, 1, 0, lines=[Line("To match", learned, "learned")]).revised(shares).mark == mark


def test_best_of_and_the_floor_follow_the_verdicts():
    best = account(1, 1, 0, best_of=2, scale=Scale(0, 8, 1))
    assert (best.mark, best.revised({"c": 1}).mark) == (5, 8)
    assert lines(best.revised({"c": 1})) == {"Only the best 2 ideas count": -2}
    low = account(0.5, 0, 0, wrong=1)
    assert (low.mark, low.revised({"m": 0}).mark, low.revised({}, typed=4).recomputed().mark) == (0, 1, 4)


def test_an_unread_answer_can_be_marked_by_levels_or_by_a_total():
    unread = Account(TEN, tuple(replace(v, share=None) for v in account(0, 0, 0).verdicts))
    assert unread.revised({"c": 1}).mark == 5
    assert unread.revised({"c": 1}, typed=8).mark == 8 and not unread.revised({}, typed=8).adds_up


SHARES = st.floats(0, 1).map(lambda share: round(share, 2))


@given(
    st.tuples(SHARES, SHARES, SHARES),
    st.sampled_from(SCALES),
    st.sampled_from([None, 1, 2]),
    st.lists(
        st.tuples(st.dictionaries(st.sampled_from("abcm"), st.sampled_from([0, 0.5, 1])), st.none() | SHARES)
    ),
)
def test_after_any_edits_the_points_add_up_to_a_mark_on_the_scale(shares, scale, best_of, edits):
    now = account(
        *shares, lines=[Line("Copied", -1), Line("Learned", 1.3, "learned")], scale=scale, best_of=best_of
    )
    worst, best = scale.ends
    for levels, typed in edits:
        typed = typed if typed is None else float(scale.snap(worst + typed * (best - worst)))
        now = now.revised(levels, typed=typed)
        assert now.mark == scale.snap(now.mark) and typed in (None, now.mark)
        assert worst + now.total / now.full * (best - worst) == pytest.approx(now.mark, abs=0.01)


@pytest.mark.parametrize("graded", [0, 12])
@pytest.mark.parametrize("scale", SCALES)
def test_every_proposal_and_mark_of_a_class_is_its_account(workspace, darwin, scale, graded):
    darwin.set_scale(scale)
    for key, grade in darwin.file_grades["grade"][:graded].items():
        workspace.open(darwin.id).confirm(key, scale.snap(scale.convert(grade, 0, 10)))
    now = workspace.open(darwin.id)
    for key, result in now.sheet["mark"].fillna(now.sheet["proposal"]).items():
        found = now.account(key)
        assert found.mark == result == pytest.approx(scale.mark_at(found.total / 10), abs=0.01)
        assert [verdict.share for verdict in found.verdicts] == now.shares.loc[key].tolist()
        assert all(abs(line.points) < 1.3 for line in found.lines if line.name == "Rounding")
        assert not found.has("earlier")


def test_a_copied_answer_shows_what_the_copying_cost(darwin):
    found = darwin.account(darwin.scores.index[darwin.scores["flags"] == "copied"][0])
    assert sum(line.points for line in found.lines if "copied" in line.name) < -found.earned / 3


def test_the_scorers_own_best_of_and_floor_are_not_counted_twice(plants, upload):
    wrong = {"name": "Soil", "points": 3, "descriptors": ["soil", "eat"]}
    plants().save_rubric(plants().rubric.replace(best_of=1, misconceptions=[wrong], method="coverage"))
    upload(("a", "Chlorophyll takes in sunlight. Glucose stores energy. Plants eat soil."))
    found = plants().account(plants().answers.index[0])
    assert [line.kind for line in found.lines] == ["worked out"] * 2 and (found.total, found.mark) == (0, 0)
