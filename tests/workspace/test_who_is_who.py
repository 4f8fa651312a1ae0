"""Two students are never taken for one, and one student's later attempt counts."""

import io
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rubricspace import InputError
from rubricspace.files import Pasted, guess_columns, read_answers, read_table, set_aside
from rubricspace.workspace import StaleEdit, export_assignment, import_assignment
from rubricspace.workspace.storage import answer_rows
from rubricspace.workspace.uploads.pending import PendingUpload
from rubricspace.workspace.uploads.students import merge_students, split_student


def said(*marks):
    return f"The leaf of plant {' '.join(map(str, marks))} makes sugar from light."


def csv(titles, *rows):
    return "answers.csv", "\n".join([titles, *rows]).encode()


def table(titles, labels, turn):
    """A file in which each of these students has an answer that no other `turn` has."""
    return csv(f"{titles},Answer", *(f"{label},{said(turn, n)}" for n, label in enumerate(labels)))


def zipped(names, turn):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for n, name in enumerate(names):
            archive.writestr(name, said(turn, n))
    return "work.zip", buffer.getvalue()


def texts(assignment):
    return sorted(assignment.answers["text"])


FORM = "ID,Start time,Completion time,Email"
UNCLEAR = {
    "numbered from 1": lambda turn: table("id", range(1, 16), turn),
    "with gaps, in another order": lambda turn: table("No", [9, 2, 14], turn),
    "padded": lambda turn: table("Student ID", ["001", "002", "003"], turn),
    "with a prefix": lambda turn: table("id", ["S01", "S02", "S03"], turn),
    "from 101": lambda turn: table("id", range(101, 107), turn),
    "an anonymous form": lambda turn: table(
        FORM, [f"{n},2/{turn}/26 9:0{n}:00,2/{turn}/26 9:3{n}:00,anonymous" for n in (1, 2, 3)], turn
    ),
    "file names": lambda turn: zipped(["essay.txt", "summary.txt", "Ana.txt"], turn),
    "folders": lambda turn: zipped(["1/essay.txt", "2/essay.txt"], turn),
    "a first name": lambda turn: table("Name", ["Emma"], turn),
    "another surname": lambda turn: table("id,name", [f"1001,Maria {['Lopez', 'Chen'][turn - 1]}"], turn),
    "a nickname": lambda turn: table("id,name", [f"20417,{['Robert', 'Bob'][turn - 1]} Fox"], turn),
    "a parent's address": lambda turn: table("email,name", [f"li@x.org,{['Bo', 'Wen'][turn - 1]} Li"], turn),
    "a name under two numbers": lambda turn: table("No,name", [f"{turn},Ana Ruiz"], turn),
}


@pytest.mark.parametrize("same", [True, False])
@pytest.mark.parametrize("case", UNCLEAR)
def test_it_asks_when_it_cannot_tell_and_does_as_it_is_told(plants, case, same):
    first, second = UNCLEAR[case](1), UNCLEAR[case](2)
    plants().add_answers(first)
    before = texts(plants())
    with pytest.raises(InputError, match="same_students"):
        plants().add_answers(second)
    assert len(plants().uploads.list()) == 1
    plants().add_answers(second, same_students=same)
    wanted = sorted([*read_answers(second)["text"], *([] if same else before)])
    assert texts(plants()) == wanted
    for again in (first, second):
        assert plants().add_answers(again).new == 0
        assert texts(plants()) == wanted


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("id", "20417"), ("ID", "20417.0")),
        (("id", "101"), ("Id", "101.0")),
        (("id", "000421"), ("id", "421")),
        (("Email", "Ana@x.org"), ("EMAIL", "ana@x.org")),
        (("id,email", "20417,ana@x.org"), ("Username", "ana@x.org")),
        (("id,name", "7,Ana Ruiz"), ("id,name", '7,"RUIZ, Ana"')),
        (("id,name", "20417,Sam Müller"), ("id,name", "20417,Samuel Mueller")),
        (("Identifier,Full name", "Participant 70311,Bo Li"), ("ID,Name", "Teilnehmer/in70311,Bo Li")),
        (("Name", "Ana Ruiz"), ("Student number,Name", "20417,Ana Ruiz")),
    ],
)
def test_a_student_who_is_plainly_the_same_gets_a_new_attempt(plants, first, second):
    for turn, (titles, label) in enumerate((first, second)):
        plants().add_answers(table(titles, [label], turn))
    assert plants().answers[["text", "attempts"]].to_numpy().tolist() == [[said(1, 0), 2]]


