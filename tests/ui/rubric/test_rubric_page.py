import pytest

from rubricspace.bundled import ROOT
from rubricspace.rubric import Axis, Rubric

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


def said(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption, *app.info, *app.error])


def test_a_pasted_source_and_one_click_give_a_rubric_in_its_language(workspace, open_page, saved):
    assignment = workspace.create("Mine")
    app = open_page("rubric", assignment)
    assert labelled(app.button, "Upload answers").disabled
    labelled(app.text_area, "Source").input(Rubric.load(TREES).source)
    labelled(app.button, "Suggest axes").click().run()
    rubric = saved(assignment).check()
    assert rubric.language == "es"
    assert labelled(app.text_input, "Axis 1").value == rubric.axes[0].name
    assert not labelled(app.button, "Upload answers").disabled


def test_with_no_assignment_the_page_says_where_to_start(workspace, darwin, open_page):
    workspace.delete(darwin.id)
    app = open_page("rubric")
    assert app.title[0].value == "Rubric"
    assert "no assignment yet" in said(app)


def test_suggesting_from_nothing_says_what_to_add(workspace, visit):
    app, do = visit(workspace.create("Mine"))
    do(labelled(app.button, "Suggest axes").click())
    assert "Add the source" in app.error[0].value


def test_a_rubric_can_be_written_by_hand(workspace, visit, saved):
    assignment = workspace.create("Mine")
    app, do = visit(assignment, tab="Axes")
    do(labelled(app.button, "Add an axis").click())
    assert "has no descriptors" in said(app)
    labelled(app.text_input, "Axis 1").input("Lava")
    labelled(app.number_input, "Points").set_value(2.5)
    do(labelled(app.text_area, "Descriptors").input("lava; molten rock\nmagma,"))
    (axis,) = saved(assignment).axes
    assert (axis.name, axis.points, axis.descriptors) == ("Lava", 2.5, ("lava", "molten rock", "magma"))


def test_a_bad_value_is_refused_and_the_saved_one_comes_back(darwin, visit, saved):
    app, do = visit(darwin)
    do(labelled(app.text_input, "Axis 1").input(" "))
    assert "has no name" in app.error[0].value
    assert labelled(app.text_input, "Axis 1").value == "Age of the Earth"
    assert saved(darwin) == darwin.rubric


def test_an_edit_shows_how_scores_and_agreement_moved(darwin, visit, workspace):
    app, do = visit(darwin, moves=True)
    do(labelled(app.text_area, "Descriptors").input("volcano, mud"))
    before, after = (a.base_scores["score"] for a in (darwin, workspace.open(darwin.id)))
    grades = darwin.file_grades["grade"]
    mean, agreement = app.metric
    assert float(mean.delta) == pytest.approx(after.mean() - before.mean(), abs=0.006)
    assert float(agreement.value) == pytest.approx(after.corr(grades), abs=0.006)
    assert "Changed the descriptors of “Age of the Earth”" in said(app)
    assert len(app.dataframe[0].value)


def test_undo_walks_back_through_several_edits(darwin, visit, saved):
    app, do = visit(darwin)
    for name in ("One", "Two"):
        do(labelled(app.text_input, "Axis 1").input(name))
    for name in ("One", "Age of the Earth"):
        do(labelled(app.button, "Undo").click())
        assert saved(darwin).axes[0].name == labelled(app.text_input, "Axis 1").value == name
    assert labelled(app.button, "Undo").disabled


def test_an_edit_from_a_stale_tab_is_refused(darwin, visit, saved):
    app, do = visit(darwin)
    darwin.save_rubric(darwin.rubric.replace(question="From the other tab"))
    do(labelled(app.text_input, "Axis 1").input("Late"))
    assert "another tab" in app.error[0].value
    assert saved(darwin) == darwin.rubric.replace(question="From the other tab")


def test_suggestions_and_corrections_take_one_click(darwin, visit, saved):
    app, do = visit(darwin)
    do(labelled(app.text_area, "Descriptors").input("Earth, geolgists, the"))
    do(labelled(app.button, "Correct it").click())
    do(labelled(app.button, "Remove it").click())
    do(app.pills[0].set_value("rocks"))
    assert [word.lower() for word in saved(darwin).axes[0].descriptors] == ["earth", "geologists", "rocks"]


def test_advice_on_an_overlap_can_be_followed(darwin, visit, saved):
    app, do = visit(darwin)
    box = labelled(app.text_area, "Descriptors")
    do(box.input(box.value + ", giraffe"))
    do(labelled(app.button, "Keep it only there").click())
    assert saved(darwin) == darwin.rubric


def test_a_deleted_axis_comes_back_as_an_uncovered_idea(darwin, visit, saved):
    app, do = visit(darwin)
    do([button for button in app.button if button.label == "Delete"][1].click())
    do(labelled(app.button, "Add as an axis").click())
    assert len(saved(darwin).axes) == 5
    assert "Lamarck" in saved(darwin).axes[-1].name


