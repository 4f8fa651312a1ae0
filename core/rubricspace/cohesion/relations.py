"""The relations between concepts, read from the tree of any analyser."""

from collections.abc import Iterator
from dataclasses import dataclass

from rubricspace.cohesion.analysers import ROOT, Sentence
from rubricspace.cohesion.mentions import Mention, Reader
from rubricspace.grammar.tokens import grammar_of
from rubricspace.text import Span

_HEADING = 8  # words, at most
Relation = tuple[str, str]  # two concepts, in alphabetical order


@dataclass(frozen=True)
class Statement:
    """What one sentence adds to a map."""

    span: Span
    words: int
    mentions: list[Mention]
    relations: set[Relation]

    @property
    def concepts(self) -> set[str]:
        return {mention.concept for mention in self.mentions}


def statements(sentences: list[Sentence], language: str) -> list[Statement]:
    found: list[Statement] = []
    reader = Reader(grammar_of(language))
    for at, sentence in enumerate(sentences):
        named = {} if _is_heading(sentences, at) else reader.mentions(sentence)
        pairs = ((named[i].concept, named[j].concept) for i, j in _pairs(sentence, list(named)))
        relations = {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}
        span, words = Span(sentence[0].start, sentence[-1].end), sum(w.text[0].isalnum() for w in sentence)
        found.append(Statement(span, words, [*named.values()], relations))
    return found


def _is_heading(sentences: list[Sentence], at: int) -> bool:
    """A few words with no verb and no full stop, over prose. They say nothing, so they cannot stand apart."""
    sentence, is_under_prose = sentences[at], not at or sentences[at - 1][-1].text in ".!?"
    is_bare = len(sentence) <= _HEADING and sentence[-1].text not in ".!?" and not _has_verb(sentence)
    return is_bare and is_under_prose and any(map(_has_verb, sentences[at + 1 : at + 2]))


def _has_verb(sentence: Sentence) -> bool:
    return any(node.token.is_finite for node in sentence)


def _subject_first(sentence: Sentence, nodes: list[int]) -> list[int]:
    return sorted(nodes, key=lambda i: sentence[i].role != "subject")


def _pairs(sentence: Sentence, nodes: list[int]) -> Iterator[tuple[int, int]]:
    """Each mention with its partner. The members of a list share the relations of its first member."""
    partners = _partners(sentence, nodes)
    yield from partners.items()
    for member in (i for i in partners if sentence[i].role == "conjunct"):
        first = member
        while first in partners and sentence[first].role == "conjunct" and partners[first] < first:
            first = partners[first]
        later = [
            i for i, j in partners.items() if j == first and i > member and sentence[i].role != "conjunct"
        ]
        yield from ((member, other) for other in [*later, partners.get(first, first)])


def _partners(sentence: Sentence, nodes: list[int]) -> dict[int, int]:
    """For each mention but the main one: the noun that it depends on, or else the subject of its clause.

    A clause with no subject is led by its first mention, and a clause's lead looks to the clause above.
    """
    leads = {i: i for i in nodes}
    for i in _subject_first(sentence, nodes):
        leads.setdefault(_governor(sentence, i, nodes), i)
    partners = {}
    for i in nodes:
        above = _governor(sentence, i, nodes)
        while above != ROOT and leads.get(above, i) == i:
            above = _governor(sentence, above, nodes)
        partners[i] = leads.setdefault(above, i)
    return {i: j for i, j in partners.items() if i != j}


def _governor(sentence: Sentence, i: int, nodes: list[int]) -> int:
    """The nearest mention or clause above a word. A verb under an auxiliary is part of the same clause."""
    while (i := sentence[i].head) != ROOT:
        word = sentence[i]
        if i in nodes or word.head == ROOT:
            break
        if word.is_verb and (word.role or word.finite or sentence[word.head].pos != "AUX"):
            break
    return i