@pytest.mark.parametrize(
    ("titles", "first", "second"),
    [
        ("id,name", ["1,Maria Lopez", "2,Bo Li"], ["1,Maria Chen", "2,Eva Roy"]),
        ("id,name", ["1001,Maria Lopez", "1002,Bo Li"], ["1001,Maria Chen", "1002,Eva Roy"]),
        ("id,name", ["20417,Ana Ruiz"], ["20555,Ana Ruiz"]),
        ("email,name", ["js1@x.org,Jo Smith"], ["js2@x.org,Jo Smith"]),
        ("username", ["smithj7"], ["jonesa7"]),
        ("id,name", ["1,Team 1"], ["1,Group 2"]),
        ("Timestamp", ["2026-03-04 09:00"], ["2026-03-05 09:01"]),
    ],
)
def test_students_who_plainly_differ_stay_apart(plants, titles, first, second):
    plants().add_answers(table(titles, first, 1))
    plants().add_answers(table(titles, second, 2))
    assert len(plants().answers) == len(first) + len(second)


def test_a_namesake_in_a_class_of_new_names_is_asked_about(plants):
    plants().add_answers(table("Name", ["Ana Ruiz", "Bo Li"], 1))
    with pytest.raises(InputError, match='already: "Ana Ruiz"\\.'):
        plants().add_answers(table("Name", ["Ana Ruiz", "Eva Roy", "Leo Gay", "Kim Day"], 2))


def test_a_fresh_download_is_known_by_its_unchanged_answers_even_beside_another_class(plants):
    plants().add_answers(table("id", range(1, 5), 1))
    plants().add_answers(table("id", range(1, 5), 2), same_students=False)
    rows = [f"{n + 1},{said(2, n)}" for n in range(3)]
    assert plants().add_answers(csv("id,text", *rows, f"4,{said(3)}", f"5,{said(4)}")) == (2, 3)
    counted = plants().answers.set_index("id")["text"]
    assert (len(counted), counted["4"], counted["4 (2)"]) == (9, said(1, 3), said(3))
    with pytest.raises(InputError, match="one of several"):
        plants().add_answers(table("id", [2], 5), same_students=True)


@pytest.mark.parametrize("titles", ["id,text", "text"])
def test_a_short_answer_that_two_classes_share_is_no_sign_of_one_student(plants, titles):
    def answers(*words):
        return csv(titles, *(f"{n},{word}" if "id" in titles else word for n, word in enumerate(words, 1)))

    plants().add_answers(answers("chlorophyll", "roots", "water"))
    second = answers("chlorophyll", "leaves", "light")
    with pytest.raises(InputError):
        plants().add_answers(second)
    plants().add_answers(second, same_students=False)
    assert texts(plants()).count("chlorophyll") == 2


def test_an_anonymous_form_is_known_again_by_its_times(plants):
    rows = ["2026-03-04 09:01:10,light", "2026-03-04 09:02:10,light", "2026-03-04 09:03:10,roots"]
    plants().add_answers(csv("Timestamp,Answer", *rows[:2]))
    assert plants().add_answers(csv("Timestamp,Answer", *rows)) == (1, 2)
    assert plants().add_answers(csv("Timestamp,Answer", "2026-03-09 11:01:00,light")) == (1, 0)


@pytest.mark.parametrize(
    "source",
    [
        [zipped(["1.txt", "2.txt", "3.txt"], 1), zipped(["1.txt", "2.txt", "3.txt"], 2)],
        [table("id", ["S3", "S1", "S2"], 1), table("id", ["S1", "S2", "S3"], 2)],
        [table("id", [1, 2, 3], 1), table("ID,Notes", ["1,", "2,", "3,"], 2)],
        table("Class,No", ["9A,1", "9A,2", "9A,4", "9B,1", "9B,2", "9B,4"], 1),
        table("id", [1, 2, 3, 1, 2, 3], 1),
    ],
)
def test_classes_that_come_together_stay_apart_unless_the_caller_says_otherwise(workspace, plants, source):
    assert (set_aside(read_answers(source)) == "").sum() == 6
    other = workspace.duplicate(plants().id)
    plants().add_answers(source)
    other.add_answers(source, same_students=True)
    assert (len(plants().answers), len(workspace.open(other.id).answers)) == (6, 3)


@pytest.mark.parametrize("title", ["id", "ID", "Id"])
def test_the_id_column_is_the_same_in_any_case(title):
    assert read_answers(table(f"Code,{title}", ["x1,20417", "x2,20418"], 1))["id"].tolist() == [
        "20417",
        "20418",
    ]


