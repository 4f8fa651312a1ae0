import pytest

from rubricspace.files import read_answers

SEEN, MORE = "Water moves.", "Salt stays."
WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="1F3864"/>'
STYLES = f"""
<w:style w:styleId="Key"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Pale"><w:rPr>{WHITE}</w:rPr></w:style>
<w:style w:styleId="Heir"><w:basedOn w:val="Pale"/></w:style>
<w:style w:styleId="Ring"><w:basedOn w:val="Ring"/></w:style>
<w:style w:styleId="Banner"><w:basedOn w:val="Pale"/><w:pPr>{NAVY}</w:pPr></w:style>
<w:style w:styleId="Grid"><w:tblStylePr><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr></w:style>"""


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, look="", own=""):
    return f"<w:p><w:pPr>{own}</w:pPr>{text if text[0] == '<' else run(text, look)}</w:p>"


def table(inside, cell="", whole=""):
    return (
        f"<w:tbl><w:tblPr>{whole}</w:tblPr><w:tr><w:tc><w:tcPr>{cell}</w:tcPr>{inside}</w:tc></w:tr></w:tbl>"
    )


def box(inside, fill="FFFFFF", offset=0):
    """Word writes each text box twice, the second time for old readers."""
    content = f"<w:txbxContent>{inside}</w:txbxContent>"
    shape = f'<wps:spPr><a:solidFill><a:srgbClr val="{fill}"/></a:solidFill></wps:spPr>{content}'
    place = f'<wp:positionH><wp:posOffset>{offset}</wp:posOffset></wp:positionH><wp:extent cx="9" cy="9"/>'
    drawing = f"<w:drawing><wp:anchor>{place}<wps:wsp>{shape}</wps:wsp></wp:anchor></w:drawing>"
    new = f"<mc:Choice>{drawing}</mc:Choice>"
    return f"<w:r><mc:AlternateContent>{new}<mc:Fallback>{content}</mc:Fallback></mc:AlternateContent></w:r>"


def photo(width, height):
    extent = f'<wp:extent cx="{width * 12700}" cy="{height * 12700}"/>'
    return paragraph(f"<w:r><w:drawing><wp:inline>{extent}<a:blip/></wp:inline></w:drawing></w:r>")


@pytest.mark.parametrize(
    "more",
    [
        paragraph(MORE, WHITE),
        paragraph(MORE, '<w:color w:val="F8F8F2"/>'),
        paragraph(MORE, '<w:color w:val="auto" w:themeColor="background1"/>'),
        paragraph(MORE, '<w:sz w:val="2"/>'),
        paragraph(MORE, '<w:w w:val="1"/>'),
        paragraph(MORE, "<w:vanish/>"),
        paragraph(MORE, "<w14:textFill><w14:noFill/></w14:textFill>"),
        paragraph(MORE, '<w:rStyle w:val="Key"/>'),
        paragraph(MORE, own='<w:pStyle w:val="Heir"/>'),
        paragraph(MORE, '<w:color w:val="1F3864"/>', NAVY),
        paragraph(MORE, '<w:highlight w:val="black"/>'),
        paragraph(MORE, own='<w:ind w:left="-30000"/>'),
        table(paragraph(MORE, '<w:color w:val="1F3864"/>'), NAVY),
        paragraph(box(paragraph(MORE, WHITE))),
        paragraph(box(paragraph(MORE), offset=20_000_000)),
        paragraph(f"<m:oMath><m:r><w:rPr>{WHITE}</w:rPr><m:t>{MORE}</m:t></m:r></m:oMath>"),
    ],
)
def test_text_that_cannot_be_seen_is_left_out(make, read, more):
    assert read("a.docx", make.docx(paragraph(SEEN) + more, styles=STYLES)) == (SEEN, MORE, "")


@pytest.mark.parametrize(
    "more",
    [
        paragraph(MORE, WHITE, NAVY),
        paragraph(MORE, own=NAVY),
        paragraph(MORE, WHITE + '<w:highlight w:val="darkBlue"/>'),
        paragraph(MORE, own='<w:pStyle w:val="Banner"/>'),
        paragraph(MORE, own='<w:pStyle w:val="Ring"/>'),
        paragraph(MORE, '<w:color w:val="auto"/>', '<w:pStyle w:val="Heir"/>'),
        paragraph(MORE, '<w:rStyle w:val="Key"/><w:vanish w:val="0"/>'),
        paragraph(MORE, '<w:color w:val="A6A6A6"/><w:sz w:val="12"/>'),
        paragraph(MORE, own=f"<w:rPr>{WHITE}</w:rPr>"),
        paragraph(run(MORE) + run(" ", WHITE)),
        table(paragraph(MORE, WHITE), NAVY),
        table(paragraph(MORE, WHITE), whole='<w:tblStyle w:val="Grid"/>'),
        paragraph(box(paragraph(MORE, WHITE), "102040")),
    ],
)
def test_text_that_can_be_seen_counts(make, read, more):
    assert read("a.docx", make.docx(paragraph(SEEN) + more, styles=STYLES)) == (f"{SEEN}\n\n{MORE}", "", "")


