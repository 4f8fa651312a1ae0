from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricspace.files import read_answers, write_table

SEEN, MORE = "Water moves.", "Salt stays."
HIDING = [
    "color:#fff", "COLOR: White !important", "color:rgb(250 250 250)", "color:hsl(0,0%,100%)",
    "color:transparent", "color:rgba(0,0,0,.02)", "color:navy;background:navy", "background-color:#000",
    "font-size:1px", "font-size:0", "font-size:.1em", "font:1pt Arial", "display:none", "display:/**/none",
    "visibility:hidden", "opacity:0", "position:absolute;left:-9999px", "height:0;overflow:hidden",
]  # fmt: skip


@pytest.fixture(params=["file", "cell"])
def page(request, read, read_cell):
    return read_cell if request.param == "cell" else lambda markup: read("a.html", markup.encode())


@pytest.mark.parametrize(
    "more",
    [
        *(f'<div style="{style}"><p><b>{MORE}</b></p></div>' for style in HIDING),
        f"<p hidden>{MORE}</p>",
        f'<font color="FFFFFF">{MORE}</font>',
        f'<style>p.a {{color: #fff}} p {{color: #000}}</style><p class="a">{MORE}</p>',
    ],
)
def test_text_that_cannot_be_seen_is_left_out(page, more):
    assert page(f"<p>{SEEN}</p>{more}") == (SEEN, MORE, "")


@pytest.mark.parametrize(
    "more",
    [
        f'<div style="background:#123"><p style="color:white">{MORE}</p></div>',
        f'<table><tr><td bgcolor="black"><font color="white">{MORE}</font></td></tr></table>',
        f'<p style="background:linear-gradient(red,blue);color:white">{MORE}</p>',
        f'<p style="font-size:0"><span style="font-size:14px">{MORE}</span></p>',
        f'<p style="color:white"><span style="color:#333;background:transparent">{MORE}</span></p>',
        f"<style>@media print {{p {{display:none}}}} p::before {{color:white}}</style><p>{MORE}</p>",
        f'<p><span style="float:left">S</span>{MORE[1:]}</p>',
        f'<p><input value="{MORE}"></p>',
        f"</body></html><textarea>{MORE}</textarea>",
    ],
)
def test_text_that_can_be_seen_counts(page, more):
    assert page(f"<p>{SEEN}</p>{more}") == (f"{SEEN}\n\n{MORE}", "", "")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>Only <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>.</p>", "Only 1/2."),
        ('<p>Only <img class="equation_image" alt="LaTeX: \\frac{1}{2}">.</p>', "Only 1/2."),
        ("<p>10<sup>3</sup> of CO<sub>2</sub></p>", "10^3 of CO2"),
        (f'<p>Water <span style="float:right">{MORE}</span>moves.</p>', f"{SEEN}\n\n{MORE}"),
    ],
)
def test_equations_and_boxes(page, markup, text):
    assert page(markup)[0] == text


@pytest.mark.parametrize(
    "typed",
    [
        "Use the <b> tag for bold",
        "Use <script>alert(1)</script> and <img src=x> and <b>bold</b>.",
        "Use the <b> tag for bold and </b> to end it",
        "Put it between <i> and </i>.",
        "Wrap it in <b>text</b> to make it bold",
        "<p> starts a paragraph and </p> ends it",
        "Use <br> for a line break",
        'Use <img src="a.png"> to show an image',
        "La balise <p> ouvre un paragraphe",
        "Write &lt; in HTML",
        "a < b and c > d",
    ],
)
def test_a_typed_answer_about_html_keeps_its_tags(read, read_cell, make, typed):
    assert read_cell(typed) == read_cell(f"<p>{escape(typed)}</p>") == (typed, "", "")
    assert read("a.txt", typed.encode())[0] == read("a.docx", make.docx(" " + typed))[0] == typed


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("Water <b>moves</b> in", "Water moves in"),
        ("O<sub>2</sub> is an element", "O2 is an element"),
        ("One <br> two", "One\ntwo"),
        ("<p>Use the <b> tag or the <p> tag</p>", "Use the <b> tag or the <p> tag"),
        ("<p>List<String> if a<b</p>", "List<String> if a<b"),
    ],
)
def test_an_editor_s_tags_go(read_cell, cell, text):
    assert read_cell(cell)[0] == text


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["<b>", "</b>", "<p>", "&lt;", "&", "<", "é", "cell"]), max_size=8))
def test_what_an_editor_escaped_comes_back_and_survives_saving(words):
    text = " ".join(["Cells", *words])
    answers = read_answers(("a.csv", f"id,text\n1,<p>{escape(text)}<i hidden>x</i></p>".encode("utf-8-sig")))
    again = read_answers(("a.csv", write_table(answers)))
    assert answers.to_numpy().tolist() == again.to_numpy().tolist() == [["1", text, "", "x"]]


def test_tangled_markup_is_left_for_a_person(page):
    assert "tangled" in page("<div>" * 5000 + SEEN + "</div>")[2]
    assert "tangled" in page(f'<p style="font-size:{"1" * 5000}">{SEEN}</p>')[2]
