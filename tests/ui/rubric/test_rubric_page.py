import pytest

from rubricspace.bundled import ROOT
from rubricspace.rubric import Axis, Rubric
from rubricspace.studies.design.edits import change_axis

TREES = ROOT / "sample_data" / "strangler_trees" / "rubric.toml"


@pytest.fixture
def saved(workspace):
    return lambda assignment: workspace.open(assignment.id).rubric


@pytest.fixture
def visit(open_page):
    """Open the page. `visit(a, tab="Settings")` also keeps tabs and expanders open, as a browser would."""

    def start(assignment, **opened):
        app = open_page("rubric", assignment)

        def do(widget=None):
            for name, value in opened.items():
                app.session_state[f"rubric.{assignment.id}.{name}"] = value
            (widget or app).run()
            assert not app.exception

        do()
        return app, do

    return start


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def describe(assignment, descriptors):
    assignment.save_rubric(change_axis(assignment.rubric, assignment.rubric.axes[0], descriptors=descriptors))


def said(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption, *app.info, *app.error])


def test_with_no_assignment_the_page_says_where_to_start(workspace, darwin, open_page):
    workspace.delete(darwin.id)
    app = open_page("rubric")
    assert app.title[0].value == "Rubric"
    assert "no assignment yet" in said(app)


def test_suggesting_from_nothing_says_what_to_add(workspace, visit):
    app, do = visit(workspace.create("Mine"))
    do(labelled(app.button, "Suggest axes").click())
    assert "Add the source" in app.error[0].value


def test_an_edit_shows_how_scores_and_agreement_moved(darwin, visit, workspace):
    app, do = visit(darwin, moves=True)
    describe(darwin, "volcano, mud")
    do()
    before, after = (a.base_scores["score"] for a in (darwin, workspace.open(darwin.id)))
    grades = darwin.file_grades["grade"]
    mean, agreement = app.metric
    assert float(mean.delta) == pytest.approx(after.mean() - before.mean(), abs=0.006)
    assert float(agreement.value) == pytest.approx(after.corr(grades), abs=0.006)
    assert "Changed the descriptors of “Age of the Earth”" in said(app)
    assert len(app.dataframe[0].value)


def test_suggestions_and_corrections_take_one_click(darwin, visit, saved):
    describe(darwin, "Earth, geolgists, the")
    app, do = visit(darwin)
    do(labelled(app.button, "Correct it").click())
    do(labelled(app.button, "Remove it").click())
    do(app.pills[0].set_value("rocks"))
    assert [word.lower() for word in saved(darwin).axes[0].descriptors] == ["earth", "geologists", "rocks"]


def test_advice_on_an_overlap_can_be_followed(darwin, visit, saved):
    describe(darwin, [*darwin.rubric.axes[0].descriptors, "giraffe"])
    app, do = visit(darwin)
    do(labelled(app.button, "Keep it only there").click())
    assert saved(darwin) == darwin.rubric


def test_a_deleted_axis_comes_back_as_an_uncovered_idea(darwin, visit, saved):
    app, do = visit(darwin)
    do([button for button in app.button if button.label == "Delete"][1].click())
    do(labelled(app.button, "Add as an axis").click())
    assert len(saved(darwin).axes) == 5
    assert "Lamarck" in saved(darwin).axes[-1].name


@pytest.mark.parametrize("method", ["coverage", "inbuilt", "golden"])
def test_a_tried_answer_gets_the_scorers_score(darwin, workspace, visit, method):
    darwin.save_rubric(darwin.rubric.replace(method=method))
    text = "Lamarck thought that giraffes pass on their stretched necks."
    app, do = visit(darwin, side="Try an answer")
    do(labelled(app.text_area, "An answer to try").input(text))
    score = workspace.open(darwin.id).scorer.score([text])["score"][0]
    shown = float(labelled(app.metric, "Score from the rubric alone").value.split()[0])
    assert shown == pytest.approx(score, abs=0.25 if method == "coverage" else 0.005)


