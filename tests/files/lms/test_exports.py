"""The shapes that course systems and forms export."""

# ruff: noqa: E501

import json
from pathlib import Path

import pytest

from rubricspace import InputError
from rubricspace.files import Columns, guess_columns, names_of, read_answers, read_table, set_aside

A, B = "Water moves towards the saltier side", "The cell swells up and then bursts"
OUTSIDE = Path(__file__).parents[4] / "shared" / "lms"


def source(*lines):
    return "export.csv", "\n".join(lines).encode()


SHAPES = {
    "Moodle quiz in Spanish": (
        source(
            "Apellido(s),Nombre,Dirección de correo,Estado,Comenzado el,Tiempo requerido,Calificación/10,Pregunta 1,Respuesta 1",
            f"Ruiz,Eva,e@x.es,Finalizado,3 de febrero de 2026 09:00,5 minutos,7,Explica la ósmosis con tus palabras,{A}",
            f"Gil,Leo,l@x.es,Finalizado,3 de febrero de 2026 09:01,6 minutos,4,Explica por qué se hincha una célula,{B}",
            "Promedio general,,,,,,5.5,,",
        ),
        Columns("Dirección de correo", "Respuesta 1", ("Nombre", "Apellido(s)"), "Calificación/10"),
    ),
    "Moodle quiz in a language without labels": (
        source(
            "Sukunimi,Etunimi,Sähköpostiosoite,Tila,Aloitettiin,Suorituskerran kesto,Arvosana/10,Vastaus 1",
            f"Aho,Eva,e@x.fi,Palautettu,3. helmikuuta 2026 09:00,5 min 3 sek,7,{A}",
            f"Salo,Leo,l@x.fi,Palautettu,3. helmikuuta 2026 09:01,6 min 1 sek,4,{B}",
            "Kokonaiskeskiarvo,,,,,,5.5,",
        ),
        Columns("Sähköpostiosoite", "Vastaus 1"),
    ),
    "Moodle worksheet in French": (
        source(
            "Identifiant,Nom complet,Statut,Note,Note maximale,Dernière modification (travail remis),Texte en ligne,Feedback par commentaires",
            f'Participant11,Eva Roy,Remis pour évaluation,,"20,00","mardi 3 février 2026, 09:00",{A},Relis le cours sur les membranes',
            f'Participant12,Leo Gay,Remis pour évaluation,,"20,00","mardi 3 février 2026, 09:01",{B},Un bon début mais trop court',
        ),
        Columns("Identifiant", "Texte en ligne", ("Nom complet",), "Note"),
    ),
    "anonymous Microsoft Forms": (
        source(
            "ID,Start time,Completion time,Email,Name,Total points,Why?,Points - Why?,Feedback - Why?",
            f"1,2/3/26 9:00:00,2/3/26 9:05:00,anonymous,,3,{A},3,Well put and quite clear",
            f"2,2/3/26 9:01:00,2/3/26 9:06:00,anonymous,,1,{B},1,Say why the water moves",
        ),
        Columns("ID", "Why?", (), "Points - Why?"),
    ),
    "Google Forms without addresses": (
        source(
            "Timestamp,What is your name?,Explain osmosis.",
            f"2026/02/03 9:00:00 AM GMT+1,Eva Roy,{A}",
            f"2026/02/03 9:01:00 AM GMT+1,Leo Gay,{B}",
        ),
        Columns(None, "Explain osmosis.", ("What is your name?",)),
    ),
    "Qualtrics with two header records": (
        source(
            "StartDate,EndDate,Status,Progress,ResponseId,DistributionChannel,Q4",
            "Start Date,End Date,Response Type,Progress,Response ID,Distribution Channel,Explain osmosis to a friend",
            "2026-02-03 09:00,2026-02-03 09:05,1,100,R_0,preview,just a little test",
            f"2026-02-03 09:00,2026-02-03 09:05,0,100,R_1,anonymous,{A}",
            f"2026-02-03 09:01,2026-02-03 09:06,0,100,R_2,anonymous,{B}",
        ),
        Columns("ResponseId", "Q4"),
    ),
    "Blackboard with a row for each question": (
        source(
            "Username,Last Name,First Name,Question ID,Question,Answer,Possible Points,Auto Score,Manual Score",
            f"eroy,Roy,Eva,Question ID 1,Explain osmosis,{A},5,,4",
            "eroy,Roy,Eva,Question ID 2,Is it passive,true,1,1,",
            f"lgay,Gay,Leo,Question ID 1,Explain osmosis,{B},5,,2",
            "lgay,Gay,Leo,Question ID 2,Is it passive,false,1,0,",
        ),
        Columns("Username", "Answer 1", ("First Name", "Last Name"), "Manual Score 1"),
    ),
    "research data": (
        source("code,essay,rater_id,rater1,Rater 2", f"p1,{A},7,3,4", f"p2,{B},8,1,2"),
        Columns("code", "essay", raters=("rater1", "Rater 2")),
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_columns_are_guessed(shape):
    file, wanted = SHAPES[shape]
    assert vars(guess_columns(read_table(file))) == vars(wanted) | {"candidates": (wanted.text,)}
    answers = read_answers(file)
    assert answers["text"].tolist() == [A, B]
    assert answers["id"].nunique() == 2


def test_several_columns_of_prose_are_named_and_one_can_be_chosen():
    file = source("Email address,Grade/10,Response 1,Response 2", f"e@x.org,7,{A},{B}", f"l@x.org,4,{B},{A}")
    with pytest.raises(InputError, match='"Response 1", "Response 2"'):
        read_answers(file)
    assert read_answers(file, text_column="response 2")["text"].tolist() == [B, A]
    assert guess_columns(read_table(file), text_column="Response 2").grade is None  # the total of both
    with pytest.raises(InputError, match='no column "Essay"'):
        read_answers(file, text_column="Essay")


def test_a_gradebook_is_refused_with_advice(exports):
    with pytest.raises(InputError, match="download the responses"):
        read_answers(exports / "canvas_gradebook.csv")


def test_a_worksheet_tells_no_submission_from_a_submitted_file(exports):
    answers = read_answers(exports / "moodle_worksheet.csv").set_index("id")
    assert answers.loc["Participant 903", ["text", "problem"]].tolist() == ["", ""]
    assert "zip" in answers["problem"]["Participant 904"]


def test_a_zip_supplies_the_file_that_the_worksheet_lacks(exports, make):
    archive = make.zip({"Pia Strand_904_assignsubmission_file/essay.txt": A})
    answers = read_answers([exports / "moodle_worksheet.csv", ("all.zip", archive)])
    counted = answers[set_aside(answers) == ""]
    assert len(counted) == 5
    assert counted[counted["name"] == "Pia Strand"]["text"].tolist() == [A]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("10 March 2026 9:02 AM", "9 March 2026 10:01 AM"),
        ("9 March 2026 1:00 PM", "9 March 2026 11:00 AM"),
        ("1. März 2026 08:00", "28. Februar 2026 09:00"),
        ("mardi 1 décembre 2026 08:00", "lundi 30 novembre 2026 09:00"),
        ("01/03/2026 08:00", "28/02/2026 09:00"),
        ("3/1/2026 8:00", "2/28/2026 9:00"),
        ("2026-03-01 08:00:00", "2026-02-28 09:00:00"),
    ],
)
def test_the_latest_attempt_counts_wherever_it_stands(later, earlier):
    answers = read_answers(source("id;when;text", f"a;{later};{A}", f"b;{earlier};{A}", f"A;{earlier};{B}"))
    assert set_aside(answers).tolist() == ["", "", "Attempt 1 of 2 is set aside: the latest counts."]
    assert (set_aside(answers, "first") == "").tolist() == [False, True, True]


