"""From a text as teachers type it, with its bullets, headings and notes of points, to its claims."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain, repeat

from rubricspace.grammar.phrases import main_verb, noun_phrases, with_complement, without_openers
from rubricspace.grammar.pronouns import takes_up_all
from rubricspace.grammar.sentences import split
from rubricspace.grammar.tagging import tagged
from rubricspace.grammar.tokens import (
    Grammar,
    Token,
    Words,
    capitalised,
    content,
    grammar_of,
    phrase_at,
    size,
    trimmed,
    written,
)
from rubricspace.rubric.point_notes import Note
from rubricspace.studies.design.claims.cutting import LISTS, LONG, PLAIN, cut_after, framed, ideas_in
from rubricspace.studies.design.claims.notes import MARK, marked
from rubricspace.studies.design.claims.references import Context, leans_back

_BULLET = re.compile(
    r"(?m)(?:^[ \t]*(?:[-–*·]+(?!\d)|\(?\d{1,2}[.):](?!\d)|\(?[a-h][.)](?=\s)|\(?i{1,3}\))|[•▪●])[ \t]*"
)
_IN_BRACKETS = re.compile(r"\[([A-Z][^\[\]]{,400}?\.)\]")  # a whole sentence
_NUMBERING = re.compile(r"(?<!\S)(?:\((?:\d|[a-h]|i{1,3}|iv)\)|\d\))\s+")
_WRAP = re.compile(r"(?m)(^.{40,}[\w,][ \t]*)\r?\n(?=\w)")  # a long line that ends in mid-sentence
_LABEL_WORDS, _ANNOUNCEMENT = 4, 10  # at most


@dataclass(frozen=True, eq=False)
class Claim:
    words: Words
    grammar: Grammar
    label: str = ""  # what the teacher called it, before a colon
    points: float = 0  # from a note such as "(2 points)"

    @property
    def text(self) -> str:
        text = capitalised(written(self.words))
        return text + "." * (not text.rstrip("\"”»’'").endswith(("?", ".", "!")))

    @property
    def announces(self) -> bool:
        """Whether it only says that a list follows: "The builders faced several obstacles"."""
        verb = main_verb(self.words) or 0
        aside = next((i for i in range(verb) if self.words[i].pos == "ADP"), verb)  # "A lake with many types"
        lists = [i for i, t in enumerate(self.words) if t.word in self.grammar.lists and not aside < i < verb]
        counted = any(
            t.pos == "NUM" or t.word in self.grammar.determiners
            for i in lists
            for t in self.words[max(i - 2, 0) : i]
        )
        return counted and size(self.words) <= _ANNOUNCEMENT and not any(t.is_mark(":,") for t in self.words)

    @property
    def stands_alone(self) -> bool:
        return not leans_back(self.words, self.grammar)

    @property
    def faults(self) -> int:
        """How many things unfit it to be a statement."""
        is_speech = any(token.text in '"“”«»„?!' for token in self.words)
        return (not self.stands_alone) + is_speech + (size(self.words) > LONG)


def claims_of(
    text: str, language: str, question: str = "", zeal: int = PLAIN, *, differences: bool = False
) -> list[Claim]:
    """`question` is what the text answers or follows on from. Of `differences`, "A, while B" is one."""
    grammar = grammar_of(language)
    asked = tagged(question, grammar)[-3:]
    claims, frame, context = list[Claim](), list[Token](), Context(asked, grammar)
    for words, label, (points, each), is_item in _sentences(text, grammar):
        if is_item:  # each item of a list speaks of the question's subject, and not of the item above
            context = Context(asked or [claim.words for claim in claims[:1]], grammar)
        if claims and takes_up_all(words, grammar):
            words, points = _resumed(claims, words, points, grammar)
        elif not claims and asked:
            words = _answering(words, asked[-1], grammar)
        words = without_openers(words, grammar)
        asks = next((i for i, token in enumerate(words) if token.word in grammar.questions), None)
        if asks == 0 and main_verb(words) is None:
            words = frame + words  # "You need to know how A. Also what B."
        elif asks:
            frame = words[: asks - (words[asks - 1].pos == "ADP")]
        ideas = ideas_in(words, grammar, max(zeal, LISTS * each))
        if differences and any(phrase_at(words, at, grammar.contrasts) for at in range(len(words))):
            ideas = [trimmed(words)]
        label, points = label * (len(ideas) == 1), points / (1 if each else len(ideas) or 1)
        claims += [Claim(context.resolve(idea), grammar, label, points) for idea in ideas]
    return claims


def claims_by_sentence(sentences: Iterable[Words], grammar: Grammar) -> Iterator[list[Claim]]:
    """For running prose, such as a source."""
    context, last = Context([], grammar), list[Claim]()
    for words in sentences:
        if last and takes_up_all(words, grammar):
            words, _ = _resumed(list(last), words, 0, grammar)
        last = [Claim(context.resolve(idea), grammar) for idea in ideas_in(words, grammar)]
        yield last


def unwrapped(text: str) -> str:
    """With wrapped lines joined, so that a name at a line's start opens no sentence."""
    is_wrapped = any(text[wrap.end()].islower() for wrap in _WRAP.finditer(text))
    return _WRAP.sub(r"\1 ", text) if is_wrapped else text


