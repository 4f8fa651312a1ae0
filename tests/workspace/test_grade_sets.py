import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.reports.studies.validation import report
from rubricspace.studies.experiments import Experiment, ExperimentPlan
from rubricspace.studies.grades import ColumnRoles, Role
from rubricspace.workspace import Roles, StaleEdit, Workspace, export_assignment, import_assignment
from rubricspace.workspace.studies import grade_edits as edits
from rubricspace.workspace.studies.experiments import changes_since, experiment_of, run_experiment
from rubricspace.workspace.studies.grade_edits import NEW, Adoption, NewFile
from rubricspace.workspace.studies.grades import MARKS, SECOND, UPLOAD, grades_of
from rubricspace.workspace.studies.validation import calibrate_on, read_with_meaning, validation_of
from rubricspace.workspace.uploads.removal import Removal

FORMATS = Path(__file__).with_name("formats")
AXES = [{"name": "Light energy", "descriptors": "light, sun"}, {"name": "Sugar", "descriptors": "sugar"}]
TEXTS = [
    "Plants eat soil",
    "Plants need the sun",
    "Plants make sugar",
    "Plants use sun and light to make sugar",
]
IDS = [f"S{n}" for n in range(12)]
LIGHT, SUGAR = np.array([0, 1, 0, 1] * 3), np.array([0, 0, 1, 1] * 3)
TOTAL = 2 * (LIGHT + SUGAR)


class Class:
    """Twelve answers, opened afresh at each use, as a page does."""

    def __init__(self, workspace, roles=None, **columns):
        self.workspace = workspace
        self.id = workspace.create("Plants", rs.Rubric.from_dict({"method": "coverage", "axes": AXES})).id
        self.upload(roles, **columns)

    def upload(self, roles=None, **columns):
        texts = [f"{text} in {place}." for place in ("spring", "fields", "pots") for text in TEXTS]
        table = pd.DataFrame({"id": IDS, "text": texts, "problem": "", **columns})
        self.now.add_answers(
            table, roles or Roles(grade="grade" if "grade" in table else None), same_students=True
        )

    @property
    def now(self):
        return self.workspace.open(self.id)

    @property
    def grades(self):
        return grades_of(self.now)

    @property
    def sample(self):
        return self.grades.sample(self.grades.chosen)

    @property
    def study(self):
        return validation_of(self.now, self.grades.chosen)

    def add(self, name, target=None, **columns):
        """With everything as it is suggested."""
        file = NewFile.read(name, pd.DataFrame({"id": IDS, **columns}).to_csv(index=False).encode())
        target = file.likely_set(self.grades) if target is None else target
        return file.add(self.now, target, file.suggested(self.grades, target).roles)

    def rename_axis(self, name):
        first, second = self.now.rubric.axes
        self.now.save_rubric(self.now.rubric.replace(axes=[first.model_copy(update={"name": name}), second]))


@pytest.fixture
def plants(workspace):
    return Class(workspace, grade=TOTAL)