def test_a_white_letter_between_words_is_a_space(make, read):
    assert read("a.docx", make.docx(paragraph(run("Water") + run("x", WHITE) + run("moves."))))[0] == SEEN


def test_boxes_notes_and_drop_caps_keep_sentences_whole(make, read):
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = paragraph("W", own='<w:framePr w:dropCap="drop"/>')
    body += paragraph(run("ater") + note + box(paragraph(MORE)) + run(" moves.")) + paragraph("The end.")
    notes = "".join(
        f'<w:footnote w:id="{id}">{paragraph(text)}</w:footnote>'
        for id, text in [(1, "Unused."), (2, "Fresh.")]
    )
    assert read("a.docx", make.docx(body, footnotes=notes))[0] == f"{SEEN}\n\n{MORE}\n\nThe end.\n\nFresh."


def math(tag, **parts):
    inside = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())
    return f"<m:oMath><m:{tag}>{inside}</m:{tag}></m:oMath>"


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        (run("Only ") + math("f", num="1", den="2") + run("."), "Only 1/2."),
        (run("1") + math("f", num="1", den="2"), "1 1/2"),
        (math("f", num="a+b", den="c"), "(a+b)/c"),
        (math("sSup", e="𝑥", sup="2"), "x^2"),
        (math("sSub", e="CO", sub="2"), "CO2"),
        (math("rad", deg="", e="a+b"), "√(a+b)"),
        (math("d", e="a"), "(a)"),
        (run("10") + run("3", '<w:vertAlign w:val="superscript"/>'), "10^3"),
        (run("A") + '<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>' + run("B"), "A→B"),
        (run("SelecƟon ﬁts Ōsaka soŌly"), "Selection fits Ōsaka softly"),
    ],
)
def test_equations_symbols_and_ligatures_read_as_typed(make, read, inside, text):
    assert read("a.docx", make.docx(paragraph(inside)))[0] == text


@pytest.mark.parametrize(
    "typed",
    [
        "Ada Quill, Biology 9B",
        "Name: Ada Quill",
        "Summarise the text about osmosis in your own words.",
        "Why does the cell swell in fresh water?",
        "Sorry, my laptop broke so I wrote it all by hand and took a photo.",
        "Ecco la foto del mio riassunto.",
    ],
)
def test_a_photo_with_a_name_or_a_question_is_left_for_a_person(make, read, typed):
    text, _, problem = read("a.docx", make.docx(paragraph(typed) + photo(400, 300)))
    assert (text, "picture" in problem) == ("", True)


@pytest.mark.parametrize(
    ("typed", "size"),
    [("Mitochondria", (70, 70)), ("My answer is that water moves to the salt.", (400, 300))],
)
def test_a_short_answer_beside_a_logo_or_a_diagram_is_read(make, read, typed, size):
    assert read("a.docx", make.docx(photo(*size) + paragraph(typed))) == (typed, "", "")


def test_only_a_link_or_only_hidden_text_is_left_for_a_person(make, read):
    link = paragraph(f'<w:hyperlink r:id="rId4">{run("Osmosis final")}</w:hyperlink>')
    assert "only a link" in read("a.docx", make.docx(link))[2]
    assert "hidden" in read("a.docx", make.docx(paragraph(SEEN, WHITE)))[2]


def test_a_class_table_keeps_what_each_cell_hides_or_shows(make):
    cells = [
        paragraph("Answer"),
        paragraph(SEEN) + paragraph(MORE, WHITE),
        photo(300, 200),
        paragraph("a &lt;br&gt; b"),
    ]
    rows = zip(["Name", "Eva Roy", "Leo Gay", "Kim Day"], cells, strict=True)
    body = "".join(f"<w:tr><w:tc>{paragraph(name)}</w:tc><w:tc>{cell}</w:tc></w:tr>" for name, cell in rows)
    answers = read_answers(("a.docx", make.docx(f"<w:tbl>{body}</w:tbl>")))
    assert answers["text"].tolist() == [SEEN, "", "a <br> b"]
    assert answers["hidden_text"].tolist() == [MORE, "", ""]
    assert (answers["problem"] != "").tolist() == [False, True, False]
