from html.parser import HTMLParser
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricspace.rubric import Axis
from rubricspace.scoring import AxisEvidence, Explanation, Flag
from rubricspace.text import Span
from rubricspace.ui import palette
from rubricspace.ui.explanation import evidence, underline_key
from rubricspace.ui.highlight import legend, to_html


class Parsed(HTMLParser):
    """Each character of the text with the attributes of the mark over it. The numbers are left out."""

    def __init__(self, html):
        super().__init__()
        self.open, self.tags, self.characters = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.open.append((tag, dict(attributes)))

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        tag, attributes = self.open[-1]
        if tag != "span":
            self.characters += [(character, attributes if tag == "mark" else None) for character in data]


_HOSTILE = '"><img src=x>'
_SPANS = st.lists(
    st.builds(Span, st.integers(-2, 30), st.integers(-2, 30), st.sampled_from(["a", _HOSTILE, "flag"]))
)


@given(st.text("ab <>&\"'/\n🌱ש", max_size=25), _SPANS, _SPANS)
def test_the_text_survives_and_exactly_the_spans_are_marked(text, spans, strong):
    parsed = Parsed(to_html(text, spans, ["a", _HOSTILE], strong=strong))
    assert "".join(character for character, _ in parsed.characters) == text
    assert parsed.tags <= {"div", "mark", "span"}
    for place, (_, mark) in enumerate(parsed.characters):
        assert bool(mark) == any(span.start <= place < span.end for span in spans + strong)


def test_a_sentence_is_tinted_a_word_underlined_and_a_flag_is_wavy():
    html = to_html("abcd", [Span(0, 3, "A"), Span(2, 4, "copied")], ["A", "B"], strong=[Span(1, 2, "B")])
    a, b, c, d = (mark for _, mark in Parsed(html).characters)
    assert palette.idea_colour(0) in a["style"] and "solid" not in a["style"]
    assert f"solid {palette.idea_colour(1)}" in b["style"] and b["title"] == "B, A"
    assert "wavy" in c["style"] and "wavy" in d["style"] and "wavy" not in a["style"]


def test_doubt_is_dotted_unless_the_sentence_has_a_fault_too():
    unsure, wrong = Span(0, 2, "unsure"), Span(1, 3, "contradicts")
    marks = [mark["style"] for _, mark in Parsed(to_html("abc", [unsure, wrong])).characters]
    assert [("dotted" in each, "wavy" in each) for each in marks] == [(1, 0), (0, 1), (0, 1)]
    flags = [Flag(span.label, "", [span]) for span in (unsure, wrong)]
    assert ">Wavy line: contradicts. Dotted line: unsure.<" in underline_key(Explanation(0, [], [], flags))
    assert "Wavy" not in underline_key(Explanation(0, [], [], flags[:1]))


def cielab(tint, ground):
    """Of a see-through sRGB colour over a ground."""
    *colour, alpha = np.array(list(bytes.fromhex(tint[1:]))) / 255
    rgb = alpha * np.array(colour) + (1 - alpha) * np.array(list(bytes.fromhex(ground[1:]))) / 255
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(to_xyz @ ((rgb + 0.055) / 1.055) ** 2.4 / to_xyz.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("ground", ["#FFFFFF", "#14181D"])
def test_the_first_six_ideas_have_clearly_different_tints(ground):
    labels = list("abcdef")
    html = to_html("abcdef", [Span(at, at + 1, label) for at, label in enumerate(labels)], labels)
    tints = [mark["style"].split(";")[0].removeprefix("background:") for _, mark in Parsed(html).characters]
    for one, other in combinations(tints, 2):
        assert np.linalg.norm(cielab(one, ground) - cielab(other, ground)) > 10, (one, other)


def test_the_key_numbers_only_the_labels_in_use():
    html = legend(["A", _HOSTILE], [_HOSTILE, "<script>"])
    assert Parsed(html).tags == {"div", "span", "bdi"}
    assert ">2<" in html and ">1<" not in html


def test_a_missing_idea_and_a_passing_mention_are_not_highlighted():
    main, passing, stray = Span(0, 5, "A", 1), Span(6, 9, "A", 0.4), Span(6, 9, "B", 1)
    there = AxisEvidence(Axis(name="A"), 1.5, 2, [main], [main, passing])
    missing = AxisEvidence(Axis(name="B"), 0, 2, [stray], [stray])
    assert evidence(Explanation(2, [there, missing], [], [])) == ([main], [main])


def test_the_smallest_share_shows_its_sentence_but_points_for_trying_do_not():
    sentence = Span(0, 5, "A", 1)
    levels = [{"name": "Secure", "points": 2}, {"name": "Beginning", "points": 1}]
    slight = AxisEvidence(Axis(name="A"), 0.1, 2, [], [sentence])
    tried = AxisEvidence(Axis(name="B", levels=levels), 1, 2, [], [Span(6, 9, "B", 1)])
    assert evidence(Explanation(1.1, [slight, tried], [], []))[0] == [sentence]
