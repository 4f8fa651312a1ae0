"""Rubrics as teachers keep them. The texts are model-written."""

import contextlib
import csv
import io
import unicodedata
import zipfile
from xml.sax.saxutils import escape

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricspace import InputError, Rubric
from rubricspace.files import write_table
from rubricspace.rubric.importing import PASTED, read_one, read_rubrics
from rubricspace.rubric.table import to_table

GRID = [
    ["Criteria", "Excellent (4)", "Good (3)", "Fair (1,5)", "Missing (0)"],
    [
        "Nectar",
        "Clearly explains that bees gather nectar from flowers.",
        "Mentions nectar",
        "Vague",
        "Absent",
    ],
    ["Drying", "The bees fan the nectar until its water evaporates.", "Mentions fanning", "Vague", "Absent"],
    ["Style and spelling", "Reads well, with no errors", "A few errors", "Many errors", "Unreadable"],
]


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, 2):
                sheet.write_row(number, 1, row)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_docx(*blocks):
    """A cell is a text, or a text with the number of columns that it spans."""

    def lines(text):
        return "".join(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in text.split("\n"))

    def cell(text, span=1):
        return f'<w:tc><w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>{lines(text)}</w:tc>'

    def table(rows):
        cells = ("".join(cell(*c) if isinstance(c, tuple) else cell(c) for c in row) for row in rows)
        return f"<w:tbl><w:tr>{'</w:tr><w:tr>'.join(cells)}</w:tr></w:tbl>"

    body = "".join(lines(block) if isinstance(block, str) else table(block) for block in blocks)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped(
        {"word/document.xml": f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'}
    )


def as_open_document(kind, rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text", "table")
    )
    inside = f'<office:{kind}><table:table table:name="Sheet1">{body}</table:table></office:{kind}>'
    content = (
        f"<office:document-content {spaces}><office:body>{inside}</office:body></office:document-content>"
    )
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def pasted(text):
    return read_one(PASTED, text.encode())


def table(*rows):
    return read_one("rubric.xlsx", as_xlsx(Sheet1=rows))


def points(criteria):
    return [(each.name, each.points) for each in criteria]


MARKDOWN = "\n".join(f"| {' | '.join(row)} |" for row in [GRID[0], ["---"] * 5, *GRID[1:]])
TWO_LINES = [
    ["Criteria", ("Level of achievement", 4)],
    ["", "Excellent\n4 points", "Good\n3 points", "Fair\n1.5 points", "Missing\n0 points"],
    *GRID[1:],
    [("Total", 4), "/12"],
]
FILES = {
    "comma.csv": as_csv(GRID),
    "semicolon.csv": as_csv([[], *GRID, [""] * 5], ";", "cp1252"),
    "unicode.txt": as_csv(GRID, "\t", "utf-16"),
    "chat.md": MARKDOWN.encode(),
    "book.xlsx": as_xlsx(Notes=[["Ask Sam about the deadline"]], Sheet2=GRID),
    "rising.xlsx": as_xlsx(Sheet1=[[row[0], *row[:0:-1]] for row in GRID]),
    "turned.xlsx": as_xlsx(
        Sheet1=[["Level", *(row[0] for row in GRID[1:])], *list(zip(*GRID, strict=True))[1:]]
    ),
    "points row.xlsx": as_xlsx(
        Sheet1=[["", "Excellent", "Good", "Fair", "Missing"], ["Points", 4, 3, 1.5, 0], *GRID[1:]]
    ),
    "calc.ods": as_open_document("spreadsheet", GRID),
    "writer.odt": as_open_document("text", GRID),
    "word.docx": as_docx([["Name:", "", "Date:", ""]], GRID),
    "merged.docx": as_docx(TWO_LINES),
    "sections.docx": as_docx(GRID[:3], "Writing", [GRID[0], GRID[3]]),
}


@pytest.mark.parametrize("name", FILES)
def test_a_table_reads_the_same_however_it_is_kept(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    rubric = Rubric.load(tmp_path / name)
    assert [(axis.name, axis.points, axis.examples) for axis in rubric.axes] == [
        ("Nectar", 4, ("Bees gather nectar from flowers.",)),
        ("Drying", 4, ("The bees fan the nectar until its water evaporates.",)),
    ]
    assert points(rubric.by_hand) == [("Style and spelling", 4)]
    assert points(rubric.by_hand[0].levels) == [("Excellent", 4), ("Good", 3), ("Fair", 1.5), ("Missing", 0)]
    assert rubric.by_hand[0].levels[1].description == "A few errors"
    assert read_one(name, FILES[name]).notes == []


def test_a_document_gives_its_title_and_question():
    document = as_docx(
        "Honey, year 8", "Question: How do bees make honey?", GRID, "Model answer: They dry nectar."
    )
    rubric = read_one("a.docx", document).rubric
    assert (rubric.title, rubric.question, rubric.golden) == (
        "Honey, year 8",
        "How do bees make honey?",
        ("They dry nectar.",),
    )


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        (["50%", "30%", "20%"], [50, 30, 20]),
        ([0.5, 0.3, 0.2], [50, 30, 20]),
        (["x2", "x1", "x1"], [8, 4, 4]),
        ([3, 2, 1], [12, 8, 4]),
    ],
)
def test_weights_scale_the_levels(weights, expected):
    rubric = table(*([*row, weight] for row, weight in zip(GRID, ["Weight", *weights], strict=True))).rubric
    assert [each.points for each in rubric.criteria] == expected
    assert rubric.axes[0].levels[1].points == expected[0] * 0.75


