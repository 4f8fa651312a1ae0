import tomllib

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from streamlit.testing.v1 import AppTest

from rubricspace.bundled import ROOT
from rubricspace.ui import palette
from rubricspace.ui.show import plain

_PIECES = [*"\\`*_[]()<>#|~$&!:-+=.1a \n", "&amp;", "http://x.y", "![a](b)", "<img src=x>", "1. ", "---"]


@given(st.lists(st.sampled_from(_PIECES), max_size=8).map(lambda pieces: "".join(pieces)).filter(str.strip))
def test_markdown_reads_plain_text_as_that_text(text):
    opening, inline, _ = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(plain(text))
    assert opening.type == "paragraph_open"
    assert {token.type for token in inline.children} == {"text"}
    assert inline.children[0].content.replace("\u2060", "") == " ".join(text.split())


def test_an_ordinary_sentence_is_left_alone():
    sentence = 'The axis "Darwin\'s voyage" has 2.5 points (of 10): add one, or re-read it.'
    assert plain(sentence) == sentence


def test_a_refusal_is_shown_and_a_fault_shows_no_details():
    def page():
        import streamlit as st

        from rubricspace.errors import InputError
        from rubricspace.ui import errors, show

        def refuse():
            raise InputError("Not **that**.")

        show.flashes()
        st.button("Go", on_click=errors.guarded(refuse))
        errors.report(KeyError("a student's name"))

    app = AppTest.from_function(page).run()
    app.button[0].click().run()
    assert app.error[0].value == r"Not \*\*that\*\*."
    assert "saved work is safe" in app.error[1].value and "name" not in app.error[1].value


def test_charts_and_highlights_share_their_colours():
    theme = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))["theme"]
    assert tuple(theme["chartCategoricalColors"]) == palette.COLOURS
