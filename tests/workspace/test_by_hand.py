"""The teacher's own levels, and criteria that only a person marks."""

import numpy as np
import pytest

from rubricspace import InputError, Rubric, Scorer
from rubricspace.files import Pasted
from rubricspace.grading.exports import Exports
from rubricspace.grading.review import review_of
from rubricspace.rubric.levels import at_levels
from rubricspace.workspace import Workspace
from rubricspace.workspace.commands import Recompute

LEVELS = [
    {"name": "Secure", "points": 4, "description": "Reads well"},
    {"name": "Growing", "points": 2.75},
    {"name": "Starting", "points": 1},
]
STYLE = {"name": "Style", "id": "style", "levels": LEVELS}
IDEAS = Rubric(
    method="coverage",
    axes=[
        {"name": "Nectar", "points": 2, "descriptors": "nectar, flowers"},
        {"name": "Drying", "points": 4, "descriptors": "evaporate, water"},
    ],
)
FULL, HALF = "Bees take nectar from flowers, and the water must evaporate.", "Bees take nectar from flowers."


@pytest.fixture
def opened(tmp_path):
    """Gives the assignment as it is now, with another rubric if one is given."""
    workspace = Workspace(tmp_path / "w.sqlite")
    created = workspace.create("Bees", IDEAS)
    created.add_answers(Pasted(f"id\ttext\na\t{FULL}\nb\t{HALF}"))

    def now(rubric=None):
        if rubric:
            workspace.open(created.id).save_rubric(rubric)
        return workspace.open(created.id)

    return now


def test_a_mark_is_not_complete_without_the_criterion(opened):
    a = opened(IDEAS.replace(by_hand=[STYLE]))
    key = a.answers.index[1]
    assert (a.scale.high, a.accept_all(), a.account(key).mark) == (10, 0, None)
    assert a.proposals["proposal"].isna().all()
    for partial in ({"grade": 5}, {"axes": {IDEAS.axes[0].id: 1}}):
        with pytest.raises(InputError, match='level for "Style"'):
            a.confirm(key, **partial)
    a.confirm(key, axes={"style": 2.75})
    exports = Exports(opened())
    row = exports.table().loc[key]
    assert (row["mark"], row["axis:Nectar"], row["by_hand:Style"], row["adjustment"]) == (4.75, 2, 2.75, 0)
    assert "Growing" in exports.feedback.page()


def test_an_older_mark_stands_and_is_asked_for_again(opened):
    opened().confirm(opened().answers.index, 6)
    a = opened(IDEAS.replace(by_hand=[STYLE]))
    key = a.answers.index[0]
    assert (len(a.incomplete), len(review_of(a, a).queue)) == (2, 2)
    a.apply(Recompute((a.seen(key),)))
    assert opened().marks.grades[key] == 6
    opened().confirm(key, axes={"style": 1})
    assert (opened().marks.grades[key], len(opened().incomplete)) == (4, 1)  # 7 of 10 points, out of 6


def test_a_rubric_may_be_marked_wholly_by_hand(opened):
    a = opened(Rubric(by_hand=[STYLE, {"name": "Effort", "id": "effort", "points": 2}]))
    a.confirm(a.answers.index[0], axes={"style": 4, "effort": 1})
    exports = Exports(opened())
    assert exports.table()[["mark", "out_of", "by_hand:Effort"]].iloc[0].tolist() == [5, 6, 1]
    assert "Reads well" in exports.feedback.page()
    assert "program" not in exports.feedback.page()


def test_proposals_are_at_the_teachers_levels(opened):
    rubric = IDEAS.replace(axes=[IDEAS.axes[0], dict(IDEAS.axes[1]) | {"levels": LEVELS}])
    texts = [FULL, HALF, ""]
    assert Scorer(rubric).score(texts)["axis:Drying"].tolist() == [4, 1, 0]
    assert at_levels(np.array([[1, 0.46], [1, 0.47], [1, 0.85]]), rubric.axes)[:, 1].tolist() == [
        0.25,
        0.6875,
        1,
    ]
    assert opened(rubric).accept_all() == 2
    assert Exports(opened()).table()["mark"].tolist() == [6, 3]
    assert "Starting" in Exports(opened()).feedback.page()


def test_calibration_learns_from_the_ideas_part_of_each_mark(opened):
    """This teacher gives 5 of the ideas' 6 points for nectar alone, where the rubric gives 2.

    The proposal is then what it would be had they marked the ideas alone, whatever they gave for style.
    """
    a = opened(IDEAS.replace(by_hand=[STYLE]))
    texts = [f"{text} It is day {day}." for day in range(4) for text in (FULL, HALF, "I have no idea.")]
    a.add_answers(
        Pasted("id\ttext\n" + "\n".join(f"s{i}\t{text}" for i, text in enumerate(texts))), same_students=False
    )
    keys = opened().answers.index
    for number, key in enumerate(keys[2:]):
        style = (4, 1)[number % 2]
        opened().confirm(key, grade=(6, 5, 0)[number % 3] + style, axes={"style": style})
    a = opened()
    assert [grade for _, grade in a.graded] == pytest.approx([10, 50 / 6, 0] * 4)
    proposed = a.account(keys[1])
    assert (proposed.mark, proposed.earned, a.accept_all()) == (None, 2, 0)
    ideas_alone = Scorer(IDEAS).calibrate(texts, [6, 5, 0] * 4)
    assert proposed.total == round(ideas_alone.score([HALF])["score"][0], 1)  # proposals are in tenths
    assert abs(proposed.total - 5) < abs(proposed.total - 2)  # nearer to the teacher than to the rubric
    marks = [proposed.revised({"style": share}).mark for share in (0.25, 1)]
    assert marks == pytest.approx([proposed.total + 1, proposed.total + 4], abs=0.13)


def test_a_grade_with_no_level_calibrates_only_if_it_is_older_than_the_criterion(opened):
    opened().confirm(opened().answers.index[0], 5)
    opened(IDEAS.replace(by_hand=[STYLE])).add_answers(
        Pasted(f"id\ttext\tgrade\nc\t{HALF}\t3"), same_students=False
    )
    assert opened().adopt_file_grades() == 1
    assert opened().graded == [(FULL, 5)]