def test_points_in_the_cells_and_ranges():
    rubric = table(
        ["Criterion", "Strong", "Adequate", "Weak"],
        [
            "1. Causes of the war (10 pts)",
            "9-10 pts: Identifies alliances and militarism",
            "5–8 pts: Names one",
            "0-4 pts: None",
        ],
        ["2. Organization", "Logical order (5)", "Some order (3)", "No order (0)"],
    ).rubric
    assert points(rubric.axes[0].levels) == [("Strong", 10), ("Adequate", 8), ("Weak", 4)]
    assert (rubric.axes[0].name, rubric.axes[0].examples) == ("Causes of the war", ())
    assert {"alliances", "militarism"} <= set(rubric.axes[0].descriptors)
    assert points(rubric.by_hand) == [("Organization", 5)]


def test_levels_without_points_are_counted_and_that_is_said():
    rubric, notes, _ = table(
        ["", "Beginning", "Developing", "Proficient"],
        ["Cell structure", "No parts", "Some", "States that plant cells have a wall"],
    )
    assert points(rubric.axes[0].levels) == [("Proficient", 2), ("Developing", 1), ("Beginning", 0)]
    assert "no points" in notes[0]


def test_a_row_for_each_level():
    rubric = table(
        ["Criterion", "Level", "Points", "Description"],
        ["Inertia", "Full", 2, "Explains that a body keeps its velocity unless a force acts"],
        ["", "None", 0, "Absent"],
        ["Clarity", "Clear", 1, ""],
        ["Clarity", "Unclear", 0, ""],
    ).rubric
    assert rubric.axes[0].examples == ("A body keeps its velocity unless a force acts",)
    assert points(rubric.by_hand[0].levels) == [("Clear", 1), ("Unclear", 0)]


def test_criteria_that_name_no_idea_are_marked_by_hand(tmp_path):
    rows = [
        ["CATEGORY", "4", "3", "2", "1", "Score"],
        ["Main Idea", "Clearly states the main idea of the passage.", "Mostly", "Partly", "Barely", ""],
        [
            "Use of evidence",
            "Provides relevant, accurate details from the text.",
            "Mostly",
            "Partly",
            "Barely",
            "",
        ],
    ]
    (tmp_path / "r.csv").write_bytes(as_csv(rows))
    rubric = Rubric.load(tmp_path / "r.csv")
    assert (points(rubric.by_hand), rubric.axes) == ([("Main Idea", 4), ("Use of evidence", 4)], ())
    holistic = table(
        ["Score", "Description"], [3, "A full answer"], [2, "A partial answer"], [0, "No answer"]
    ).rubric
    assert points(holistic.by_hand) == [("Overall", 3)]


def test_other_languages():
    german = (
        "Kriterium;Erwartung;Punkte\nLicht;Die Pflanze nimmt mit dem Chlorophyll das Licht auf.;1,5\n"
        "Rechtschreibung;;1\nSumme;;2,5\n"
    )
    rubric, notes, _ = read_one("r.csv", german.encode("cp1252"))
    assert (rubric.language, points(rubric.criteria), notes) == (
        "de",
        [("Licht", 1.5), ("Rechtschreibung", 1)],
        [],
    )
    spanish = (
        "Criterios\tExcelente (3)\tRegular (1)\tInsuficiente (0)\n"
        "Selección\tExplica que los más aptos dejan más descendencia.\tLa nombra\tNo la menciona\n"
        "Ortografía\tSin errores\tPocos\tMuchos"
    )
    rubric = pasted(spanish).rubric
    assert (rubric.language, rubric.axes[0].examples) == ("es", ("Los más aptos dejan más descendencia.",))
    assert pasted(unicodedata.normalize("NFD", spanish)).rubric == rubric


