"""The marking panel in a browser, with no pause between actions."""

import random
import re
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from rubricspace.files.exams import read_quiz
from rubricspace.grading.totals import totals_of
from rubricspace.rubric import Rubric
from rubricspace.ui.grading import panel
from rubricspace.workspace import Roles, Scale
from rubricspace.workspace.account import BEST_OF, FLOOR, NAMES, Account, Line, Verdict
from rubricspace.workspace.exams.upload import ExamUpload

pytestmark = pytest.mark.browser

LIGHT, SUGAR = "Chlorophyll absorbs sunlight.", "The plant stores glucose as starch."
RUBRIC = {
    "kind": "short",
    "method": "coverage",
    "axes": [
        {"name": "Light", "points": 4, "descriptors": ["sunlight", "chlorophyll"], "id": "light"},
        {"name": "Sugar", "points": 6, "descriptors": ["glucose", "starch"], "id": "sugar"},
    ],
}
# The panel times a grader's reading by this clock. It moves only when a test says so.
STOPPED_CLOCK = """window.clock = 0;
performance.now = () => clock;
Object.defineProperty(Event.prototype, "timeStamp", { get: () => clock });"""


class Grader:
    def __init__(self, workspace, assignment, server, tab):
        self.workspace, self.id, self.server, self.tab = workspace, assignment.id, server, tab
        self.mark = tab.get_by_role("textbox", name="Mark", exact=True)
        self.comment = tab.get_by_role("textbox", name="Comment", exact=True)
        self.type, self.press = tab.keyboard.type, tab.keyboard.press

    @property
    def now(self):
        return self.workspace.open(self.id)

    def upload(self, **texts):
        table = pd.DataFrame(
            {"id": list(texts), "name": list(texts), "text": list(texts.values()), "problem": ""}
        )
        self.now.add_answers(table, Roles(name="name"), same_students=True)

    def open(self, student=None):
        answers = self.now.answers
        query = f"&answer={answers.index[answers['id'] == student][0]}" if student else ""
        self.tab.goto(f"{self.server.url}/review?assignment={self.id}{query}")
        expect(self.mark).to_be_visible()

    def give_name(self, name):
        self.tab.get_by_placeholder("Your name").fill(name)
        self.press("Enter")
        expect(self.tab.get_by_role("button", name=re.compile(rf"\b{name}\b"))).to_be_visible()
        expect(self.mark).to_be_visible()

    def read(self):
        self.tab.evaluate("clock += 1000")

    def button(self, name):
        return self.tab.get_by_role("button", name=name)

    def level(self, criterion, name):
        return self.tab.get_by_role("group", name=criterion, exact=True).get_by_role("button", name=name)

    def sees(self, text):
        expect(self.tab.get_by_text(text).first).to_be_visible()

    def marks(self, said):
        """Once the panel says this and the page is at rest: each mark and comment, in the order given."""
        self.sees(said)
        self.tab.locator('[data-test-script-state="notRunning"]').wait_for()
        return self.now.marks.table[["grade", "comment"]].to_numpy().tolist()

    def by_student(self):
        return self.now.sheet.set_index("id")["mark"].dropna().to_dict()


@pytest.fixture
def grader(workspace, serve, new_tab):
    def start(assignment=None, **texts):
        assignment = assignment or workspace.create("Plants", Rubric.from_dict(RUBRIC))
        tab, errors = new_tab(viewport={"width": 1366, "height": 720}), []
        tab.add_init_script(STOPPED_CLOCK)
        tab.on("pageerror", lambda error: errors.append(error))
        started.append(errors)
        person = Grader(workspace, assignment, serve(), tab)
        if texts:
            person.upload(**texts)
        return person

    started = []
    yield start
    assert not any(started)


