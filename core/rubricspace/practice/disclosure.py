"""What students may be shown of an idea without being handed the answer."""

from functools import lru_cache

from rubricspace.reports.advice import passages
from rubricspace.rubric import Axis, Rubric
from rubricspace.scoring import Scorer
from rubricspace.text import sentences, tokenize
from rubricspace.text.languages import content_stems

_QUOTATION = 4  # words in a row, in a name
_MOST_OF_IT = 0.75  # of a statement's words, from where a hint or a passage is that statement over again
_OPENING = 6  # words that point to a paragraph
_stems = lru_cache(maxsize=512)(content_stems)


class Disclosure:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._rubric = scorer, scorer.rubric
        ideas = (text for axis in self._rubric.axes for text in axis.descriptors + axis.examples)
        self._answers = " ".join([*self._rubric.golden, *ideas])
        self._wording = _words(self._answers)

    def name(self, axis: Axis, draft: str) -> str:
        """Nothing if it quotes an answer, says most of its statement, or has a telling word that is new."""
        rubric, name = self._rubric, _words(axis.name)
        if not rubric.axes or (len(name.split()) >= _QUOTATION and name in self._wording):
            return ""
        seen = self._stems(f"{rubric.question} {rubric.source} {self.hint(axis)}")
        unwritten = self._stems(axis.name) - self._stems(draft)
        is_telling = unwritten & self._stems(self._answers) - seen
        return "" if is_telling or (unwritten and self._share(axis.name, axis) > 0.5) else axis.name

    def hint(self, axis: Axis) -> str:
        """Nothing if it is the statement. A question about it is not."""
        is_statement = self._share(axis.hint, axis) >= _MOST_OF_IT and "?" not in axis.hint
        return "" if is_statement else axis.hint

    def passage(self, axis: Axis) -> tuple[str, bool]:
        """The part of the source to reread, and whether that is only the start of its paragraph.

        It is where the statement was taken from the source, and the passage would serve it up.
        """
        passage = passages(self._scorer).get(axis.id, "")
        quoted = any(_words(statement) in _words(passage) for statement in axis.examples)
        if not quoted and not _reworded(self._stems(" ".join(axis.examples[:1])), passage, self._rubric):
            return passage, False
        paragraphs = (" ".join(each.split()) for each in self._rubric.source.splitlines())
        opening = next((each for each in paragraphs if passage[:40] in each), passage).split()[:_OPENING]
        while len(opening) > 2 and self._share(" ".join(opening), axis) > 0.5:
            opening.pop()
        return " ".join(opening) + " …", True

    def _share(self, text: str, axis: Axis) -> float:
        """How much a text has of what the idea's statement adds to the question."""
        said = self._stems(" ".join(axis.examples[:1])) - self._stems(self._rubric.question)
        return len(said & self._stems(text)) / max(len(said), 1)

    def _stems(self, text: str) -> frozenset[str]:
        return _stems(text, self._rubric.language)


def _reworded(statement: frozenset[str], passage: str, rubric: Rubric) -> bool:
    """Whether a sentence of the passage and the statement have nearly all their words in common."""
    parts = (_stems(span.of(passage), rubric.language) for span in sentences(passage))
    return any(len(part & statement) > _MOST_OF_IT * len(part | statement) for part in parts)


@lru_cache(maxsize=512)
def _words(text: str) -> str:
    return f" {' '.join(tokenize([text]).of(0))} "
