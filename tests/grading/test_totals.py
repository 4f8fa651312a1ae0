"""An exam from its upload to its exports. Every total is held to a sum that is made here."""

import csv
import io
import random
import re
import zipfile
from decimal import Decimal

import pytest

from rubricspace.errors import InputError
from rubricspace.files import read_table, write_table
from rubricspace.files.exams import read_quiz
from rubricspace.files.lms.gradebook import read_gradebook
from rubricspace.grading.exports import Exports
from rubricspace.grading.review import review_of
from rubricspace.grading.totals import Totals
from rubricspace.reports.writeback import Choices, plan
from rubricspace.workspace import Scale, StaleEdit, Workspace, export_assignment, import_assignment
from rubricspace.workspace.exams.changes import ExamRemoval, merge_students, split_student
from rubricspace.workspace.exams.plan import Choice, Use
from rubricspace.workspace.exams.upload import ExamUpload

QUESTIONS = {"Which gas do plants give off?": 2, "Explain photosynthesis.": 10, "Why do leaves fall?": 3}


def essay(student, about="light"):
    return f"Student number {student} writes a whole sentence about {about} here."


def paper(student, attempt=1, gas=2, first="light", second="autumn"):
    essays = [(about and essay(student, about), 0) for about in (first, second)]
    return student, attempt, [("Oxygen" if gas else "Neon", gas), *essays]


def upload(workspace, source, exam=None, **options):
    return ExamUpload(workspace, read_quiz(source), exam and exam.latest(), "Midterm", **options).save(
        *source
    )


def mark(exam, place, grade, *students):
    own = exam.latest().assignments[place]
    ids = own.answers["id"]
    own.confirm(
        ids.index[ids.isin([str(7000 + each) for each in students])] if students else ids.index, grade
    )


def totals(exam):
    found = Totals(exam.latest()).students
    return [each.why_none if each.points is None else each.points for each in found]


def table(*rows):
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return "export.csv", buffer.getvalue().encode()


@pytest.fixture
def exam(workspace, canvas_quiz):
    return upload(workspace, canvas_quiz(QUESTIONS, [paper(1), paper(2, gas=0), paper(3)]))


def test_one_upload_gives_each_open_question_a_rubric_and_the_marks_add_up(exam):
    assert [own.rubric.question for own in exam.assignments] == list(QUESTIONS)[1:]
    assert [own.scale.high for own in exam.assignments] == [10, 3]
    mark(exam, 0, 10)
    mark(exam, 1, 3, 1, 2)
    assert totals(exam) == [15, 13, "Question 3: no mark yet"]