def test_another_question_shows_only_its_own_panel_and_the_student_of_the_paper(
    grader, workspace, canvas_quiz
):
    rows = [(n, 1, [(f"Light falls on leaf {n}.", 0), (f"Sugar goes to root {n}.", 0)]) for n in (1, 2, 3)]
    quiz = canvas_quiz({"Explain photosynthesis.": 10, "Why do leaves fall?": 10}, rows)
    exam = ExamUpload(workspace, read_quiz(quiz)).save(*quiz)
    me, last = grader(exam.assignments[0]), exam.assignments[0].answers.index[2]
    me.tab.goto(
        f"{me.server.url}/review?assignment={me.id}&answer={last}&paper={exam.record.answers.index[2]}"
    )
    me.sees("leaf 3")
    me.type("7\n")
    expect(me.tab.get_by_text("Question 1: 7 out of 10")).to_be_visible()
    me.tab.get_by_role("link", name="Change the mark").click()
    me.tab.get_by_role("link", name="Their question 2").click()
    me.sees("root 3")
    expect(me.mark).to_have_count(1)
    me.type("4\n")
    expect(me.tab.get_by_text("Total: 11 out of 20")).to_be_visible()
    assert [each.points for each in totals_of(exam.latest()).students] == [None, None, 11]
    me.tab.get_by_role("link", name="Change the mark").last.click()
    me.sees("root 3")
    expect(me.mark).to_have_count(1)
    me.tab.get_by_role("combobox", name="Question").click()
    me.tab.get_by_role("option", name="Question 1").click()
    me.sees("Light falls on leaf")
    expect(me.mark).to_have_count(1)
    me.type("2\n")  # a mark, and no search for question 2
    assert me.marks("Saved 2") == [[7, ""], [2, ""]]


def test_a_fast_typist_gets_exactly_what_they_typed(grader, darwin):
    me = grader(darwin)
    me.open()
    expect(me.button("Save and next")).to_be_in_viewport(ratio=1)
    me.type("9mWell done")
    me.press("Control+Enter")
    assert me.marks("Saved 9") == [[9, "Well done"]]

    me.type("6\n4\n7,5\n1\n2\n3mUse 3 ideas.\nGo on.")  # more than the panel holds in advance
    me.press("Control+Enter")
    expected = [[6, ""], [4, ""], [7.5, ""], [1, ""], [2, ""], [3, "Use 3 ideas.\nGo on."]]
    assert me.marks("Saved 3")[1:] == expected

    me.read()
    me.type("\n\n")
    assert len(me.marks("8 of 60 marked")) == 8
    me.read()
    me.button("Save and next").dblclick()
    assert len(me.marks("9 of 60 marked")) == 9

    me.type("75\n")
    me.sees("outside the scale")
    me.type("1.3\n")
    me.sees("steps of 0.5")
    me.type("5\nuu")
    assert len(me.marks("8 of 60 marked")) == 8


def test_a_level_moves_the_mark_and_the_history_keeps_the_reason(grader):
    me = grader(ana=LIGHT, bo=SUGAR)
    me.now.set_scale(Scale(0, 100, 5))
    me.open("ana")
    me.type("ew")
    expect(me.mark).to_have_value("70")
    me.level("Light", "Missing").click()
    expect(me.mark).to_have_value("30")
    me.press("Enter")
    assert me.marks("Saved 30") == [[30, ""]]
    assert me.now.account(me.now.answers.index[0]).adds_up

    me.press("ArrowLeft")
    me.type("45")
    me.sees("Your adjustment")
    me.tab.get_by_role("textbox", name="Reason").fill("On appeal")
    me.press("Enter")
    me.press("ArrowLeft")
    expect(me.tab.locator(".history li")).to_contain_text(["Marked 45On appeal", "Marked 30; Light: missing"])
    me.button("Remove: Your adjustment").click()
    expect(me.mark).to_have_value("30")
    me.button("Clear mark").click()
    assert me.marks("Cleared the mark") == []