CANVAS = """Rubric Name,Criteria Name,Criteria Description,Criteria Enable Range,\
Rating Name,Rating Description,Rating Points,Rating Name,Rating Description,Rating Points
Tides,Moon,The moon's gravity pulls on the oceans.,false,\
Full Marks,,5,Partial,"Names the moon, only",2.5,No Marks,,0
Tides,Grammar,,true,Good,,2,Poor,,0
"""


def test_canvas():
    rubric = read_one("r.csv", CANVAS.encode()).rubric
    assert (rubric.title, rubric.axes[0].examples) == ("Tides", ("The moon's gravity pulls on the oceans.",))
    assert points(rubric.axes[0].levels) == [("Full Marks", 5), ("Partial", 2.5), ("No Marks", 0)]
    assert points(rubric.by_hand) == [("Grammar", 2)]
    two = (CANVAS + "Seasons,Tilt,The axis of the Earth is tilted.,false,Yes,,1,No,,0\n").encode()
    assert [each.rubric.title for each in read_rubrics("r.csv", two)] == ["Tides", "Seasons"]
    with pytest.raises(InputError, match=r"2 rubrics.*Seasons"):
        read_one("r.csv", two)


@pytest.mark.parametrize(
    "shape",
    [
        "{} ({} points)", "- {} [{}]", "• {} – {} pts", "1. {}: {}", "{1} marks: {0}", "({1}) {0}",
        "a) {} ..... {}",
        "{}\t{}",
        "{1} points for stating that {0}", "* {} ({}P)", "{};{}", "{}, {} pts",
    ],
)  # fmt: skip
def test_a_list_of_ideas_with_points(shape):
    ideas = {
        "Water boils at 100": "2",
        "Darwin published his book in 1859": "1,5",
        "Salt raises the boiling point": "1",
    }
    rubric, notes, _ = pasted("\n".join(shape.format(*pair) for pair in ideas.items()))
    assert [(axis.examples[0], axis.points) for axis in rubric.axes] == list(
        zip(ideas, [2, 1.5, 1], strict=True)
    )
    assert notes == []


def test_a_mark_scheme():
    rubric, notes, _ = pasted(
        """Why do leaves wilt? (2 marks)
        Any two from, 1 mark each:
        - Transpiration: water evaporates from the leaves
          Do not accept: the plant is thirsty
        - The roots take up too little water
        - Cells lose their turgor pressure
        Misconceptions:
        - Plants get their food from the soil (-0.5)
        Total: 3""".replace("\n        ", "\n")
    )
    assert (rubric.question, rubric.best_of) == ("Why do leaves wilt?", 2)
    assert points(rubric.axes)[:2] == [("Transpiration", 1), ("The roots take up too little water", 1)]
    assert rubric.axes[0].counter_examples == ("the plant is thirsty",)
    assert points(rubric.misconceptions) == [("Plants get their food from the soil", 0.5)]
    assert notes == ["The total is given as 3, but the criteria add up to 2."]


def test_nothing_is_left_out_in_silence():
    rubric, notes, _ = table(
        ["Idea", "Points"],
        ["Part A", ""],
        ["Ice is less dense than water", 2],
        ["Ice floats on the lake", ""],
    )
    assert [axis.points for axis in rubric.axes] == [2, 1]
    assert ["Part A" in notes[0], "Ice floats" in notes[1]] == [True, True]
    with pytest.raises(InputError, match='"Ice floats" has "lots" for its points'):
        table(["Idea", "Points"], ["Ice floats", "lots"])