def test_every_exported_total_equals_an_independent_sum(workspace, canvas_quiz):
    """300 students and five open questions, of which each draws one of the last two; some write twice."""
    chance, worths = random.Random(1), [1.5, 10, 3, 5, 4, 4]
    questions = {f"Tell me about {topic}.": worth for topic, worth in zip("uvwxyz", worths, strict=True)}
    rows, sums, grades = [], {}, {}
    for student in range(300):
        for attempt in range(1, chance.choice([2, 2, 2, 3])):
            right, skipped = chance.random() < 0.6, chance.choice([4, 5])
            answers, points = [("Oxygen" if right else "Neon", 1.5 * right)], [Decimal("1.5") * right]
            for place in range(1, 6):
                text = essay(student, f"part {place}, try {attempt}") * (chance.random() > 0.1)
                answers.append(None if place == skipped else (text, 0))
                if text and place != skipped:
                    grades[text] = (
                        None if chance.random() < 0.02 else chance.randrange(worths[place] * 2 + 1) / 2
                    )
                    points.append(None if grades[text] is None else Decimal(grades[text]))
            rows.append((student, attempt, answers))
            sums[str(7000 + student)] = None if None in points else sum(points)
    chance.shuffle(rows)
    exam = upload(workspace, canvas_quiz(questions, [row for row in rows if row[0] < 290]))
    exam = upload(workspace, canvas_quiz(questions, rows), exam)
    for own in exam.assignments:
        wanted = own.answers["text"].map(grades).dropna()
        for grade, keys in wanted.groupby(wanted).groups.items():
            own.confirm(keys, grade)
    exam.latest().mark_blanks()
    found = Totals(exam.latest())
    assert 10 < list(sums.values()).count(None) < 50 and found.out_of == 23.5

    def number(cell):
        return Decimal(cell) if cell else None

    for kind in ("csv", "xlsx"):
        written = read_table((f"totals.{kind}", write_table(found.table(), kind)))
        assert dict(zip(written["id"], map(number, written["total"]), strict=True)) == sums
    book = table(
        ["Student", "ID", "Section", "Midterm (881)"], ["Points Possible", "", "", "23.5"],
        *([each.person.name, each.paper.student, "BIO", ""] for each in reversed(found.students)),
    )  # fmt: skip
    result = plan(read_gradebook(book), found.marked(23.5), Choices("Midterm (881)", 23.5))
    lines = list(csv.reader(io.StringIO(result.content().decode("utf-8-sig"))))[2:]
    assert {line[1]: number(line[3]) for line in lines} == sums
    assert len(result.kept) == list(sums.values()).count(None)
    assert all(re.fullmatch(r"Questions? [\d, ]+: no mark yet", each["Why"]) for each in result.kept)
    with zipfile.ZipFile(io.BytesIO(found.feedback.zipped())) as archive:
        pages = {name.split()[-2]: archive.read(name).decode() for name in archive.namelist()}
    assert pages.keys() == {student for student, total in sums.items() if total is not None}
    for student, page in pages.items():
        parts = re.findall(r'<td class="number">([\d.]+) out of', page)
        stated = re.search(r'class="mark">Mark: ([\d.]+) out of 23.5', page)[1]
        assert len(parts) == 5 and sum(map(Decimal, parts)) == Decimal(stated) == sums[student]


def test_an_ungraded_zero_is_not_carried_along(workspace, canvas_quiz):
    rows = [paper(1), paper(2), paper(3, second="")]
    exam = upload(workspace, canvas_quiz(QUESTIONS, rows), choices={2: Choice(Use.CARRY)})
    mark(exam, 0, 10)
    assert totals(exam) == ["Question 3: no points in the file"] * 2 + [12]
    rows[0][2][2] = (essay(1, "autumn"), 2.5)
    upload(workspace, canvas_quiz(QUESTIONS, rows), exam)
    assert totals(exam) == [14.5, "Question 3: no points in the file", 12]
    exam.change(exam.questions[2], zeros_count=True)
    assert totals(exam) == [14.5, 12, 12]


def test_a_question_that_takes_files_waits_for_its_points(workspace, canvas_quiz):
    exam = upload(workspace, canvas_quiz(QUESTIONS, [paper(1, second=""), paper(2, second="")]))
    mark(exam, 0, 10)
    assert totals(exam) == ["Question 3: no points in the file"] * 2


def test_a_question_whose_column_of_points_is_spoilt_is_not_passed_over(workspace, canvas_quiz):
    name, content = canvas_quiz(QUESTIONS, [paper(1), paper(2, gas=0), paper(3), paper(4)])
    exam = upload(workspace, (name, content.replace(b"off?,2.0,", b"off?,#REF!,")))
    assert totals(exam)[0].startswith("Question 1: no points in the file")


def test_a_question_worth_nothing_is_left_out_and_no_questions_make_no_total(workspace, canvas_quiz):
    questions = dict(zip(QUESTIONS, (2, 10, 0), strict=True))
    exam = upload(workspace, canvas_quiz(questions, [paper(1), paper(2), (3, 1, [None] * 3)]))
    mark(exam, 0, 10)
    assert totals(exam) == [12, 12, "Was given none of the questions"] and len(exam.assignments) == 1