def test_unsaved_input_outlasts_skip_g_a_reload_a_refusal_and_a_restart(grader):
    me = grader(ana=LIGHT, bo="The sunlight is absorbed by chlorophyll.", cy=SUGAR)
    me.open("ana")

    def intact():
        expect(me.tab.locator(".head")).to_contain_text("ana")
        expect(me.mark).to_have_value("9")
        expect(me.comment).to_have_value("Nearly")

    me.type("9mNearly")
    for key in ("Escape", "ArrowRight", "ArrowLeft"):
        me.press(key)
    intact()
    me.type("g")
    me.button("Back to the answer").click()
    expect(me.button("Skip")).to_be_visible()
    intact()
    me.tab.reload()
    intact()
    me.marks("0 of 3 marked")

    me.now.confirm(me.now.answers.index[0], 2)
    me.press("Enter")
    assert me.marks("Not saved for ana") == [[2, ""]]
    me.button("Open it").click()
    intact()
    me.sees("Marked 2")

    me.server.kill()
    me.button("Save and next").dispatch_event("click")
    me.server.start()
    assert me.marks("Saved 9") == [[9, "Nearly"]]


def test_a_second_enter_does_not_save_the_draft_of_a_skipped_student(grader):
    me = grader(ana=LIGHT, bo=SUGAR)
    me.open("ana")
    me.type("9")
    me.press("ArrowRight")
    me.type("4\n\n")
    assert me.marks("Read it, then save again") == [[4, ""]] and me.by_student() == {"bo": 4}
    expect(me.mark).to_have_value("9")


def test_a_group_mark_spares_the_unticked_and_keeps_comments(grader):
    me = grader(
        ana=LIGHT, bo="The sunlight is absorbed by chlorophyll.", cy="Chlorophyll absorbs the sunlight."
    )
    me.upload(di=LIGHT, ed=SUGAR)
    me.now.confirm(me.now.answers.index[0], 1, comment="See me.")
    me.open("ana")
    me.type("g")
    me.tab.get_by_role("checkbox", name="ana").check()
    for box in me.tab.get_by_role("checkbox", name="proposed").all():
        box.check()
    me.tab.get_by_role("checkbox", name="cy").uncheck()
    me.mark.fill("8")
    me.comment.fill("Good.")
    me.button("Give this mark to 3 answers").dblclick()
    assert sorted(me.marks("Gave 8")) == [[8, "Good."], [8, "Good."], [8, "See me.\nGood."]]
    expect(me.button("Skip")).to_be_visible()
    me.type("u")
    assert me.marks("Undid the mark of 3 students") == [[1, "See me."]]

    me.tab.get_by_text("Groups", exact=True).click()
    me.tab.get_by_role("checkbox", name="cy").uncheck()
    me.read()
    me.button("Give this mark to 2 answers").dblclick()
    me.marks("to 2 answers.")
    assert set(me.by_student()) == {"ana", "bo", "di"}


def test_enter_in_the_scale_box_saves_the_scale_and_no_mark(grader):
    me = grader(ana=LIGHT, bo=SUGAR)
    me.open()
    me.button("Scale:").click()
    me.tab.get_by_role("spinbutton", name="Highest mark").fill("20")
    me.type("\n\n")
    assert me.marks("Scale: 0 to 20") == [] and me.now.scale.high == 20
    me.type("15\n")
    me.tab.get_by_role("link", name="Export").click()
    me.sees("1 of 2 marks ready")


def test_a_mark_goes_to_the_attempt_that_is_shown(grader):
    me = grader(ana="", bo=SUGAR)
    me.now.confirm(me.now.answers.index[0], 0)
    me.now.confirm(me.now.answers.index[1], 5)
    me.upload(ana=LIGHT)
    me.open()
    expect(me.tab.locator(".text")).to_contain_text("absorbs")
    me.button("Count attempt 2 instead").click()
    me.marks("Changed the attempt")
    assert me.by_student() == {"bo": 5}
    me.type("u")
    me.marks("Undid the choice of attempt for ana")
    assert me.by_student() == {"ana": 0, "bo": 5}
    me.type("9\n")
    me.marks("Every answer is marked")
    assert me.by_student() == {"ana": 9, "bo": 5} and me.now.answers["text"].iloc[0] == LIGHT