def test_golden_summaries_are_added_and_removed(darwin, visit, saved):
    app, do = visit(darwin, tab="Texts")
    do(labelled(app.text_area, "Add a golden summary").input("Species change."))
    do(labelled(app.text_area, "Golden summary 1").input(""))
    assert saved(darwin).golden == (*darwin.rubric.golden[1:], "Species change.")


def test_settings_are_saved_with_the_rubric(darwin, visit, saved):
    app, do = visit(darwin, tab="Settings")
    labelled(app.radio, "Method").set_value("inbuilt")
    labelled(app.radio, "Off-topic weighting").set_value("divide")
    labelled(app.radio, "Each answer is").set_value("short")
    labelled(app.selectbox, "Full points need").set_value(3)
    labelled(app.number_input, "Most words").set_value(0)
    do(labelled(app.selectbox, "Space").set_value("lsa"))
    changes = {"method": "inbuilt", "weighting": "divide", "kind": "short", "best_of": 3, "max_words": None}
    assert saved(darwin) == darwin.rubric.replace(space="lsa", **changes)


@pytest.mark.parametrize("method", ["coverage", "inbuilt", "golden"])
def test_a_tried_answer_gets_the_scorers_score(darwin, workspace, visit, method):
    darwin.save_rubric(darwin.rubric.replace(method=method))
    text = "Lamarck thought that giraffes pass on their stretched necks."
    app, do = visit(darwin, side="Try an answer")
    do(labelled(app.text_area, "An answer to try").input(text))
    score = workspace.open(darwin.id).scorer.score([text])["score"][0]
    shown = float(labelled(app.metric, "Score from the rubric alone").value.split()[0])
    assert shown == pytest.approx(score, abs=0.25 if method == "coverage" else 0.005)


def test_import_replaces_the_rubric_and_going_back_restores_it(darwin, visit, saved):
    app, do = visit(darwin, tab="Versions and file")
    do(app.file_uploader[0].upload("broken.toml", b'title = "no end'))
    assert "not valid TOML" in app.error[0].value
    do(app.file_uploader[0].upload("trees.toml", TREES.read_bytes()))
    assert saved(darwin) == Rubric.load(TREES)
    do(labelled(app.button, "Go back to this").click())
    assert saved(darwin) == darwin.rubric


def test_the_source_can_be_uploaded(workspace, visit, saved):
    assignment = workspace.create("Mine")
    app, do = visit(assignment)
    do(app.file_uploader[0].upload("source.txt", b"Bees make honey."))
    assert saved(assignment).source == labelled(app.text_area, "Source").value == "Bees make honey."


ODD = {
    "one long sentence": Rubric(source="lava flows " * 10_000, axes=[Axis(name="A", descriptors="lava")]),
    "other scripts": Rubric(
        source="光合作用 שלום 🙂", axes=[Axis(name="🙂", descriptors="שלום, 光合作用, 🙂")]
    ),
    "only a golden summary": Rubric(golden="Bees make honey."),
    "only examples": Rubric(axes=[Axis(name=n, examples=f"{n} make honey.") for n in ("Bees", "Wasps")]),
    "a missing space": Rubric(space="gone", axes=[Axis(name="A", descriptors="lava")]),
    "holistic with no grades": Rubric(method="holistic", axes=[Axis(name="A", descriptors="lava")]),
    "golden with useless axes": Rubric(
        method="golden", golden="Bees make honey.", axes=[Axis(name=n, descriptors=n) for n in ("the", "of")]
    ),
}


@pytest.mark.parametrize("name", ODD)
def test_odd_rubrics_draw_on_every_tab(darwin, visit, name):
    darwin.save_rubric(ODD[name].replace(method=ODD[name].method.replace("meaning", "coverage")))
    for tab in ("Texts", "Axes", "Settings", "Versions and file"):
        app, _ = visit(darwin, tab=tab)
        assert app.title[0].value == "Rubric"
        assert labelled(app.button, "Undo")


@pytest.mark.browser
def test_typing_survives_saves_and_a_refresh_and_markup_stays_text(darwin, serve, tab, settled, saved):
    from playwright.sync_api import expect

    name = "![x](http://example.invalid/x.png) <b>bold</b>"
    tab.goto(f"{serve().url}/rubric?assignment={darwin.id}")
    tab.get_by_label("Axis 1").fill(name)
    descriptors = tab.get_by_label("Descriptors", exact=True).first
    descriptors.click()
    descriptors.press("Control+a")
    descriptors.press_sequentially("rocks, fossils, giraffe, the", delay=40)  # while the name is being saved
    descriptors.blur()
    tab.get_by_text("Overlaps between axes").click()
    expect(tab.get_by_text("<b>bold</b>” and “Lamarck's idea”")).to_be_visible()
    settled(tab)
    tab.reload()
    expect(tab.get_by_label("Axis 1")).to_have_value(name)
    assert saved(darwin).axes[0].descriptors == ("rocks", "fossils", "giraffe", "the")
