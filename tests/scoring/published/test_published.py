import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rubricspace as rs
from rubricspace.scoring.published import basis
from rubricspace.spaces import Table

# Worked by hand. The concepts are (1, 1, 0, 0) and (0, 1, 0, 0), so Gram-Schmidt gives (1, 1, 0, 0) / √2 and
# (-1, 1, 0, 0) / √2, completed by e3 and e4. Each word has weight 1 / log 2, so that one use counts 1.
VECTORS = {"sun": [1, 0, 0, 0], "rain": [0, 1, 0, 0], "storm": [1, 3, 2, -4], "fog": [0, 0, 1, 0]}
SPACE = rs.Space(
    "toy",
    "en",
    (Table(list(VECTORS), np.array(list(VECTORS.values()), float), np.full(4, 1 / np.log(2)), "word"),),
)
RUBRIC = rs.Rubric(
    axes=[rs.Axis(name="A", descriptors=["sun", "rain"]), rs.Axis(name="B", descriptors=["rain"])],
    golden=["sun", "rain fog"],
)
ROOT2 = 2**0.5


@pytest.mark.parametrize(
    ("weighting", "factor"),
    [("none", 1), ("divide", 1 / 3), ("multiply", (3 / ROOT2) / 3)],  # offT = (2 + 4) / 2, inT = 3 / √2
)
def test_inbuilt_rubric_by_hand(weighting, factor):
    row = rs.Scorer(RUBRIC, "inbuilt", weighting, space=SPACE).score(["storm"]).iloc[0]
    assert [row["axis:A"], row["axis:B"], row["score"]] == pytest.approx(np.array([4, 2, 6]) / ROOT2 * factor)


def test_few_descriptors_are_the_first():
    assert rs.Scorer(RUBRIC, "inbuilt", descriptors=1, space=SPACE).score(["storm"])["score"][
        0
    ] == pytest.approx(4)


def test_a_bare_descriptor_list_has_a_finite_weighted_score():
    assert np.isfinite(
        rs.Scorer(RUBRIC, "inbuilt", "divide", space=SPACE).score(["sun rain", ""])["score"]
    ).all()


def test_golden_summary_by_hand():
    expected = (1 / 30**0.5 + 5 / 60**0.5) / 2
    assert rs.Scorer(RUBRIC, "golden", space=SPACE).score(["storm"])["score"][0] == pytest.approx(expected)


def test_holistic_by_hand():
    texts, grades = ["sun"] * 6 + ["sun rain"] * 4 + ["sun rain fog", "fog"], [4] * 6 + [1] * 4 + [9, 0]
    scorer = rs.Scorer(RUBRIC, "holistic", space=SPACE).calibrate(texts, grades)
    assert scorer.score(["sun", ""])["score"].tolist() == pytest.approx(
        [(24 + 4 / ROOT2) / (6 + 4 / ROOT2), 0]
    )
    assert [neighbour.position for neighbour in scorer.explain("sun").neighbours] == list(range(10))
    assert scorer.calibration.left_out[-1] == pytest.approx(9)


@given(st.integers(0, 999), st.integers(1, 5))
def test_the_change_of_basis_keeps_lengths_and_cosines(seed, count):
    concepts, texts = np.split(np.random.default_rng(seed).normal(size=(count + 4, 7)), [count])
    turned = texts @ basis.complete(concepts).T
    assert turned @ turned.T == pytest.approx(texts @ texts.T)
    assert basis.complete(concepts)[:count] == pytest.approx(basis.gram_schmidt(concepts))


@given(st.integers(0, 999), st.permutations(range(4)))
def test_symmetric_axes_are_orthonormal_in_any_order(seed, order):
    concepts = np.random.default_rng(seed).normal(size=(4, 7))
    axes = basis.symmetric(concepts)
    assert axes @ axes.T == pytest.approx(np.eye(4))
    assert basis.symmetric(concepts[order]) == pytest.approx(axes[order])


@pytest.mark.parametrize(
    ("descriptors", "message"), [(["snow"], '"C" has no usable word'), (["sun"], '"C" adds nothing')]
)
def test_an_axis_that_adds_no_dimension_is_refused(descriptors, message):
    rubric = RUBRIC.replace(axes=[*RUBRIC.axes, {"name": "C", "descriptors": descriptors}])
    with pytest.raises(rs.InputError, match=message):
        rs.Scorer(rubric, "inbuilt", space=SPACE)


def test_holistic_needs_grades():
    with pytest.raises(rs.InputError, match="graded answers"):
        rs.Scorer(RUBRIC, "holistic", space=SPACE).score(["sun"])