def test_pointing_at_a_sentence_sets_the_level_and_is_kept(grader):
    sentence = "🌱 The leaf lays down a sweet reserve."
    me = grader(ana=f"{LIGHT} {sentence}", bo=SUGAR)
    me.open("ana")
    me.tab.locator(".sentence").last.click()
    me.level("This sentence and Sugar", "States it").click()
    expect(me.level("Sugar", "Stated")).to_have_attribute("aria-pressed", "true")
    me.tab.locator(".sentence").first.click()
    me.level("This sentence and Light", "Does not").click()
    me.press("Enter")
    assert me.marks("Saved 6") == [[6, ""]]
    text, (basis,) = me.now.answers["text"].iloc[0], me.now.marks.bases.values()
    said = [
        (each.criterion, text[each.start : each.end].strip("🌱 "), each.states) for each in basis.sentences
    ]
    assert said == [("sugar", sentence.strip("🌱 "), True), ("light", LIGHT, False)]


def test_the_panel_and_the_workspace_work_out_the_same_account(tab):
    chance, cases, expected = random.Random(0), [], []
    for _ in range(500):
        kinds = ["idea", "idea", "idea", chance.choice(["detail", "hand"]), "misconception"]
        scale = chance.choice([Scale(0, 10, 0.5), Scale(0, 100, 1), Scale(1, 6, 1, True), Scale(0, 11, 3)])
        verdicts = [
            Verdict(str(n), "", kind, chance.randint(1, 4), chance.randint(0, 10) / 10)
            for n, kind in enumerate(kinds)
        ]
        lines = [Line("Copied", -chance.randint(0, 3))]
        lines += [Line(NAMES[kind], chance.randint(-30, 30) / 10, kind) for kind in ("learned", "own")]
        account = Account(
            scale, tuple(verdicts), tuple(chance.sample(lines, 2)), chance.choice([None, 2])
        ).recomputed()
        shares = {id_: chance.choice([0, 0.5, 1]) for id_ in chance.sample("01234", chance.randint(0, 5))}
        dropped = chance.choice([[], ["Copied"]])
        typed = chance.choice([None, float(scale.snap(scale.mark_at(chance.random())))])
        names = NAMES | {"best": BEST_OF.format(account.best_of), "floor": FLOOR}
        cases.append([asdict(account), shares, dropped, typed, names])
        expected.append(account.revised(shares, dropped, typed))
    script = Path(panel.__file__).with_name("account.js").read_text("utf-8")
    found = tab.evaluate(f"cases => {{ {script}; return cases.map(each => revised(...each)) }}", cases)
    for ours, theirs in zip(expected, found, strict=True):
        assert theirs["mark"] == ours.mark
        lines = {line["name"]: line["points"] for line in theirs["lines"]}
        assert lines == pytest.approx({line.name: line.points for line in ours.lines}, abs=1e-4)


def test_a_criterion_that_is_marked_by_hand_is_asked_for_alone_and_in_a_group(grader, workspace):
    levels = [{"name": "Fluent", "points": 2}, {"name": "Halting", "points": 0.5}]
    rubric = Rubric.from_dict(RUBRIC | {"by_hand": [{"name": "Style", "levels": levels}]})
    person = grader(workspace.create("Plants", rubric), ana=LIGHT, bo=SUGAR, cy=f"{LIGHT} {SUGAR}")
    person.open("ana")
    person.mark.fill("5")
    person.press("Enter")
    person.sees("Choose a level for “Style”")
    person.mark.fill("")
    person.level("Style", "Halting").click()
    expect(person.mark).to_have_value("4.5")
    person.button("Save and next").click()
    assert person.marks("Saved 4.5") == [[4.5, ""]]
    person.button("Mark with similar").click()
    person.sees("its own ideas' points")
    person.level("Style", "Fluent").click()
    person.button("Mark 2 answers").click()
    person.marks("Marked 2 answers")
    assert person.by_student() == {"ana": 4.5, "bo": 8, "cy": 12}


def test_a_hidden_name_stays_out_of_the_comment_box_and_in_the_comment(grader):
    me = grader(Amara=LIGHT)
    me.now.confirm(me.now.answers.index[0], 4, comment="Good, Amara.")
    me.now.set_option("hide_names", True)
    me.open("Amara")
    expect(me.comment).to_have_value("Good, •••••.")
    me.comment.fill("•••••, two things:\n• sugar")
    me.press("Control+Enter")
    assert me.marks("Saved 4") == [[4, "Amara, two things:\n• sugar"]]


