from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rubricspace.files import read_documents

SEEN, MORE = "Water moves.", "Salt stays."


def text(words, x=50, y=500, size=12, before=""):
    return f"q {before} BT /F1 {size} Tf {x} {y} Td ({words}) Tj ET Q "


def image(width, height, grey="80"):
    return f"q {width} 0 0 {height} 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID {grey}> EI Q "


BAND = "q {} rg 40 490 300 30 re f Q ".format
FIRST = text(SEEN, y=700)
FIELD = f"/Subtype /Widget /FT /Tx /T (a) /V ({MORE}) /Rect [50 600 400 650] "
TYPED = f"/Subtype /FreeText /Contents ({MORE}) /Rect [50 600 400 650] "


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize(
    "more",
    [
        text(MORE, before="1 g"),
        text(MORE, before="0 0 0 0.02 k"),
        text(MORE, y=700, before="1 g"),
        text(MORE, size=1),
        text(MORE, 500, 5000, before="0.1 0 0 0.1 0 0 cm"),
        text(MORE, before="3 Tr"),
        text(MORE, x=700),
        text(MORE, y=-40),
        text(MORE, before="0 0 1 1 re W n"),
        text(MORE) + BAND("1 1 1"),
        BAND("0 0 0.5") + text(MORE, before="0 0 0.5 rg"),
    ],
)
def test_text_that_cannot_be_seen_is_left_out(make, read, more, turn):
    assert read("a.pdf", make.drawn_pdf(more + FIRST, page=f"/Rotate {turn}")) == (SEEN, MORE, "")


@pytest.mark.parametrize(
    "more",
    [
        BAND("0 0 0.5") + text(MORE, before="1 g"),
        image(300, 520, "10") + text(MORE + " " * 3, before="1 g"),
        text(MORE, before="0.7 g"),
        text(MORE, size=6),
        text(MORE, 5, 50, size=1, before="10 0 0 10 0 0 cm"),
        text(MORE, before="1 g 1 Tr"),
        text(MORE, x=575),
        text(MORE, 50.7, 499.3, before="1 g") + text(MORE),
    ],
)
def test_text_that_can_be_seen_counts(make, read, more):
    lead = "In fresh water a cell swells up."
    found, hidden, _ = read("a.pdf", make.drawn_pdf(text(lead, y=700) + more))
    assert (found.split(), hidden) == (f"{lead} {MORE}".split(), "")


@pytest.mark.parametrize("note", [FIELD, TYPED])
def test_typed_text_follows_its_question(make, read, note):
    page = text("What stays?", y=700) + text("What moves?")
    assert (
        read("a.pdf", make.drawn_pdf(page, annotations=[note]))[0] == f"What stays?\n\n{MORE}\n\nWhat moves?"
    )


@pytest.mark.parametrize("note", [FIELD, TYPED])
@pytest.mark.parametrize("hiding", ["/F 2", "/DA (/Helv 12 Tf 1 1 1 rg)", "/DA (/Helv 1 Tf 0 g)"])
def test_typed_text_can_be_hidden_too(make, read, note, hiding):
    assert read("a.pdf", make.drawn_pdf(FIRST, annotations=[note + hiding])) == (SEEN, MORE, "")


def test_a_file_that_only_forbids_copying_is_read_and_one_with_a_password_is_not(read):
    folder = Path(__file__).with_name("locked")
    assert read("a.pdf", (folder / "no_copying.pdf").read_bytes()) == (SEEN, "", "")
    assert "password" in read("a.pdf", (folder / "password.pdf").read_bytes())[2]


def test_a_blank_that_was_filled_in_later_is_read_in_its_sentence(make, read):
    page = text("Water moves by") + text("into the cell.", 220) + text(MORE, y=485) + text("osmosis", 150)
    assert read("a.pdf", make.drawn_pdf(page))[0] == f"Water moves by osmosis into the cell.\n{MORE}"


def test_drop_caps_fractions_and_powers(make, read):
    cap = text("ater moves to the", 90, 720) + text("saltier side.", 90, 706) + text("W", 50, 692, 40)
    assert read("a.pdf", make.drawn_pdf(cap))[0] == "Water moves to the saltier side."
    half = text("Only ", 50) + text("1", 80, 508) + "80 504 7 0.5 re f " + text("2", 80, 493)
    half += text(" of 10", 88) + text("3", 118, 505, 8) + text(" stay.", 123)
    assert read("a.pdf", make.drawn_pdf(half))[0] == "Only 1/2 of 10^3 stay."


def test_running_headers_and_page_numbers_stay_out_of_the_sentence(make, read):
    bodies = ["On page 2 we see that water moves", "to the saltier side of", "the membrane."]
    pages = [
        text(f"Cells and water {number + 40}", y=770) + text(body, y=700) + text(f"- {number} -", 300, 30)
        for number, body in enumerate(bodies, 1)
    ]
    content = make.drawn_pdf(*pages)
    assert read("a.pdf", content)[0] == read_documents(("a.pdf", content))["text"][0] == " ".join(bodies)
    assert read("a.pdf", make.drawn_pdf(text("1", y=750)))[0] == "1"


@pytest.mark.parametrize(
    ("page", "notes"),
    [
        (image(600, 760) + text("Scanned with CamScanner", 400, 10), []),
        (image(600, 700) + text("Ada Quill, 9B", y=760), []),
        (image(600, 800) + text(SEEN, before="3 Tr"), []),
        (
            text("Ada Quill", y=760)
            + "".join(f"50 {y} m {'90 99 99 400 500 300 c ' * 9} S " for y in range(20)),
            [],
        ),
        (text("Why do cells swell?", y=760), ["/Subtype /Ink /Rect [50 300 500 700]"]),
        (
            text("Osmosis final"),
            ["/Subtype /Link /Rect [48 495 130 515] /A << /S /URI /URI (https://a.example) >>"],
        ),
    ],
)
def test_scans_handwriting_and_links_are_left_for_a_person(make, read, page, notes):
    found, _, problem = read("a.pdf", make.drawn_pdf(page, annotations=notes))
    assert (found, "by hand" in problem) == ("", True)


def test_a_scanned_source_gives_its_recognised_text(make):
    scan = make.drawn_pdf(image(600, 800) + text(SEEN, before="3 Tr"))
    assert read_documents(("a.pdf", scan))["text"][0] == SEEN


def test_several_visitors_can_read_at_once(make, read):
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda number: read("a.pdf", make.pdf(f"Answer {number}"))[0], range(12))
    assert list(found) == [f"Answer {number}" for number in range(12)]