def test_one_question_alone_does_not_pass_for_the_whole_quiz(workspace, canvas_quiz):
    alone = workspace.create("Alone")
    source = canvas_quiz(QUESTIONS, [paper(1), paper(2, second="")])
    alone.add_answers(source, text_column="502: Explain photosynthesis.")
    (alone := workspace.open(alone.id)).confirm(alone.answers.index, 10)
    book = read_gradebook(table(["id", "Quiz /15"], [7001, ""], [7002, ""]))
    result = plan(book, Exports(workspace.open(alone.id)).marked(15), Choices("Quiz /15", 15, (10, 15)))
    assert [each["Becomes"] for each in result.changes] == ["12.00"]
    assert [each["Why"] for each in result.kept] == ["Another question of the quiz has no points yet"]


def test_blanks_get_no_points_on_request_and_unread_work_waits(workspace, canvas_quiz):
    rows = [paper(1), paper(2, second=""), paper(3)]
    rows[2][2][2] = ("https://example.org/my-essay", 0)
    exam = upload(workspace, canvas_quiz(QUESTIONS, rows))
    mark(exam, 0, 10)
    mark(exam, 1, 3, 1)
    assert totals(exam) == [15] + ["Question 3: no mark yet"] * 2
    exam.latest().mark_blanks()
    assert totals(exam) == [15, 12, "Question 3: no mark yet"]
    own = exam.latest().assignments[1]
    assert len(own.graded) == 1 and review_of(own, own).marked.tolist() == [True, True, False]


def test_a_blank_needs_no_level_for_what_is_marked_by_hand(workspace, canvas_quiz):
    own = upload(workspace, canvas_quiz(QUESTIONS, [paper(1), paper(2, second="")])).assignments[1]
    own.save_rubric(own.rubric.replace(by_hand=[{"name": "Style", "points": 3}]))
    exam = workspace.open_exam(workspace.exam_of(own.id))
    for _ in range(2):  # a double click
        exam.mark_blanks(by="Ana")
    own = workspace.open(own.id)
    (key,) = own.marks.table.index
    assert review_of(own, own).marked[key] and own.account(key).mark == 0 and own.undo(by="Ana") == [key]


def test_work_that_came_as_a_file_is_not_taken_for_a_blank(workspace, canvas_quiz):
    rows = [paper(1, second=""), paper(2, second="")]
    assert not upload(workspace, canvas_quiz(QUESTIONS, rows), choices={2: Choice(Use.MARK)}).blanks


def test_where_the_lowest_mark_is_best_it_earns_the_most_points(exam):
    exam.assignments[0].set_scale(Scale(1, 10, 1, lowest_is_best=True))
    mark(exam, 0, 1, 1)
    mark(exam, 0, 10, 3)
    mark(exam, 1, 3)
    assert totals(exam)[::2] == [2 + 10 + 3, 2 + 0 + 3]


def test_marks_count_in_proportion_to_their_questions_points(exam):
    exam.assignments[0].set_scale(Scale(1, 6, 1, lowest_is_best=True))
    exam.assignments[1].set_scale(Scale(0, 100, 1))
    mark(exam, 0, 2)
    mark(exam, 1, 50)
    assert totals(exam)[0] == 2 + 8 + 1.5
    exam.change(exam.questions[2], worth=6)
    exam.change(exam.questions[0], counts=False)
    assert (totals(exam)[0], Totals(exam.latest()).out_of) == (8 + 3, 16)