def test_two_graders_mark_an_exam_at_once_and_every_total_is_the_sum(grader, workspace, canvas_quiz, new_tab):
    chance, students = random.Random(2), range(300)
    questions = {f"Tell me about {topic}.": 10 for topic in ("leaves", "roots", "buds", "seeds", "bark")}
    due = [{student: chance.randrange(11) for student in students} for _ in questions]
    essay = "{} This is paper {} on part {}.".format
    rows = [(n, 1, [(essay(chance.choice([LIGHT, SUGAR]), n, q), 0) for q in range(5)]) for n in students]
    quiz = canvas_quiz(questions, rows)
    parts = ExamUpload(workspace, read_quiz(quiz), title="Midterm").save(*quiz).assignments
    for part in parts:
        part.save_rubric(Rubric.from_dict(RUBRIC))
    ana = grader(parts[0])
    ben = Grader(workspace, parts[0], ana.server, new_tab())
    given = {}  # by question and student, who marked it in a browser

    def paper(person):
        found = re.search(r"paper (\d+) on part (\d)", person.tab.locator(".paper").inner_text())
        return int(found[2]), int(found[1])

    def mark(comment="", **people):
        """They all save before any of them waits."""
        papers = {name: paper(person) for name, person in people.items()}
        for name, (question, student) in papers.items():
            assert (question, student) not in given
            given[question, student] = name
            people[name].type(f"{due[question][student]}m{comment}")
        for person in people.values():
            person.press("Control+Enter")
        for name, (question, student) in papers.items():
            expect(people[name].tab.get_by_text(f"paper {student} on part {question}").first).to_be_hidden()

    def turn_to(person, question):
        person.sees("Saved")
        person.tab.get_by_role("combobox", name="Question").click()
        person.tab.get_by_role("option", name=f"Question {question + 1}").click()

    ana.open()
    mark("See the notes.", Ana=ana)
    ana.marks("Saved")
    expect(ana.tab.get_by_placeholder("Your name")).to_have_count(0)
    ben.tab.goto(ana.tab.url)  # the address names the answer that Ana has open
    ben.give_name("Ben")
    expect(ben.tab.get_by_role("option", name="See the notes.")).to_be_attached()
    mark(Ana=ana, Ben=ben)
    ana.marks("Saved")
    ana.give_name("Ana")
    for _ in range(5):
        mark(Ana=ana, Ben=ben)
    last = paper(ana)
    mark(Ana=ana)
    ana.marks("Saved")
    mark(Ben=ben)
    ben.marks("Saved")
    ana.type("u")
    ana.marks("Undid the mark")
    assert paper(ana) == last and given.pop(last)
    turn_to(ben, 1)
    ben.sees("on part 1")
    mark(Ben=ben)
    ben.marks("Saved")
    expect(ana.tab.locator(".refusals")).to_be_empty()

    recorded = {}
    for question, part in enumerate(workspace.open(part.id) for part in parts):
        numbers = part.answers["id"].astype(int) - 7000
        recorded |= {(question, numbers[key]): name for key, name in part.marks.graders.items()}
        rest = numbers[[(question, each) not in {*given, last} for each in numbers]].map(due[question])
        for grade, keys in rest.groupby(rest).groups.items():
            part.confirm(keys, grade)
    assert recorded == given

    turn_to(ben, 0)
    ben.sees("What is left is with Ana")
    ana.tab.close()
    expect(ben.mark).to_be_visible()
    mark(Ben=ben)
    ben.marks("Every answer is marked")
    expect(ben.tab.locator(".refusals")).to_be_empty()
    ben.tab.get_by_test_id("stSidebar").get_by_role("link", name="Export").click()
    ben.tab.get_by_role("tab", name="Table of totals").click()
    with ben.tab.expect_download() as download:
        ben.button("Download CSV").click()
    totals = pd.read_csv(download.value.path()).set_index("id")["total"].to_dict()
    assert totals == {7000 + student: sum(each[student] for each in due) for student in students}