@pytest.mark.parametrize(
    ("first", "second", "counts"),
    [
        ("2026-03-04", "4/2/2026", "second"),
        ("4/2/2026", "2026-03-04", "second"),
        ("3/14/2026", "3/20/26", "second"),
        ("3/20/26", "3/14/2026", "first"),
        ("20/03/2026 09:00", "3/14/2026 9:00 PM", "first"),
        ("2026-09-01", "4/2/2026", "first"),
        ("2026-03-04", "02.04.2026", "second"),
        ("2026-03-04", "04.02.2026", "first"),
        ("2026-03-04 15:00", "2026-03-04", "second"),
        ("2026-03-04 15:00", "4 March 2026, 9:10 AM", "first"),
        ("2026-03-04 09:00:00 UTC", "2026/03/04 9:30:00 AM GMT+1", "first"),
        ("2026-03-04T09:00:00+01:00", "2026-03-04T08:30:00Z", "second"),
        ("Montag, 5. Oktober 2026, 09:10", "martes, 3 de marzo de 2026, 18:00", "first"),
        ("mardi 1 décembre 2026, 8h05", "terça-feira, 3 mar. 2026, 10:00", "first"),
        ("3. joulukuuta 2026 09:00", "5-Oct-26", "first"),
        ("46085.75", "2026-03-04 17:00", "first"),
        ("46085", "2026-03-05", "second"),
        ("2026-03-04", "", "second"),
    ],
)
def test_the_later_attempt_counts_and_the_later_upload_where_dates_cannot_tell(plants, first, second, counts):
    plants().add_answers(csv("id,Submitted,text", f'20417,"{first}",first'))
    plants().add_answers(csv("id,Timestamp,text", f'20417,"{second}",second'))
    assert texts(plants()) == [counts]


def test_a_classmates_date_settles_how_a_file_is_read_and_a_due_date_says_nothing(plants):
    plants().add_answers(csv("id,Due date,Submitted,text", "20417,2026-01-01,2026-03-04,march"))
    plants().add_answers(
        csv("id,Due date,Date,text", "20417,2026-12-01,4/2/2026,february", "20418,,13/2/2026,x")
    )
    assert texts(plants()) == ["march", "x"]


def test_an_answer_that_is_handed_in_again_later_counts_again(plants):
    for day, text in enumerate(["one", "two", "one"], 1):
        plants().add_answers(csv("id,Submitted,text", f"20417,2026-03-0{day},{text}"))
    assert plants().answers[["text", "attempts"]].to_numpy().tolist() == [["one", 2]]


def pending(assignment, source, **choices):
    rows = read_table(source)
    return PendingUpload(assignment, rows, guess_columns(rows), **choices)


def test_the_preview_says_who_is_new_and_who_has_a_new_attempt(plants):
    rows = [f"{20410 + 7 * n},2026-03-0{n + 2},{said(n)}" for n in range(4)]
    plants().add_answers(csv("id,Date,text", *rows[:3]))
    late = csv("id,Date,text", rows[0], f"20417,2026-04-01,{said(8)}", f"20424,2026-01-01,{said(9)}", rows[3])
    assert pending(plants(), late).preview()[["Id", "Who"]].to_numpy().tolist() == [
        ["20417", "New attempt"],
        ["20424", "Older attempt"],
        ["20431", "New student"],
        ["20410", "Already here"],
    ]


def test_each_doubt_can_be_settled_on_its_own(plants):
    plants().add_answers(table("Name", ["Emma", "Noah"], 1))
    pending(plants(), table("Name", ["Emma", "Noah"], 2), decided={0: "Emma", 1: None}).save("b.csv", b"")
    assert plants().answers["attempts"].tolist() == [2, 1, 1]


def test_an_upload_that_was_checked_before_another_arrived_is_refused(plants):
    checked = pending(plants(), table("id", [1, 2], 1))
    checked.preview()
    plants().add_answers(table("id", [1, 2], 2))
    with pytest.raises(StaleEdit):
        checked.save("a.csv", b"")


def test_an_earlier_upload_is_read_once(plants, monkeypatch):
    read, original = [], answer_rows._read
    monkeypatch.setattr(answer_rows, "_read", lambda *args: read.append(args[1]) or original(*args))
    for turn in range(5):
        plants().add_answers(table("id", [20410 + turn], turn))
        assert len(plants().answers) == turn + 1
    assert read == [1, 2, 3, 4, 5]