def test_an_empty_attempt_does_not_displace_a_written_one():
    answers = read_answers(source("id,text", f"a,{A}", f"a,{B}", "a,-"))
    assert set_aside(answers).tolist()[1:] == ["", "Attempt 3 of 3 is set aside: it is empty."]


def test_different_students_are_never_taken_for_attempts():
    numbered = read_answers(source("id,name,text", f"1,Eva Roy,{A}", f"1,Leo Gay,{B}", f",Kim Day,{B}"))
    assert numbered["id"].tolist() == ["1", "1 (Leo Gay)", "Kim Day"]
    namesakes = read_answers(source("name,text", f"Eva,{A}", f"Eva,{B}"))
    assert namesakes["id"].tolist() == ["Eva", "Eva (2)"]


def test_names_come_first_name_first():
    table = read_table(source("Nom,Prénom,Réponse", f"Roy,Eva,{A}"))
    assert names_of(table, guess_columns(table)).tolist() == ["Eva Roy"]


@pytest.mark.skipif(not OUTSIDE.exists(), reason="the folder of exports is not here")
def test_a_folder_of_exports_with_known_content():
    for name, wanted in json.loads((OUTSIDE / "expected.json").read_text(encoding="utf-8")).items():
        if wanted["answer_column"]:
            answers = read_answers(OUTSIDE / name)
            assert answers["id"].tolist() == wanted["ids"], name
            assert "".join(answers["text"][0].split()) == "".join(wanted["first_text"].split()), name
            assert answers["id"][answers["text"] == ""].tolist() == wanted["blank_ids"], name
