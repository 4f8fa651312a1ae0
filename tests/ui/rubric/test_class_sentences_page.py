from rubricspace.rubric import Axis, Rubric

DOUBLE = Axis(name="Vessels", examples="Arteries have thick walls, while veins have valves.")


def press(app, assignment, side, label=None):
    """Run the page with one of its side tabs open, after a click on the first button with this label."""
    button = next(button for button in app.button if button.label == label).click() if label else app
    app.session_state[f"rubric.{assignment.id}.side"] = side
    button.run()
    assert not app.exception


def test_yes_and_no_become_an_example_and_a_counter_example(workspace, darwin, open_page):
    app, before = open_page("rubric", darwin), darwin.rubric.axes[0]
    for label in (None, "Yes", "No"):
        press(app, darwin, "The class", label)
    after = workspace.open(darwin.id).rubric.axes[0]
    (example,), (counter_example,) = after.examples[len(before.examples) :], after.counter_examples
    assert after.examples[0] == before.examples[0]
    assert example != counter_example
    assert all(any(said[:20] in text for text in darwin.texts) for said in (example, counter_example))


def test_a_statement_with_two_ideas_is_split_in_one_click(workspace, open_page):
    assignment = workspace.create("Blood", Rubric(axes=[DOUBLE], method="coverage"))
    press(open_page("rubric", assignment), assignment, "Checks", "Give each its own axis")
    assert len(workspace.open(assignment.id).rubric.axes) == 2