def _sentences(text: str, grammar: Grammar) -> Iterator[tuple[Words, str, Note, bool]]:
    """Each sentence, its label and points, and whether it opens a bullet. A bare item gets its heading."""
    heading: Words = []
    for piece, notes, is_item in _pieces(text, grammar.code):
        for whole, note in _noted(piece, notes, grammar):
            if whole[-1].is_mark(":"):
                heading = [*whole[:-1], replace(whole[-1], spaced=False)]
                continue
            words, label = _labelled(trimmed(whole), grammar)
            if heading and words and main_verb(words) is None and not label:
                runs_on = len(heading) > 1 and heading[-2].pos in ("ADP", "SCONJ", "PART", "AUX", "VERB")
                words = framed(heading[: len(heading) - runs_on], words, grammar)
            if content(words) or size(words) > 1:
                yield words, label, note, is_item


def _pieces(text: str, code: str) -> Iterator[tuple[str, list[Note], bool]]:
    """Sentences without their numbering, the points noted in each, and whether it opens a bullet."""
    text, notes = marked(text)
    text = _IN_BRACKETS.sub(r"\1", re.sub(r"(?<=\w)\.\.\.(?=\w)", "…", text))
    for number, item in enumerate(_BULLET.split(text)):
        blocks = re.split(r"\n\s*\n|(?<=:)\s*\n", _NUMBERING.sub("", unwrapped(item)))
        spans = [(block, words[0].start, words[-1].end) for block in blocks for words in split(block, code)]
        for place, (block, start, end) in enumerate(spans):
            piece = block[start : end + block.startswith(MARK, end)]
            count = piece.count(MARK)
            yield " ".join(piece.split()), notes[:count], number > 0 and not place
            del notes[:count]


def _noted(piece: str, notes: list[Note], grammar: Grammar) -> Iterable[tuple[Words, Note]]:
    """A sentence with several notes of points is as many ideas."""
    sentences = tagged(piece.replace(MARK, ""), grammar)
    if len(notes) > 1 and len(sentences) == 1:
        heads = accumulate(piece.split(MARK)[:-1])
        sentences = cut_after(sentences[0], [sum(map(len, split(h, grammar.code))) for h in heads], grammar)
    if 1 < len(notes) != len(sentences):
        notes = [Note(sum(note.points for note in notes))]
    return zip(sentences, chain(notes, repeat(Note())), strict=False)


def _labelled(words: Words, grammar: Grammar) -> tuple[Words, str]:
    """ "Cost: the plant is dear to build" is a name and a claim."""
    colon = next((i for i, token in enumerate(words) if token.is_mark(":–—-")), 0)
    label, rest = words[:colon], words[colon + 1 :]
    is_label = 0 < size(label) <= _LABEL_WORDS and not any(
        t.is_finite or t.word in grammar.lists | grammar.openers for t in label
    )
    if not is_label or not rest:
        return words, ""
    is_kind = size(label) == 1 and any(label[0].word + end in grammar.lists for end in ("s", "e", "n", "es"))
    name = "" if is_kind else capitalised(written(label))  # "Drawback" does not say which
    return words if main_verb(rest) in (None, 0) else tagged(written(rest), grammar)[0], name


def _resumed(claims: list[Claim], words: Words, points: float, grammar: Grammar) -> tuple[Words, float]:
    """ "A. This does B." is "A, which does B": one idea if it is short, and else a second one."""
    comma, *link = grammar.resumption.split()
    tail = [Token(comma, "PUNCT", spaced=False), *(Token(word, "SCONJ") for word in link), *words[1:]]
    last = claims[-1].words
    if size(last + tail) <= LONG - 6 and not any(token.word == link[-1] for token in last):
        return last + tail, points + claims.pop().points
    verb = main_verb(last) or 0
    end = next(
        (i for i, t in enumerate(last) if i > verb + 1 and (t.is_mark(",;:") or t.pos == "SCONJ")), len(last)
    )
    return last[:end] + tail, points


def _answering(words: Words, question: Words, grammar: Grammar) -> Words:
    """A bare answer in its question's words: "What is X?" and "A Y" make "X is a Y"."""
    question = [token for token in question if token.pos != "PUNCT" or token.nested]
    copula = next((i for i, token in enumerate(question[:4]) if token.word in grammar.copulas), 0)
    rest = question[copula + 1 :]
    subject = next((p for p in noun_phrases(rest, grammar) if p.start == 0), None)
    if (
        main_verb(words) is not None
        or not copula
        or not subject
        or any(t.is_finite or t.is_content for t in question[:copula])
    ):
        return words
    if any(t.is_finite or t.pos == "CCONJ" or t.word in grammar.lists for t in rest):
        return words
    end = with_complement(rest, subject, grammar).stop
    if words[0].pos in ("ADP", "SCONJ") and any(t.form == "participle" for t in rest[end : end + 1]):
        return [*rest[:end], question[copula], *rest[end:], *words]
    if words[0].pos in ("DET", "PART", "NOUN", "ADJ"):
        return [*rest, replace(question[copula], spaced=True), *words]
    return words
