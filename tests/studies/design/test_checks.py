import numpy as np
import pandas as pd
import pytest

from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import Scorer
from rubricspace.spaces import Space, Table, resolve_space
from rubricspace.studies.design import edits, effect_of, golden_coverage, overlap, weak_descriptors


def faults(rubric, descriptors, space="default"):
    changed = edits.change_axis(rubric, rubric.axes[0], descriptors=descriptors)
    return {weak.descriptor: weak for weak in weak_descriptors(changed, resolve_space(changed, space))}


def test_misspelled_unknown_and_common_descriptors_are_named(example):
    found = faults(example, "Earth, geolgists, xqzvy, of the, people, millions of years, 1859, sediment")
    assert set(found) == {"geolgists", "xqzvy", "of the", "people"}
    assert found["geolgists"].respelled.lower() == "geologists"
    assert "dictionary" in found["xqzvy"].reason
    assert "common" in found["of the"].reason and "common" in found["people"].reason


def test_a_decimal_or_negative_number_is_no_misspelling(example):
    assert not faults(example.replace(question="Why is 13.85 too much?"), "Earth, 4.54, -273, 13.8")


def test_a_real_word_can_be_unknown_to_a_pure_lsa_space(example):
    found = faults(example, "Earth, trombone, Earth trombone", "lsa")
    assert "earns nothing" in found["trombone"].reason
    assert "partly" in found["Earth trombone"].reason


def test_a_word_in_most_sentences_points_to_no_idea():
    parts = ["spines", "roots", "flowers", "wax", "stems", "seeds"]
    source = " ".join(f"The cactus has {part}." for part in parts)
    assert set(faults(Rubric(source=source, axes=[Axis(name="A")]), "cactus, spines")) == {"cactus"}


@pytest.fixture
def toy():
    vectors = {
        "cat": [1, 0, 0],
        "kitten": [3, 0, 0],
        "dog": [0, 1, 0],
        "lion": [1, 0, 0.1],
        "fish": [0, 0, 1],
    }
    table = Table(list(vectors), np.array(list(vectors.values()), float), np.ones(len(vectors)), "word")
    return Space("toy", "en", (table,))


def pets(first, second):
    return Rubric(axes=[Axis(name="A", descriptors=first), Axis(name="B", descriptors=second)])


def test_fidelity_is_the_sine_of_the_angle_and_the_advised_move_restores_it(toy):
    rubric = pets("cat", "dog, kitten")
    found = overlap(rubric.axes, toy)
    assert found.cosines.loc["A", "B"] == pytest.approx(3 / 10**0.5)
    assert found.fidelity.tolist() == pytest.approx([1, 1 / 10**0.5])
    mended = edits.follow(rubric, *found.advice)
    assert [axis.descriptors for axis in mended.axes] == [("cat", "kitten"), ("dog",)]
    assert overlap(mended.axes, toy).advice == []


def test_a_shared_descriptor_stays_where_it_fits(toy):
    rubric = pets("dog, fish, Cat", "cat, kitten")
    mended = edits.follow(rubric, *overlap(rubric.axes, toy).advice)
    assert [axis.descriptors for axis in mended.axes] == [("dog", "fish"), ("cat", "kitten")]


def test_axes_that_no_move_can_part_are_merged_with_their_points(toy):
    rubric = pets("cat, kitten", "lion")
    (merged,) = edits.follow(rubric, *overlap(rubric.axes, toy).advice).axes
    assert (merged.descriptors, merged.points) == (("cat", "kitten", "lion"), 2)


def test_more_axes_than_dimensions_leave_the_last_no_fidelity(toy):
    axes = [Axis(name=word, descriptors=word) for word in ("cat", "dog", "fish", "lion")]
    assert overlap(axes, toy).fidelity.tolist() == pytest.approx([1, 1, 1, 0], abs=1e-6)


def test_a_golden_summary_misses_the_axis_that_it_leaves_out(example):
    without = " ".join(part for part in example.golden[0].split(". ") if "Lamarck" not in part)
    shares = golden_coverage(example.replace(golden=(example.golden[0], without)))
    assert shares.loc[1, "Lamarck's idea"] > 2 / 3 > 1 / 3 > shares.loc[2, "Lamarck's idea"]


def test_a_golden_summary_earns_nothing_from_an_example_cut_from_it():
    said = "Parliament debates taxes every spring."
    axes = [Axis(name="Lava", descriptors="lava, magma, volcano", examples=said)]
    assert golden_coverage(Rubric(golden=said, axes=axes)).loc[1, "Lava"] < 1 / 3


def test_a_golden_summary_is_not_taken_for_a_list_of_its_own_descriptors():
    said = "Magma rises through cracks in the crust, erupts from the vent as lava, and cools into basalt."
    axes = [
        Axis(name="Rising", descriptors="magma, rises, cracks, crust"),
        Axis(name="Eruption", descriptors="erupts, vent, lava, cools, basalt"),
    ]
    assert "word-list" in Scorer(Rubric(axes=axes), "coverage").explain(said).discounted
    assert golden_coverage(Rubric(golden=said, axes=axes)).loc[1].min() > 2 / 3


def test_an_effect_counts_moves_and_skips_missing_grades_and_scores():
    before, after = pd.Series([1, 2, 3, 4, 5, np.nan]), pd.Series([1.01, 4, 2, 4, 6.5, np.nan])
    effect = effect_of(before, after, pd.Series([1, 4, 2, 5, np.nan, 3]))
    assert (effect.rose, effect.fell, effect.moves.index.tolist()) == (2, 1, [1, 4, 2])
    expected = [np.corrcoef(scores[:4], [1, 4, 2, 5])[0, 1] for scores in (before, after)]
    assert [agreement.value for agreement in effect.agreements] == pytest.approx(expected)