ODD = {
    "one long sentence": Rubric(source="lava flows " * 10_000, axes=[Axis(name="A", descriptors="lava")]),
    "other scripts": Rubric(
        source="光合作用 שלום 🙂", axes=[Axis(name="🙂", descriptors="שלום, 光合作用, 🙂")]
    ),
    "only a golden summary": Rubric(golden="Bees make honey."),
    "only examples": Rubric(axes=[Axis(name=n, examples=f"{n} make honey.") for n in ("Bees", "Wasps")]),
    "only by hand": Rubric(by_hand=[Axis(name="Style")]),
    "a missing space": Rubric(space="gone", axes=[Axis(name="A", descriptors="lava")]),
    "holistic with no grades": Rubric(method="holistic", axes=[Axis(name="A", descriptors="lava")]),
    "golden with useless axes": Rubric(
        method="golden", golden="Bees make honey.", axes=[Axis(name=n, descriptors=n) for n in ("the", "of")]
    ),
}


@pytest.mark.parametrize("name", ODD)
def test_odd_rubrics_draw_on_every_tab(darwin, visit, name):
    darwin.save_rubric(ODD[name].replace(method=ODD[name].method.replace("meaning", "coverage")))
    for tab in ("Texts", "Axes", "Settings", "Import and export", "Versions"):
        app, _ = visit(darwin, tab=tab)
        assert app.title[0].value == "Rubric"
        assert labelled(app.button, "Undo")


def test_a_rubric_file_replaces_the_rubric_and_going_back_restores_it(darwin, visit, saved):
    app, do = visit(darwin, tab="Import and export")
    for name, content, why in [
        ("broken.toml", b'title = "no end', "not valid TOML"),
        ("empty.toml", b"\n", "is empty"),
    ]:
        do(app.file_uploader[0].upload(name, content))
        assert why in app.error[0].value
    do(app.file_uploader[0].upload("trees.toml", TREES.read_bytes()))
    assert saved(darwin) == darwin.rubric
    do(labelled(app.button, "Use this rubric").click())
    assert saved(darwin) == Rubric.load(TREES)
    app, do = visit(darwin, tab="Versions")
    do(labelled(app.button, "Go back to this").click())
    assert saved(darwin) == darwin.rubric


def test_a_pasted_list_is_shown_first_and_replaces_only_the_criteria(darwin, visit, saved):
    app, do = visit(darwin, tab="Import and export")
    do(
        labelled(app.text_area, "Or paste it").input(
            "Age of the Earth: rocks took long to form (2 points)\nStyle (1,5 points)"
        )
    )
    assert "1 idea, 1 marked by hand, 3.5 points" in said(app)
    assert saved(darwin) == darwin.rubric
    do(labelled(app.button, "Use this rubric").click())
    now = saved(darwin)
    assert (now.source, now.axes[0].id, now.points) == (darwin.rubric.source, darwin.rubric.axes[0].id, 3.5)


def test_a_good_source_is_read_after_an_unreadable_one(workspace, visit, saved):
    assignment = workspace.create("Mine", Rubric(method="coverage"))
    app, do = visit(assignment)
    do(app.file_uploader[0].upload("scan.html", b'<p><img src="page.png"></p>'))
    assert app.error[0].value.endswith("Use a copy that has typed text.")
    do(app.file_uploader[0].upload("source.txt", b"Bees make honey."))
    assert (saved(assignment).source, list(app.error)) == ("Bees make honey.", [])


def test_suggesting_asks_first_about_axes_that_this_tab_never_showed(workspace, visit, saved):
    assignment = workspace.create("Mine", Rubric(method="coverage", source=Rubric.load(TREES).source))
    app, do = visit(assignment, tab="Texts")
    assignment.save_rubric(
        mine := assignment.rubric.replace(axes=[Axis(name="From A", descriptors="higuera")])
    )
    do(labelled(app.button, "Suggest axes").click())
    assert "From A" in said(app)
    assert saved(assignment) == mine


def test_criteria_move_both_ways_and_any_two_outlasts_a_shortage(darwin, visit, saved):
    darwin.save_rubric(darwin.rubric.replace(axes=darwin.rubric.axes[:3], best_of=2))
    first, second, third = darwin.rubric.axes[:3]
    app, do = visit(darwin)
    do(labelled(app.button, "Down").click())
    do([button for button in app.button if button.label == "Up"][2].click())
    assert saved(darwin).axes == (second, third, first)
    do(labelled(app.button, "By hand").click())
    do(labelled(app.button, "Add an axis").click())
    now = saved(darwin)
    assert (now.best_of, len(now.axes), now.by_hand[0].id) == (2, 3, second.id)