def test_a_total_is_never_made_of_two_attempts(workspace, canvas_quiz):
    rows = [paper(1), paper(1, 2, gas=0, first="sugar", second=""), paper(2)]
    latest, first = (
        upload(workspace, canvas_quiz(QUESTIONS, rows), keep=keep) for keep in ("latest", "first")
    )
    assert [own.answers["text"].iloc[0] for own in latest.assignments] == [essay(1, "sugar"), ""]
    assert [own.answers["text"].iloc[0] for own in first.assignments] == [essay(1), essay(1, "autumn")]
    for exam in (latest, first):
        mark(exam, 0, 5)
        mark(exam, 1, 0)
    assert (totals(latest)[0], totals(first)[0]) == (5, 7)
    own = latest.latest().assignments[1]
    own.confirm(own.attempts.index[0], 3)  # a grader marks the first attempt's answer, in one question
    assert totals(latest)[0] == "Question 3: another attempt counts"


def test_a_new_attempt_waits_while_the_marked_one_counts(workspace, exam, canvas_quiz):
    mark(exam, 0, 4, 2)
    again = canvas_quiz(QUESTIONS, [paper(each, 2, first="sugar", second="frost") for each in (2, 3)])
    exam = upload(workspace, again, exam)
    assert exam.assignments[1].answers["text"].tolist()[1:] == [essay(2, "autumn"), essay(3, "frost")]
    mark(exam, 1, 1)
    assert totals(exam)[1] == 5
    assert [each.paper.student for each in Totals(exam.latest()).overtaken] == ["7002"]
    exam.latest().choose(exam.papers["7002"][1])
    assert totals(exam)[1] == "Questions 2, 3: no mark yet" and not Totals(exam.latest()).overtaken
    ExamRemoval(exam.latest(), 2).carry_out()
    assert totals(exam)[1] == 5 and b"frost" not in workspace.path.read_bytes()


def test_late_papers_go_in_once_and_every_mark_stays(workspace, exam, canvas_quiz):
    mark(exam, 0, 10)
    mark(exam, 1, 3)
    upload(workspace, canvas_quiz(QUESTIONS, [paper(4, gas=0, second="")]), exam)
    lacking = paper(5)[:2] + (paper(5)[2][:2],)  # noqa: RUF005
    upload(workspace, canvas_quiz(dict(list(QUESTIONS.items())[:2]), [lacking]), exam)
    mark(exam, 0, 6, 4, 5)
    exam.latest().mark_blanks()
    assert totals(exam) == [15, 13, 15, 6, "Question 3: not in their file"]
    assert len(exam.latest().questions) == 3
    with pytest.raises(InputError, match="none of the questions"):
        upload(workspace, canvas_quiz({"Describe a volcano.": 5}, [(9, 1, [(essay(9), 0)])], 901), exam)


def test_an_upload_that_another_overtook_saves_nothing(workspace, exam, canvas_quiz):
    one, other = (ExamUpload(workspace, read_quiz(canvas_quiz(QUESTIONS, [paper(n)])), exam) for n in (4, 5))
    assert other.counts
    one.save()
    with pytest.raises(StaleEdit):
        other.save()
    assert [len(own.answers) for own in exam.latest().assignments] == [4, 4]


def test_merging_and_splitting_reach_every_question(exam):
    mark(exam, 0, 10, 2)
    mark(exam, 1, 3, 2)
    one, two, _ = exam.record.answers.index
    merge_students(exam, one, two)
    assert totals(exam) == [13, "Questions 2, 3: no mark yet"]
    assert split_student(exam, [two]) == "7002"
    assert totals(exam)[1] == 13 and len(totals(exam)) == 3