FOREIGN = {
    "empty.csv": b"",
    "empty.toml": b"\n",
    "empty.docx": as_docx(""),
    "empty.xlsx": as_xlsx(Sheet1=[]),
    "header.csv": as_csv(GRID[:1]),
    "settings.toml": b'title = "Only a title"',
    "project.toml": b'[project]\nname = "x"',
    "answers.csv": b"id,text,grade\ns1,Bees gather nectar from flowers,2\ns2,They make it from pollen,1\n",
    "graded.csv": b"Answer,Points\nBees gather nectar from flowers,2\nThey make it from pollen,0\n",
    "untitled.csv": b"s1,Bees gather nectar from flowers,2\ns2,They make it from pollen,1\n",
    "gradebook.csv": b"Student,ID,Quiz 1 (10),Quiz 2 (10)\nAda Berg,1,7,9\nBo Chen,2,8,6\n",
    "class.csv": b"Name,Points\nAda Berg,7\nBo Chen,8\n",
    "marks.csv": b"Name,Q1 (2),Q2 (3)\nAda Berg,1,2\nBo Chen,2,3\n",
    "budget.csv": b"Item,Price,Quantity\nPens,2.5,10\nPaper,4,3\n",
    "sales.csv": b"Category,2023,2024,2025\nPens,25,10,3\nPaper,40,30,5\n",
    "timetable.docx": as_docx([["", "Monday", "Tuesday"], ["9:00", "Maths", "Art"]]),
    "essay.docx": as_docx(
        "Bees", "Bees gather nectar [1]. They fan it.", "Honey keeps for years.", "It is sweet (2)."
    ),
    "shopping.txt": b"- milk\n- eggs\n- bread\n",
    "photo.xlsx": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_an_empty_or_foreign_file_is_refused(name):
    with pytest.raises(InputError):
        read_rubrics(name, FOREIGN[name])


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "other_levels",
    [[], [{"name": "A*", "points": 2}, {"name": "Level 1", "points": 0.5, "description": "So-so work"}]],
)
def test_an_exported_table_reads_back(kind, other_levels):
    rubric = read_one("r.csv", as_csv(GRID)).rubric
    more = {
        "name": "=Style: of bees (2)",
        "descriptors": ["wax", "9,8"],
        "counter_examples": ["No.", "Never."],
        "hint": "Where?",
        "levels": other_levels,
    }
    wrong = {"name": "Pollen", "examples": ["Explains that honey is pollen.", "It is pollen."]}
    rubric = rubric.replace(
        axes=[*rubric.axes, more],
        misconceptions=[wrong],
        best_of=2,
        detail=1.5,
        question="How?",
        golden=["They dry it."],
    )
    assert read_one(f"r.{kind}", write_table(to_table(rubric), kind)) == (rubric, [], False)


CELLS = st.sampled_from(
    [
        "",
        "Criteria",
        "Points",
        "Level",
        "Weight",
        "Good (2)",
        "Poor",
        "0",
        "2",
        "-1",
        "50%",
        "Total",
        "Question",
        "Description",
        "Bees gather sweet nectar",
        "Criteria Name",
        "Rating Points",
        "any 2",
        "•",
    ]
)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.lists(CELLS, max_size=4), max_size=5), st.sampled_from(["r.csv", PASTED]))
def test_any_table_gives_a_rubric_or_a_refusal(rows, name):
    with contextlib.suppress(InputError):
        assert all(each.rubric.criteria for each in read_rubrics(name, as_csv(rows, "\t")))


def test_what_is_pasted_may_be_rougher():
    from_word = "Criteria\tExcellent\n4 points\tPoor\n1 point\nNectar\tBees gather nectar from flowers\tNone"
    assert points(pasted(from_word).rubric.axes[0].levels) == [("Excellent", 4), ("Poor", 1)]
    assert points(pasted("Bees gather nectar 2\nThey fan it 1,5").rubric.axes) == [
        ("Bees gather nectar", 2),
        ("They fan it", 1.5),
    ]
    bare = pasted("Bees gather nectar from flowers\nWater boils at 100")
    assert ([axis.points for axis in bare.rubric.axes], len(bare.notes)) == ([1, 1], 1)
    assert (
        pasted(
            "1 mark each, up to a maximum of 2:\n- thin walls\n- moist lining\n- large area"
        ).rubric.best_of
        == 2
    )


@pytest.mark.parametrize(
    "statements",
    [
        {
            "Der Schüler erklärt, dass die Zellen Glucose aufnehmen": "Die Zellen nehmen Glucose auf",
            "Es wird deutlich, dass sich das Wasser erwärmt": "Das Wasser erwärmt sich",
            "Nennt, dass Pilze keinen Zucker bilden können": "Pilze können keinen Zucker bilden",
            "Erkennt, dass Bienen Nektar sammeln und ihn trocknen": "Bienen sammeln Nektar und trocknen ihn",
        },
        {
            "De leerling legt uit dat dijken het water tegenhouden": "Dijken houden het water tegen",
            "Uit het antwoord blijkt dat de bodem daalt": "De bodem daalt",
        },
        {"Idea that glucose is stored as starch": "Glucose is stored as starch"},
    ],
)
def test_a_statement_loses_its_lead_in_and_stays_a_sentence(statements):
    (found,) = read_rubrics(PASTED, "\n".join(f"{line} (2)" for line in [*statements, "Style"]).encode())
    assert [axis.examples[0] for axis in found.rubric.axes] == list(statements.values())
