"""Which answers are to be marked a second time, and where the two marks disagree."""

import math
import zlib
from collections import Counter
from collections.abc import Container, Mapping

from rubricspace.workspace.storage.snapshot import Snapshot

PERCENT = "second_marking_percent"
_USUAL_PERCENT = 10


def percent(assignment: Snapshot) -> int:
    return int(assignment.option(PERCENT, _USUAL_PERCENT))


def _first_graders(assignment: Snapshot) -> dict[str, str]:
    """By key, for the marks that can be checked: a person's, of an answer that has a text to read."""
    marks, answers = assignment.marks, assignment.answers
    keys = answers.index[answers["text"].str.strip() != ""].intersection(marks.confirmed.index)
    return {key: marks.pairs[key].first.grader if key in marks.pairs else marks.graders[key] for key in keys}


def can_mark(assignment: Snapshot, key: str, grader: str) -> bool:
    return key not in assignment.marks.pairs and _first_graders(assignment).get(key, grader) != grader


def still_to_mark(assignment: Snapshot) -> dict[str, str]:
    """By key, the first grader of each answer in the sample that has no second mark yet.

    The sample is the same share of every grader's marks, rounded up, so that nobody goes unchecked. It is
    drawn by a hash of the key, which has nothing to do with the mark and is the same on every computer.
    """
    first, share = _first_graders(assignment), percent(assignment)
    lacking = Counter({name: math.ceil(n * share / 100) for name, n in Counter(first.values()).items()})
    lacking.subtract(first[key] for key in assignment.marks.pairs if key in first)
    sample = {}
    for key in sorted(first.keys() - assignment.marks.pairs, key=lambda key: (zlib.crc32(key.encode()), key)):
        if lacking[first[key]] > 0:
            lacking[first[key]] -= 1
            sample[key] = first[key]
    return sample


def queue_for(sample: Mapping[str, str], grader: str, section: Container[str]) -> list[str]:
    """The others' answers in the sample, those of the grader's `section` first.

    The rest follow, since a grader who has a section alone can be checked only from outside it.
    """
    others = (key for key, first in sample.items() if first != grader)
    return sorted(others, key=lambda key: key not in section)


def disagreements(assignment: Snapshot) -> list[str]:
    """The keys of the answers whose two marks differ and are not settled, the widest gap first."""
    marks = assignment.marks
    gaps = {
        key: abs(marks.grades[key] - pair.second.grade)
        for key, pair in marks.pairs.items()
        if not pair.settled and key in marks.grades and key in assignment.answers.index
    }
    return sorted((key for key, gap in gaps.items() if gap > 1e-6), key=lambda key: -gaps[key])
