"""A scorer that keeps what it found gives what any other gives, and finds it once."""

import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.scoring import Correction
from rubricspace.scoring.ideas.recent import Recent
from rubricspace.scoring.screening.screen import Screen

DARWIN = ROOT / "sample_data" / "darwin"
RUBRIC, ANSWERS = rs.Rubric.load(DARWIN / "rubric.toml"), pd.read_csv(DARWIN / "answers.csv")[:12]
TEXTS = [*ANSWERS["text"], RUBRIC.source, None]


def a_graders_work(scorer):
    corrected = scorer.corrected([Correction(axis.id, TEXTS[0], 0.25) for axis in scorer.axes])
    calibrated = corrected.calibrate(TEXTS[:8], [9, 2, 7, 4, 6, 5, 8, 3])
    tables = [each.score(TEXTS) for each in (scorer, corrected, calibrated, scorer)]
    return pd.concat([*tables, corrected.verdicts(TEXTS).shares], axis=1), scorer.pick(TEXTS, 3, range(2, 9))


@pytest.mark.parametrize("method", ["coverage", "meaning"])
def test_keeping_changes_no_result_and_screens_a_class_once(method, monkeypatch):
    table, picks = a_graders_work(rs.Scorer(RUBRIC, method))
    sizes, read = [], Screen.read

    def counted(self, sentences, *more):
        sizes.append(sentences.whole.size)
        return read(self, sentences, *more)

    monkeypatch.setattr(Screen, "read", counted)
    kept_table, kept_picks = a_graders_work(rs.Scorer(RUBRIC, method, keep=True))
    pd.testing.assert_frame_equal(kept_table, table)
    assert kept_picks == picks and set(picks) < set(range(2, 9))
    assert sizes.count(len(TEXTS)) == 1


def test_the_class_that_was_used_longest_ago_is_forgotten():
    recent, found = Recent(), []
    for name in "abacab":
        assert recent.get(None, [name * 1_500_000], lambda name=name: found.append(name) or name) == name
    assert found == list("abcb")
