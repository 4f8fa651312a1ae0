"""A worksheet's own wording, which comes back in every answer and is no student's work."""

import re
from collections.abc import Sequence

from rubricspace.files.documents.phrases import phrases
from rubricspace.files.labels import words_of
from rubricspace.rubric.model import Rubric

_SENTENCE_END = re.compile(r"(?<=[.?!:])\s+|\n|_{3,}|\.{4,}")
_SAMPLE = 100  # answers
_FEWEST = 3  # answers that must have it
_SHARE = 0.6  # of the answers, since some students delete it
_LEAST_WORDS = 8
_LONG_SENTENCE = 10  # words, which a class does not arrive at by itself


def shared_wording(texts: Sequence[str], rubric: Rubric) -> str:
    """The sentences that most answers hold word for word, and that the rubric's question and source lack.

    A class may also share a right answer, or a copied one. So some of it must ask or instruct, and the
    answers must have words of their own.
    """
    texts = [text for text in texts if text]
    texts = texts[:: len(texts) // _SAMPLE + 1]
    plain = [_plain(text) for text in texts]
    needed = max(_FEWEST, _SHARE * len(texts))
    if len(set(plain)) < needed:
        return ""
    found = (_shared_sentences(text, plain, needed) for text in texts[:: len(texts) // 5 + 1])
    sentences = _printed(max(found, key=lambda each: len("".join(each))))
    given = _plain(f"{rubric.question} {rubric.source}")
    wording = " ".join(each for each in sentences if _plain(each) not in given)
    return wording if len(wording.split()) >= _LEAST_WORDS else ""


def with_question_wording(rubric: Rubric, wording: str) -> Rubric:
    """As part of the question, the wording earns nothing and makes no near-copy."""
    return rubric.replace(question=f"{rubric.question}\n\n{wording}".strip())


def _shared_sentences(text: str, answers: list[str], needed: float) -> list[str]:
    sentences = dict.fromkeys(" ".join(each.split()) for each in _SENTENCE_END.split(text))
    plain = {each: words for each in sentences if (words := _plain(each)).strip()}
    return [each for each, words in plain.items() if sum(words in answer for answer in answers) >= needed]


def _printed(sentences: list[str]) -> list[str]:
    """The prompts, the heading above them, and long sentences. A short one below a prompt may answer it."""
    prompts = [place for place, sentence in enumerate(sentences) if _is_prompt(sentence)]
    return [
        sentence
        for place, sentence in enumerate(sentences)
        if prompts and (place < prompts[0] or place in prompts or len(sentence.split()) >= _LONG_SENTENCE)
    ]


def _is_prompt(sentence: str) -> bool:
    clauses = (_plain(clause).strip() for clause in re.split(r"[,)]| [-–—] ", sentence)[:2])
    openings = (phrases("picture", "printed"), phrases("worksheet", "instruction"))
    return sentence.endswith(("?", ":")) or any(each.match(clause) for clause in clauses for each in openings)


def _plain(text: str) -> str:
    return f" {' '.join(words_of(text))} "