@pytest.mark.parametrize(
    ("title", "raters"),
    [("grade", ["ana", "ben"]), ("rater1", ["rater1", "rater1 (ben)"]), ("Nota", ["ana", "ben"])],
)
def test_a_second_file_adds_a_rater_and_replaces_nothing(plants, title, raters):
    plants.add("ana.csv", **{title: TOTAL})
    plants.add("ben.csv", **{title: 4 - TOTAL // 2})
    assert plants.sample.ratings.total.to_dict("list") == dict(
        zip(raters, [TOTAL.tolist(), (4 - TOTAL // 2).tolist()], strict=True)
    )
    assert plants.study.provenance.grades == "ana.csv and ben.csv"
    assert plants.grades.sample(UPLOAD).grades.tolist() == TOTAL.tolist()


def test_files_add_axes_until_they_add_up(workspace):
    plants = Class(workspace)
    key = plants.add("light.csv", **{"Light energy": LIGHT})
    assert 'no grades for "Sugar"' in plants.grades.problem(key)
    assert plants.add("sugar.csv", Sugar=SUGAR) == key
    assert plants.sample.grades.tolist() == (LIGHT + SUGAR).tolist()


def test_a_file_can_join_the_uploaded_grades_which_stay_a_set_too(plants):
    plants.add("ben.csv", UPLOAD, grade=TOTAL.clip(1))
    assert list(plants.sample.ratings.total) == ["grade", "ben"]
    assert list(plants.grades.sample(UPLOAD).ratings.total) == ["grade"]
    edits.choose(plants.now, UPLOAD)
    plants.add("light.csv", **{"Light energy": LIGHT})
    assert plants.sample.grades.tolist() == TOTAL.tolist() and list(plants.sample.ratings.axes) == [
        "Light energy"
    ]


def test_a_file_that_would_cancel_or_repeat_grades_is_refused(plants):
    key = plants.add("long.csv", rater="Ana", grade=TOTAL)
    with pytest.raises(rs.InputError, match='"Ana" already has other grades'):
        plants.add("later.csv", rater="Ana", grade=4 - TOTAL)
    with pytest.raises(rs.InputError, match="already"):
        plants.add("long.csv", rater="Ana", grade=TOTAL)
    with pytest.raises(rs.InputError, match="No id of the grades"):
        plants.add("other.csv", id=[f"X{n}" for n in range(12)], grade=TOTAL)
    assert [file.name for file in plants.grades.sets[key].files] == ["long.csv"]


def test_a_repeated_click_adds_once_and_a_removed_set_takes_no_file(plants):
    shown, file = plants.now, NewFile.read("ana.csv", b"id,grade\nS0,1\nS1,2\n")
    roles = file.suggested(plants.grades, NEW).roles
    key = file.add(shown, NEW, roles)
    assert file.add(shown, NEW, roles) == key and len(plants.grades.sets[key].files) == 1
    shown = plants.now
    assert key in grades_of(shown).sets
    edits.remove_file(plants.now, key, file.id)
    with pytest.raises(StaleEdit):
        NewFile.read("ben.csv", b"id,grade\nS0,1\n").add(shown, key, roles)
    assert list(plants.grades.sets) == [UPLOAD]


def test_the_choice_name_and_range_are_saved_copied_and_exported(plants, workspace):
    key = plants.add("ana.csv", grade=TOTAL)
    edits.rename(plants.now, key, "First round")
    edits.set_range(plants.now, key, (0, 5))
    edits.choose(plants.now, UPLOAD)
    imported, _ = import_assignment(workspace, export_assignment(workspace, plants.id).content)
    for assignment in Workspace(workspace.path).open(plants.id), workspace.duplicate(plants.id), imported:
        grades = grades_of(assignment)
        assert (grades.chosen, grades.name(key), grades.sample(key).ratings.range) == (
            UPLOAD,
            "First round",
            (0, 5),
        )
    assert not workspace.reuse(plants.id).grade_sets.all()


def test_a_range_belongs_to_its_set(plants):
    percent = plants.add("percent.csv", grade=25 * TOTAL)
    edits.set_range(plants.now, percent, (0, 100))
    kappa = plants.study.verdict.checks[1].estimate.value
    assert plants.add("small.csv", grade=TOTAL) != percent
    assert plants.study.verdict.checks[1].estimate.value == pytest.approx(kappa) and kappa > 0.7
    with pytest.raises(rs.InputError, match="outside the set's range"):
        plants.add("large.csv", percent, grade=50 * TOTAL)


def test_a_range_lapses_when_an_upload_brings_another_scale(workspace):
    plants = Class(workspace, grade=25 * TOTAL)
    edits.set_range(plants.now, UPLOAD, (0, 100))
    plants.upload(grade=TOTAL)
    assert plants.sample.ratings.range is None and "stated for other grades" in " ".join(plants.study.notes)


@pytest.mark.parametrize(
    ("columns", "raters", "axes", "groups"),
    [
        ({"Ana": TOTAL, "Ben": TOTAL}, ["Ana", "Ben"], [], []),
        ({"grade": TOTAL, "Ligt": LIGHT, "words": range(80, 92)}, ["file"], ["Light energy"], []),
        ({"Ana": TOTAL, "Ben": TOTAL, "Sugar": SUGAR}, ["Ana", "Ben"], ["Sugar"], []),
        ({"rater": ["Zoë"] * 10 + ["ZOE", "Zoë."], "grade": TOTAL}, ["Zoë"], [], []),
        ({"grade": TOTAL, "Ben": TOTAL}, ["file", "Ben"], [], []),
        ({"grade": TOTAL, "gender": ["f", "m"] * 6, "Year": [1, 2, 2] * 4}, ["file"], [], ["gender", "Year"]),
        ({"grade": TOTAL, "light": LIGHT, "axis:Suger": SUGAR}, ["file"], ["Light energy", "Sugar"], []),
        ({"Ana: Ligth energy": LIGHT, "Ana: sugars": SUGAR}, ["ana"], ["Light energy", "Sugar"], []),
    ],
)
def test_the_picker_suggests_what_each_column_is(workspace, columns, raters, axes, groups):
    plants = Class(workspace)
    plants.add("file.csv", **columns)
    ratings = plants.sample.ratings
    assert [name.lower() for name in ratings.total] == [name.lower() for name in raters]
    assert (sorted(ratings.axes), plants.study.group_choices) == (axes, groups)


def test_columns_can_be_corrected_and_what_is_passed_over_is_named(plants):
    key = plants.add("file.csv", Ana=TOTAL, pages=TOTAL)
    (file,) = plants.grades.sets[key].files
    edits.set_roles(plants.now, key, file.id, ColumnRoles(columns=file.roles.columns | {"pages": Role()}))
    assert list(plants.sample.ratings.total) == ["Ana"]
    assert 'Not taken as grades: "pages"' in report(plants.study).replace("&#34;", '"')


def test_the_uploads_columns_can_be_made_raters(workspace):
    plants = Class(workspace, Ana=TOTAL, Ben=TOTAL + 1)
    assert "choose the column" in plants.grades.problem(UPLOAD)
    roles = ColumnRoles(columns={name: Role(kind="grade", rater=name) for name in ("Ana", "Ben")})
    edits.set_upload_roles(plants.now, roles)
    assert plants.sample.grades.tolist() == (TOTAL + 0.5).tolist() and plants.study.group_choices == []


def test_raters_confirmed_at_the_upload_are_used_whatever_their_titles(workspace):
    plants = Class(workspace, Roles(raters=("Ana", "Luis")), Ana=TOTAL, Luis=TOTAL + 1)
    assert plants.sample.ratings.total.mean().to_dict() == {"Ana": 2, "Luis": 3}


@pytest.mark.parametrize("title", ["axis:Light energy", "Light energy", "axis_1"])
def test_a_renamed_axis_keeps_its_grades_and_they_are_no_group(workspace, title):
    plants = Class(workspace, grade=TOTAL, section=["a", "b"] * 6, **{title: LIGHT})
    wide = plants.add("wide.csv", NEW, grade=TOTAL, **{title: LIGHT})
    rows = {"id": IDS * 2, "axis": ["Light energy"] * 12 + ["total"] * 12, "grade": [*LIGHT, *TOTAL]}
    long = plants.add("long.csv", NEW, **rows)
    plants.rename_axis("Photons")
    for key in UPLOAD, wide, long:
        study = validation_of(plants.now, key)
        assert study.sample.ratings.axes["Photons"].iloc[:, 0].tolist() == LIGHT.tolist()
        assert study.group_choices == ["section"] and "Groups by section" in report(study)


def test_no_answer_is_kept_with_a_file_of_grades(plants):
    key = plants.add("file.csv", text=TEXTS * 3, comment="Good", grade=TOTAL)
    assert list(plants.grades.sets[key].files[0].cells) == ["id", "grade"]


def test_removing_an_upload_erases_its_students_from_the_added_grades(plants, workspace):
    late = pd.DataFrame({"id": ["Late-0071", "S0"], "text": ["Sun makes sugar.", "Soil."], "problem": ""})
    plants.now.add_answers(late, Roles(), same_students=True)
    both = plants.add("ana.csv", NEW, id=[*IDS, "late-0071", "Stranger"], grade=[*TOTAL, 3, 1])
    plants.add("late.csv", NEW, id=["Late-0071", "Absent-0072"], grade=[2, 1])
    removal = Removal(plants.now, 2)
    assert removal.grade_rows == 3
    removal.carry_out()
    removal.carry_out()
    assert list(plants.grades.sets) == [both, UPLOAD]
    assert plants.grades.sets[both].files[0].ids == [*IDS, "Stranger"]
    assert plants.grades.sample(both).grades.tolist() == TOTAL.tolist()
    stored = workspace.path.read_bytes().lower()
    assert b"late-0071" not in stored and b"absent-0072" not in stored
    Removal(plants.now, 1).carry_out()
    assert not plants.now.grade_sets.all()


@pytest.mark.parametrize(
    "titles",
    [
        ("Light energy (0-1)", "Sugar (0-3)"),
        ("Light energy /1", "Sugar [max 3]"),
        ("Light enrgy (1 pt)", "sugar_score"),
        ("Ana: Light energy (0 to 1)", "Sugar, 3 points (Ana)"),
    ],
)
def test_a_scale_in_an_axiss_title_is_no_raters_name(workspace, titles):
    plants = Class(workspace)
    plants.add("axes.csv", **dict(zip(titles, (LIGHT, 3 * SUGAR), strict=True)))
    assert plants.sample.grades.tolist() == (LIGHT + 3 * SUGAR).tolist()


def test_a_validations_checksum_tells_apart_grades_with_one_mean(plants):
    def checksum(name, **columns):
        plants.add(name, NEW, **columns)
        return plants.study.provenance.grades_checksum

    alone = checksum("one.csv", grade=TOTAL + 1)
    agreeing = checksum("two.csv", Ana=TOTAL + 1, Ben=TOTAL + 1)
    differing = checksum("far.csv", Ana=TOTAL, Ben=TOTAL + 2)
    assert checksum("swapped.csv", Eva=TOTAL + 2, Jon=TOTAL) == differing
    edits.set_range(plants.now, plants.grades.chosen, (0, 10))
    ranged = plants.study.provenance.grades_checksum
    found = {alone, agreeing, differing, ranged, checksum("axes.csv", grade=TOTAL + 1, Sugar=SUGAR)}
    assert len(found) == 5 and all(each.startswith(alone) for each in found)


def test_removing_an_upload_erases_the_runs_with_its_texts(plants):
    def run():
        plan = ExperimentPlan.of(space="default")
        return run_experiment(plants.now, UPLOAD, plan, "Run", lambda *_: None)

    earlier, late = run(), pd.DataFrame({"id": ["Late"], "text": "Sun.", "problem": "", "grade": 2})
    plants.now.add_answers(late, Roles(grade="grade"))
    run()
    for upload, left in (2, [earlier]), (1, []):
        removal = Removal(plants.now, upload)
        assert removal.runs == 1
        removal.carry_out()
        assert [each.number for each in plants.now.runs.list()] == left


def test_any_set_can_calibrate_and_become_marks(plants):
    key = plants.add("ana.csv", grade=50 + 10 * TOTAL)
    edits.set_range(plants.now, key, (0, 100))
    assert plants.study.verdict.checks[2].estimate.value < -0.15
    calibrate_on(plants.now, key)
    study = plants.study
    assert study.answers["score"].tolist() == pytest.approx(study.scorer.calibration.left_out)
    assert study.provenance.method == "Coverage, calibrated on 12 grades from ana.csv"
    assert plants.now.marks.table.empty
    edits.set_range(plants.now, UPLOAD, (0, 4))
    on_other_scale = validation_of(plants.now, UPLOAD).answers["score"]
    assert on_other_scale.tolist() == pytest.approx(study.answers["score"] / 25)

    first = plants.now.answers.index[0]
    plants.now.confirm(first, 2)
    assert Adoption(plants.now, key).carry_out() == 11
    assert plants.grades.sample(MARKS).grades.tolist() == [2, *[1.5, 1.5, 2, 1] * 2, 1.5, 1.5, 2]
    assert plants.now.scorer.calibration


def test_second_marks_are_one_more_set(plants):
    keys = plants.now.answers.index
    for key, grade in zip(keys[:6], TOTAL / 2, strict=False):
        plants.now.confirm(key, grade, by="Ana")
    assert SECOND not in plants.grades.sets
    plants.now.second_mark(keys[1], 0, by="Ben")
    ratings = plants.grades.sample(SECOND).ratings
    assert ratings.total.iloc[1].to_dict() == {"Ana": 1, "Ben": 0} and ratings.range == (0, 2)
    assert len(validation_of(plants.now, SECOND).raters)


def test_axis_grades_that_became_marks_do_not_flatter_the_axes(workspace):
    plants = Class(workspace, grade=LIGHT + SUGAR, **{"axis:Sugar": 1 - SUGAR})
    before = plants.study.axes
    plants.now.adopt_file_grades()
    pd.testing.assert_frame_equal(validation_of(plants.now, UPLOAD).axes, before)


def run(assignment, key, **settings):
    plan = ExperimentPlan.of(**settings)
    number = run_experiment(assignment, key, plan, "Run", lambda *_: None)
    return number, experiment_of(assignment, assignment.runs.list()[0])


def test_a_run_says_what_has_changed_and_keeps_its_number(plants):
    number, saved = run(plants.now, UPLOAD, space="default")
    assert (number, saved.provenance.rubric_version) == (1, 1)
    assert changes_since(plants.now, UPLOAD, saved) == []
    other = plants.add("ana.csv", grade=4 - TOTAL)
    plants.rename_axis("Photons")
    grades, rubric = changes_since(plants.now, other, saved)
    assert "Uploaded with the answers" in grades and "rubric has changed" in rubric
    plants.now.runs.delete(1)
    assert run(plants.now, other, space="default")[0] == 2


def test_ones_own_design_falls_back_as_the_papers_does(plants):
    plants.now.save_rubric(
        plants.now.rubric.replace(source="The sun gives light. Leaves make sugar. Roots drink.")
    )
    _, saved = run(plants.now, UPLOAD, space=["lsa"], descriptors="1-2")
    assert saved.plan.space == ("default",) and "too little text" in saved.caveat


def test_meaning_is_read_once_for_the_grid_and_for_validate(bees, gate, monkeypatch):
    from rubricspace.models import runtime

    bees().save_rubric(bees().rubric.replace(method="coverage"))
    file = NewFile.read("g.csv", b"id,grade\nboth,2\none,1\nnone,0\ndenial,0\nblank,0\nother,1\nlast,2\n")
    key = file.add(bees(), NEW, file.suggested(grades_of(bees()), NEW).roles)
    assert "Meaning" not in set(validation_of(bees(), key).methods["method"])
    read_with_meaning(bees(), key, lambda *_: None)
    study = validation_of(bees(), key)
    r = study.methods.query("statistic == 'r'").set_index("method")["value"]
    assert "DeBERTa" in study.provenance.model and r["Meaning"] > r["Coverage"]

    settings = {"methods": "meaning", "descriptors": "1-2", "weighting": "none,divide", "space": "default"}
    for _ in range(2):
        monkeypatch.setattr(runtime, "_REMEMBERED", {})  # as after a restart
        cells = run(bees(), key, **settings)[1].cells.query("method == 'meaning'")
    assert cells["descriptors"].tolist() == [1, 1, 2, 2] and cells["value"].iloc[2] == pytest.approx(
        r["Meaning"]
    )
    assert len(gate.asked) == len(set(gate.asked))


def test_grades_ranges_and_runs_of_format_1_open_whole(tmp_path):
    workspace = Workspace(shutil.copy(FORMATS / "1-grades.sqlite", tmp_path))
    old = workspace.find("Plants")
    grades = grades_of(old)
    sample = grades.sample(grades.chosen)
    assert (sample.ratings.name, sample.ratings.range) == ("raters.csv", (0, 120))
    assert sample.grades.tolist() == [95, 45, 5, 45, 80, 0, 95, 15]
    assert sample.ratings.axes["Light"].iloc[:, 0].tolist() == [1, 1, 0, 0, 1, 0, 1, 0]
    assert grades.sample(UPLOAD).ratings.range == (0, 5)
    for saved in experiment_of(old, old.runs.list()[0]), Experiment.load(FORMATS / "1-run.json"):
        assert saved.cells["value"].round(3).tolist() == [0.906, 0.97, 0.97, 0.896, 0.984, 0.732]
        assert (saved.provenance.grades, saved.provenance.space[:7]) == ("not recorded", "default")
        assert saved.rerun().cells["value"].round(3).tolist()[:3] == [0.906, 0.97, 0.896]
        assert changes_since(old, grades.chosen, saved) == []
    old.runs.delete(2)
    assert run(old, UPLOAD)[0] == 3
