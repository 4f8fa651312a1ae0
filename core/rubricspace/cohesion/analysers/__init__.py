"""The analysers. Each turns texts into sentences of tagged words, and gives every word a head.

The tags are the same under each, so a text has the same concepts and fragments with or without spaCy.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from rubricspace.cohesion.analysers import chunks, parser
from rubricspace.cohesion.analysers.tree import ROOT, Node, Sentence
from rubricspace.grammar.sentences import Word, split_each
from rubricspace.grammar.tagging import tag
from rubricspace.grammar.tokens import Words, grammar_of
from rubricspace.text import get_language

__all__ = ["ROOT", "Analyser", "Node", "Sentence", "load_analyser"]


@dataclass(frozen=True)
class Analyser:
    name: str
    language: str
    attach: Callable[[list[Sentence]], None]
    parses: bool = False

    def read(self, texts: Sequence[str]) -> list[list[Sentence]]:
        grammar = grammar_of(self.language)
        documents = [
            [_nodes(words, tag(text, words, grammar)) for words in sentences]
            for text, sentences in zip(texts, split_each(texts, self.language), strict=True)
        ]
        self.attach([sentence for document in documents for sentence in document])
        return documents


def _nodes(words: list[Word], tokens: Words) -> Sentence:
    return [Node(word.start, word.end, token, token.pos) for word, token in zip(words, tokens, strict=True)]


def load_analyser(language: str, *, parse: bool = True) -> Analyser:
    """The best analyser at hand for a language; with `parse` off, the best but spaCy."""
    get_language(language)
    if parse and (pipeline := parser.installed(language)):
        parser.load(pipeline)
        return Analyser(f"spaCy {pipeline}", language, partial(parser.parse, name=pipeline), parses=True)
    return Analyser("word forms" if grammar_of(language).is_romance else "HanTa", language, chunks.attach)
