"""Sharing out answers, the sample for second marking, and who marks harder."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rubricspace.grading import second_marking
from rubricspace.grading.holds import Holds, Tab
from rubricspace.grading.review import review_of
from rubricspace.grading.severity import severity
from rubricspace.workspace.commands import Edit, Give


class Room:
    """Graders' tabs, a clock and a queue."""

    def __init__(self, answers=40):
        self.now, self.gone, self.queue = 0, set(), [str(number) for number in range(answers)]
        self.holds = Holds(lambda: self.now)

    def tab(self, name):
        return Tab(name, name.split()[0], name, lambda: name not in self.gone)

    def turn(self, name, wanted=None, task="first", **options):
        return self.holds.hand_out(self.tab(name), task, lambda: self.queue, wanted, **options)


@given(st.lists(st.tuples(st.sampled_from("ABCD"), st.integers(1, 4)), min_size=30), st.randoms())
def test_graders_who_run_ahead_of_a_changing_queue_never_meet(steps, chance):
    room = Room()
    for name in "ABCD":
        room.holds.arrive(room.tab(name))
    hands = {name: [turn.at, *turn.ahead] for name in "ABCD" for turn in [room.turn(name)]}
    for name, marked in steps:
        for key in filter(None, hands[name][:marked]):
            room.queue.remove(key)  # it would be missing if another had marked it
        chance.shuffle(room.queue)
        left = hands[name][marked:]
        turn = room.turn(name, next(iter(left), None))
        hands[name] = [turn.at, *turn.ahead]
        assert hands[name][: len(left)] == left
        held = [key for hand in hands.values() for key in hand if key]
        assert len(held) == len(set(held)) and (turn.at or set(room.queue) <= set(held))


def test_the_last_answers_go_out_one_at_a_time():
    room = Room(3)
    assert [room.turn(name)[:2] for name in "ABCD"] == [("0", []), ("1", []), ("2", []), (None, [])]


def test_answers_come_free_when_a_grader_leaves_or_falls_idle():
    room = Room()

    def taken():
        return sorted(room.holds.taken(room.tab("Z"), "first"))

    assert room.turn("A")[:2] == ("0", ["1", "2", "3"]) and room.turn("B", task="second").at == "0"
    room.now += 6 * 60
    assert taken() == ["0"]
    room.now += 25 * 60
    assert taken() == []
    room.turn("A")
    room.holds.release("A")
    assert taken() == []
    room.turn("A")
    room.gone.add("A")
    assert len(taken()) == 4  # it may only be reconnecting
    room.now += 6
    assert taken() == []


def test_a_reload_keeps_its_answer_and_a_copied_address_does_not():
    room = Room()
    room.turn("A", "7")
    assert room.turn("B", "7").at != "7"
    insisted = room.turn("B", "7", insist=True)
    assert insisted.at == "7" and insisted.taken["7"].name == "A"
    room.gone.add("A")
    reloaded = room.turn("A again", "7")
    assert reloaded.at == "7" and "7" not in reloaded.taken
    assert room.holds.arrive(room.tab("A second tab")) == [room.tab("B")]
    assert room.holds.hand_out_group(room.tab("B"), "first", lambda: ["7", "30"]) == ["30"]


def test_the_sample_checks_every_grader_and_the_widest_gap_comes_first(darwin, workspace):
    def now():
        return workspace.open(darwin.id)

    keys = darwin.answers.index[darwin.answers["text"].str.strip() != ""]
    darwin.confirm(keys[:25], 5, by="Ana")
    now().confirm(keys[25:28], 5, by="Ben")
    now().accept_all()
    sample = second_marking.still_to_mark(now())
    assert sorted(sample.values()) == ["Ana", "Ana", "Ana", "Ben"]
    for key, grade in zip(sample, (6, 5, 1, 3), strict=True):
        assert not second_marking.can_mark(now(), key, sample[key])
        now().second_mark(key, grade, by="Cy")
    assert second_marking.still_to_mark(now()) == {}
    assert second_marking.disagreements(now()) == [list(sample)[place] for place in (2, 3, 0)]
    now().set_option(second_marking.PERCENT, 100)
    assert len(second_marking.still_to_mark(now())) == 24


def test_second_marking_starts_with_ones_own_section_and_leaves_nobody_unchecked():
    sample = {"a": "Ana", "b": "Ben", "c": "Cy", "d": "Ben"}
    assert second_marking.queue_for(sample, "Cy", {"c", "d"}) == ["d", "a", "b"]


def test_with_every_answer_marked_twice_severity_is_the_paired_difference():
    chance = np.random.default_rng(0)
    merit = chance.normal(5, 2, 20)
    marks = pd.DataFrame({name: merit + by + chance.normal(0, 0.6, 20) for name, by in [("A", -1), ("B", 0)]})
    found = severity(marks, pd.DataFrame({"same": np.ones(20)}), pd.Series(range(20)))["A"]
    paired = stats.ttest_rel(marks["A"], marks["B"]).confidence_interval()
    assert found.value == pytest.approx((marks["A"] - marks["B"]).mean()) and found.n == 20
    assert (found.low, found.high) == pytest.approx(tuple(paired), abs=0.03)


def test_a_grader_who_drew_the_weak_answers_is_not_blamed_and_the_interval_holds():
    chance, levels, inside, runs = np.random.default_rng(0), np.array([0, 0, -1]), 0, 60
    for _ in range(runs):
        first = np.arange(90) % 3
        score = chance.normal(5, 1.5, 90) - 2 * (first == 0)
        every = (score + chance.normal(0, 1, 90))[:, None] + levels + chance.normal(0, 0.5, (90, 3))
        given = (
            np.eye(3, dtype=bool)[first]
            | np.eye(3, dtype=bool)[(first + 1) % 3] & (np.arange(90) < 12)[:, None]
        )
        marks = pd.DataFrame(every, columns=list("ABC")).where(given)
        found = severity(marks, pd.DataFrame({"score": score}), pd.Series(range(90))).values()
        inside += sum(each.low < true < each.high for each, true in zip(found, (0.5, 0.5, -1), strict=True))
    assert 0.9 < inside / runs / 3 < 0.99


def test_nothing_is_said_of_graders_who_have_no_like_answers():
    marks = pd.DataFrame(
        {"A": [1, 2, 1, 2, 1, *[None] * 5], "B": [*[None] * 5, 8, 9, 8, 9, 9], "C": [3, *[None] * 9]}
    )
    assert severity(marks, pd.DataFrame({"score": [0] * 5 + [9] * 5}), pd.Series(range(10))) == {}


def test_a_harder_grader_is_found_in_a_real_class(darwin, workspace):
    grades = darwin.file_grades["grade"]
    for name, keys, less in [("Ana", grades.index[::2], 0), ("Ben", grades.index[1::2], 3)]:
        edits = (Edit(darwin.seen_blind(key), max(grades[key] - less, 0)) for key in keys)
        darwin.apply(Give(tuple(edits), author=name))
    now = workspace.open(darwin.id)
    found = review_of(now, now).severity
    assert found["Ben"].high < 0 < found["Ana"].low and found["Ben"].value == pytest.approx(-2.7, abs=0.8)
