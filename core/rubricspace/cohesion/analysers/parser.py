"""Dependencies from a spaCy pipeline, where one is installed."""

from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

from rubricspace.cohesion.analysers.tree import ROOT, Node, Sentence

# The labels of the English (ClearNLP), German (TIGER) and other (Universal Dependencies) pipelines.
_LABELS = {
    "subject": "csubj nsubj nsubjpass nsubj:pass sb",
    "conjunct": "conj cj",
    "modifier": "amod poss prep relcl acl acl:relcl appos nmod ag pg mnr rc app",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}


def installed(language: str) -> str | None:
    """The name of the largest pipeline that is installed for a language."""
    genre = "web" if language == "en" else "news"
    names = (f"{language}_core_{genre}_{size}" for size in ("lg", "md", "sm"))
    return next((name for name in names if find_spec(name)), None) if find_spec("spacy") else None


@cache
def load(name: str) -> Any:
    """The pipeline, without what finds names and lemmas."""
    import spacy
    from thinc.api import use_ops

    with use_ops("numpy", use_blis=False):  # NumPy multiplies matrices twice as fast as spaCy's own BLIS
        return spacy.load(name, exclude=["ner", "lemmatizer", "senter"])


def parse(sentences: list[Sentence], name: str) -> None:
    """Give each word its head and role."""
    from spacy.tokens import Doc

    pipeline = load(name)
    docs = (
        Doc(
            pipeline.vocab,
            words=[sentence[0].text[0].upper() + sentence[0].text[1:], *(word.text for word in sentence[1:])],
            spaces=[a.end < b.start for a, b in pairwise(sentence)] + [False],
            sent_starts=[True] + [False] * (len(sentence) - 1),
        )
        for sentence in sentences
    )
    for sentence, doc in zip(sentences, pipeline.pipe(docs, batch_size=128), strict=True):
        for word, token in zip(sentence, doc, strict=True):
            _copy(token, word)


def _copy(token: Any, word: Node) -> None:
    word.pos, word.role = token.pos_, _ROLES.get(token.dep_, "")
    word.head = ROOT if token.head.i == token.i else token.head.i
    word.finite = word.is_verb and token.morph.get("VerbForm") == ["Fin"]
    if token.morph.get("Poss"):
        word.pos = "PRON"
    if word.pos == "ADJ" and token.head.pos_ in ("NOUN", "PROPN") and word.role != "conjunct":
        word.role = "modifier"