def test_a_whole_exam_is_duplicated_passed_on_reused_and_deleted(workspace, exam, canvas_quiz, tmp_path):
    def whole(owner, question):
        return owner.open_exam(owner.exam_of(question.id))

    mark(exam, 0, 10)
    mark(exam, 1, 3)
    copy, colleague = whole(workspace, workspace.duplicate(exam.id)), Workspace(tmp_path / "other")
    imported = import_assignment(colleague, export_assignment(workspace, exam.id).content).assignment
    assert totals(copy) == totals(whole(colleague, imported)) == [15, 13, 15]
    reused = whole(workspace, workspace.reuse(exam.id))
    assert totals(reused) == [] and [len(own.carried) for own in reused.assignments] == [3, 3]
    reworded = dict(zip([*list(QUESTIONS)[:2], "Why are trees bare in winter?"], (2, 10, 4), strict=True))
    upload(
        workspace, canvas_quiz(reworded, [paper(8), paper(9)], 901), reused, choices={2: Choice(same_as=3)}
    )
    mark(reused, 0, 7)
    mark(reused, 1, 3)
    assert totals(reused) == [13, 13]
    workspace.rename(reused.id, "Resit")
    assert [each.title for each in workspace.assignments()][:2] == ["Resit, question 2", "Resit, question 3"]
    with pytest.raises(InputError, match="question of an exam"):
        workspace.delete(exam.assignments[0].id)
    for each in (exam, copy, reused):
        workspace.delete(each.id)
    assert workspace.assignments() == [] and b"whole sentence" not in workspace.path.read_bytes()


def test_the_sheet_has_every_questions_comment_and_keeps_text_as_text(exam):
    for own, comment in zip(exam.assignments, ("Well <b>argued</b>", "Name the hormone"), strict=True):
        own.confirm(own.answers.index[0], 3, comment=comment)
    found = Totals(exam.latest())
    page = found.feedback.page()
    assert page.count("<section>") == 1 and "Mark: 8 out of 15" in page
    assert all(part in page for part in ("Well &lt;b&gt;argued", "Name the hormone", essay(1), *QUESTIONS))
    assert found.table()["comment"].iloc[0] == "2. Well <b>argued</b>\n3. Name the hormone"


def moodle(*rows, titles):
    who = ["Last name", "First name", "Email address", "Started", "Grade/10.00"]
    names = [("Roy", "Eva"), ("Li", "Bo"), ("Ames", "Cy")]
    return table(
        [*who, *titles],
        *(
            [*name, f"{name[1]}@example.edu", "9 March 2026 10:01", "Not yet graded", *row]
            for name, row in zip(names, rows, strict=True)
        ),
    )


def test_moodles_closed_questions_wait_for_the_grades_report(workspace):
    titles = ["Response 1", "Right answer 1", "Response 2", "Right answer 2"]
    responses = moodle(
        *([gas, "Oxygen", essay(n), "-"] for n, gas in enumerate(["Oxygen", "Neon", "-"])), titles=titles
    )
    exam = upload(workspace, responses)
    mark(exam, 0, 5)
    assert totals(exam) == ["Question 1: no points in the file"] * 2 + [5]
    grades = moodle(
        *([points, "Requires grading"] for points in ("2.00", "0.00", "-")),
        titles=["Q. 1 /2.00", "Q. 2 /8.00"],
    )
    ExamUpload(workspace, read_quiz([responses, ("grades.csv", grades[1])]), exam.latest()).save()
    assert totals(exam) == [6, 4, 4] and Totals(exam.latest()).out_of == 10


def test_shuffled_and_drawn_questions_are_sorted_out(workspace):
    parts = ("Question ID", "Question", "Answer", "Possible Points", "Auto Score", "Manual Score")
    gas, rain, snow = (
        ["<p>Name the gas.</p>", 2],
        ["Explain how rain forms.", 5],
        ["Explain how snow forms.", 5],
    )

    def slot(question, answer, automatic=0):
        return ["Question ID", question[0], answer, question[1], automatic, ""]

    source = table(
        ["Username", "Last Name", "First Name", *(f"{part} {n}" for n in (1, 2) for part in parts)],
        ["eroy", "Roy", "Eva", *slot(gas, "Oxygen", 2), *slot(rain, essay(1))],
        ["bli", "Li", "Bo", *slot(snow, essay(2)), *slot(gas, "Neon", 0)],
        ["cames", "Ames", "Cy", *slot(rain, essay(3)), *slot(gas, "Oxygen", 2)],
    )
    exam = upload(workspace, source)
    asked = {own.rubric.question: own.answers["id"].tolist() for own in exam.assignments}
    assert asked == {rain[0]: ["eroy", "cames"], snow[0]: ["bli"]}
    mark(exam, 0, 4)
    mark(exam, 1, 4)
    assert totals(exam) == [6, 4, 6] and Totals(exam.latest()).out_of == 7


