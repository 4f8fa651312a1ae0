"""The analysers. Each turns texts into sentences of words with parts of speech, lemmas and heads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from rubricspace.cohesion.analysers import chunks, content, parser
from rubricspace.grammar import hanta
from rubricspace.grammar.sentences import ROOT, Sentence, Word, split
from rubricspace.text import get_language

__all__ = ["CONTENT_WORDS", "ROOT", "Analyser", "Sentence", "Word", "load_analyser"]

CONTENT_WORDS = "content words"


@dataclass(frozen=True)
class Analyser:
    name: str
    language: str
    annotate: Callable[[list[Sentence]], None]
    parses: bool = False

    def read(self, texts: Sequence[str]) -> list[list[Sentence]]:
        documents = [split(text, self.language) for text in texts]
        self.annotate([sentence for document in documents for sentence in document])
        return documents


def load_analyser(language: str, *, parse: bool = True) -> Analyser:
    """The best analyser at hand for a language, loaded; with `parse` off, the best but spaCy."""
    get_language(language)
    if parse and (pipeline := parser.installed(language)):
        parser.load(pipeline)
        return Analyser(f"spaCy {pipeline}", language, partial(_parse, pipeline, language), parses=True)
    if language in hanta.MODELS:
        hanta.load(language)
        return Analyser("HanTa", language, partial(_chunk, hanta.tag, language))
    return Analyser(CONTENT_WORDS, language, partial(_chunk, content.tag, language))


def _parse(pipeline: str, language: str, sentences: list[Sentence]) -> None:
    parser.parse(sentences, pipeline)
    if language == "de":
        for sentence in sentences:
            _check_german_nouns(sentence)


def _check_german_nouns(sentence: Sentence) -> None:
    """Take the nouns and their lemmas from HanTa, which knows compounds where spaCy guesses by endings."""
    tagged = [Word(word.start, word.end, word.text) for word in sentence]
    hanta.tag(tagged, "de")
    for i, (word, other) in enumerate(zip(sentence, tagged, strict=True)):
        if other.is_noun and (word.is_noun or word.text[0].isupper()):
            word.pos, word.lemma = other.pos, other.lemma
        elif word.is_noun and not (i and word.text[0].isupper()):
            word.pos = "X"


def _chunk(tag: Callable[[Sentence, str], None], language: str, sentences: list[Sentence]) -> None:
    for sentence in sentences:
        tag(sentence, language)
        chunks.attach(sentence)
