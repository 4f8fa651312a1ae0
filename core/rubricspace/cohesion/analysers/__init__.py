"""The analysers. Each turns texts into sentences of tagged words, and gives every word a head.

The tags are the same under each, so a text has the same concepts and fragments with or without spaCy.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from rubricspace.cohesion.analysers import chunks, parser
from rubricspace.cohesion.analysers.tree import ROOT, Node, Sentence
from rubricspace.grammar.sentences import split
from rubricspace.grammar.tagging import tag
from rubricspace.grammar.tokens import grammar_of
from rubricspace.text import get_language

__all__ = ["ROOT", "Analyser", "Node", "Sentence", "load_analyser"]


@dataclass(frozen=True)
class Analyser:
    name: str
    language: str
    attach: Callable[[list[Sentence]], None]
    parses: bool = False

    def read(self, texts: Sequence[str]) -> list[list[Sentence]]:
        documents = [self._tagged(text) for text in texts]
        self.attach([sentence for document in documents for sentence in document])
        return documents

    def _tagged(self, text: str) -> list[Sentence]:
        grammar = grammar_of(self.language)
        return [
            [Node(w.start, w.end, t, t.pos) for w, t in zip(words, tag(text, words, grammar), strict=True)]
            for words in split(text, self.language)
        ]


def load_analyser(language: str, *, parse: bool = True) -> Analyser:
    """The best analyser at hand for a language; with `parse` off, the best but spaCy."""
    get_language(language)
    if parse and (pipeline := parser.installed(language)):
        parser.load(pipeline)
        return Analyser(f"spaCy {pipeline}", language, partial(parser.parse, name=pipeline), parses=True)
    return Analyser("word forms" if grammar_of(language).is_romance else "HanTa", language, chunks.attach)