ASKED = ["What is 1/2 of 8?", "Explain how rain forms.", "Explain how snow forms."]


def form_row(form, student, right):
    """One student's row, by title, as each kind of form exports it."""
    answers = zip(ASKED, (4 * right, essay(student), essay(student, "ice")), (3 * right, "", ""), strict=True)
    when = f"2026/03/09 10:1{student}:07"
    row = {"Timestamp": when, "Username": f"s{student}@example.edu", "Score": f"{3 * right} / 23"}
    if form == "microsoft":
        row = {"ID": student, "Start time": when, "Completion time": when, "Email": "anonymous"}
    for title, answer, points in answers:
        row[title] = answer
        if form == "google":
            row[f"{title} [Score]"] = "-- / 10" if points == "" else f"{points}.00 / 3"
        if form == "microsoft":
            row |= {f"Points - {title}": points, f"Feedback - {title}": ""}
    return row


@pytest.mark.parametrize("form", ["google", "google sheet", "microsoft"])
def test_a_forms_own_points_are_carried_along(workspace, form):
    rows = [form_row(form, student, student % 2) for student in (1, 2, 3)]
    titles, *rows = [list(rows[0]), *(list(row.values()) for row in rows)]
    exam = upload(workspace, table(titles, *rows[:2]))
    assert [own.rubric.question for own in exam.assignments] == ASKED[1:]
    mark(exam, 0, 10)
    mark(exam, 1, 2)
    exam = upload(workspace, table(titles, *rows), exam)
    assert totals(exam) == [15, 12, "Questions 2, 3: no mark yet"] and Totals(exam).out_of == 23


def test_qualtrics_has_the_wording_in_its_second_row(workspace):
    titles = ["StartDate", "EndDate", "ResponseId", "Q1", "Q2"]
    source = table(
        titles,
        ["Start Date", "End Date", "Response ID", *ASKED[1:]],
        [f'{{"ImportId":"{each}"}}' for each in titles],
        *(
            ["2026-03-09 10:01:07", "2026-03-09 10:09:07", f"R_{n}x7Lm", essay(n), essay(n, "ice")]
            for n in (1, 2)
        ),
    )
    assert [own.rubric.question for own in upload(workspace, source).assignments] == ASKED[1:]


@pytest.mark.parametrize(
    ("ending", "worth"),
    [("(2 marks)", 2), ("[3]", 3), ("(1,5 puntos)", 1.5), ("(1 mark each)", None), ("(in 2 lines)", None)],
)
def test_a_question_is_worth_what_its_wording_says(workspace, ending, worth):
    questions = [f"Why do leaves fall? {ending}", "Explain photosynthesis. (4 marks)"]
    rows = [(name, essay(n), essay(n, "sugar")) for n, name in enumerate(["Ann Lee", "Bo Roy"])]
    source = table(("Name", *questions), *rows)
    exam = upload(workspace, source, choices={1: Choice(worth=6)})
    assert [each.worth for each in exam.questions] == [worth, 6]
    assert exam.assignments[0].scale.high == (worth or 10)
    assert [each.worth for each in upload(workspace, source, exam).questions] == [worth, 6]


def test_the_files_points_for_a_question_come_before_its_wording(workspace, canvas_quiz):
    source = canvas_quiz({"Why do leaves fall? (2 marks)": 5}, [(n, 1, [(essay(n), 0)]) for n in (1, 2)])
    assert Totals(upload(workspace, source)).out_of == 5