def test_merged_students_keep_their_marks_and_are_known_by_both_ids(workspace, plants):
    plants().add_answers(table("id,name", ["20417,Robert Fox"], 1))
    plants().add_answers(table("email,name", ["bob@home.org,Bobby"], 2))
    robert, bobby = plants().answers.index
    plants().confirm(robert, 3)
    plants().confirm(bobby, 1)
    for _ in range(2):
        merge_students(plants(), robert, bobby, by="Ana")
    assert plants().marks.last == plants().marks.last_of("Ana")
    assert plants().sheet[["id", "mark"]].to_numpy().tolist() == [["20417", 3]]
    assert plants().people[robert].ids == ("20417", "bob@home.org")
    assert workspace.progress(plants().id) == (1, 1)
    plants().add_answers(table("email,name", ["bob@home.org,Bobby"], 3))
    copy = import_assignment(workspace, export_assignment(workspace, plants().id).content).assignment
    assert copy.answers["attempts"].tolist() == [3]
    assert split_student(plants(), [bobby]) == "bob@home.org"
    assert sorted(plants().sheet["mark"]) == [1, 3]


def test_a_split_student_takes_their_mark_and_stays_apart_when_the_file_comes_again(plants):
    plants().add_answers(table("id", ["ana"], 1))
    plants().add_answers(second := table("id", ["ana"], 2))
    plants().confirm(key := plants().answers.index[0], 2)
    assert split_student(plants(), [key]) == split_student(plants(), [key]) == "ana (2)"
    assert plants().add_answers(second).new == 0
    assert plants().sheet.set_index("id")["mark"].dropna().to_dict() == {"ana (2)": 2}
    assert len(plants().answers) == 2


NAMES = ["Ana Ruiz", "Ana Vega", "Bo Li", "Zoë Ruiz", "Emma", "Emma"]
LABELS = {
    "id": lambda place, name: place,
    "Name": lambda place, name: name,
    "No,Name": lambda place, name: f"{place},{name}",
    "Code,Name": lambda place, name: f"S0{place},{name}",
}
classes = st.tuples(st.sampled_from(list(LABELS)), st.lists(st.sampled_from(NAMES), min_size=1, max_size=5))


@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(classes, min_size=2, max_size=3))
def test_classes_that_are_said_to_differ_lose_nobody(workspace, uploads):
    assignment = workspace.create("Classes")
    sources = [
        table(titles, [LABELS[titles](place, name) for place, name in enumerate(names, 1)], turn)
        for turn, (titles, names) in enumerate(uploads)
    ]
    for source in sources:
        assignment.add_answers(source, same_students=False)
    assert [assignment.add_answers(source).new for source in sources] == [0] * len(sources)
    assert len(workspace.open(assignment.id).answers) == sum(len(names) for _, names in uploads)


WORKSHEET = "Class 9B.\nAnswer fully. What do leaves take from sunlight?\nPart two, say where glucose goes."
OWN = [
    "Green stuff is in them.",
    "I forgot this one, sorry.",
    "Roots drink water all day.",
    "Cows eat the grass.",
]


def pasted(answers):
    return csv("text", *(f'"{answer}"' for answer in answers))


def test_a_worksheets_wording_joins_the_question_once(plants):
    plants().add_answers(pasted(f"{WORKSHEET}\n{own}" for own in OWN))
    assert plants().rubric.question == " ".join(WORKSHEET.split())
    assert not plants().near_copies
    plants().add_answers(pasted(f"{WORKSHEET}\nAlso: {own}" for own in OWN))
    assert plants().version == 2


def test_a_worksheets_wording_is_no_part_of_an_answers_length(plants):
    plants().save_rubric(plants().rubric.replace(min_words=12, max_words=20))
    own = [
        *OWN,
        "Chlorophyll makes the energy.",
        "Chlorophyll takes in the light so that energy can be stored in the leaf.",
    ]
    plants().add_answers(pasted(f"{WORKSHEET}\n{each}" for each in own))
    alone = plants().scorer.score(own)["score"].tolist()
    assert plants().scores["score"].tolist() == pytest.approx(alone, abs=0.15) and max(alone) > 1


def test_a_right_answer_below_a_prompt_is_not_the_worksheets(plants):
    prompts = "1. What do leaves take in by day?", "2. What else do you know?"
    plants().add_answers(pasted(f"{prompts[0]}\nThey take in sunlight.\n{prompts[1]}\n{own}" for own in OWN))
    assert "sunlight" not in plants().rubric.question and "leaves take in" in plants().rubric.question


@pytest.mark.parametrize("own", [OWN, [""] * 4])
def test_an_answer_that_the_whole_class_copied_stays_a_copy(plants, own):
    copied = "Chlorophyll in the leaf takes in sunlight, and the plant stores all of that energy as glucose."
    plants().add_answers(Pasted("\n\n".join(f"{copied} {each}" for each in own)))
    assert plants().version == 1 and plants().near_copies
