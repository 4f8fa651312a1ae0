"""What a question asks for: a list or an explanation, and how many items."""

import re
from dataclasses import dataclass
from itertools import pairwise

from rubricspace.grammar.tagging import tagged, telling
from rubricspace.grammar.tokens import Grammar, Words, content, grammar_of, written
from rubricspace.rubric.wording import count_asked

_REACH = 3  # words from "give" to its number
_HEADING = 10  # words, at most
_LAST = 6  # sentences; those before them tell a story


@dataclass(frozen=True)
class Request:
    text: str = ""  # the sentences that ask, without any story before them
    lists: bool = False  # it asks for reasons, causes or the like, and for nothing else
    count: int | None = None  # any so many of them


def request_of(question: str, language: str) -> Request:
    grammar = grammar_of(language)
    parts = [part for words in tagged(question, grammar)[-_LAST:] for part in _requests(words, grammar)]
    counts = [_count(part, grammar) for part in parts]
    listing = [
        bool(count) or any(t.word in grammar.lists for t in part)
        for part, count in zip(parts, counts, strict=True)
    ]
    text = " ".join(map(written, parts)) or question
    if not any(listing):
        return Request(text)
    if any(_kinds_counted(part, grammar) > 1 for part in parts):  # "two advantages and one drawback"
        return Request(text, True)
    place = next((i for i, count in enumerate(counts) if count), listing.index(True))
    own, others = (
        _told(parts[place], grammar),
        [_told(part, grammar) for i, part in enumerate(parts) if i != place],
    )
    # "What are the aims of X? Give four aims." is one request, and so is "Give two causes and explain each."
    restates = (
        bool(counts[place])
        and len(own.difference(*others) - grammar.lists) <= 2
        and not _continues(parts[place])
    )
    if any(len(other - own) > 1 for other in others) and not restates:
        return Request(text)
    return Request(text, True, counts[place])


def choice_in(golden: str) -> int | None:
    """The 3 of a mark scheme that opens with "Any three of:"."""
    heading, colon, _ = golden.strip().partition(":")
    return count_asked(heading) if colon and len(heading.split()) <= _HEADING else None


def _kinds_counted(part: Words, grammar: Grammar) -> int:
    """How many things a number is asked of."""
    return sum(
        (token.word in grammar.numbers or token.word.isdigit())
        and (before.word in grammar.asking | grammar.at_least or before.pos == "CCONJ" or before.is_mark(","))
        and before.word not in grammar.language.either
        for before, token in pairwise(part[:-1])
    )


def _requests(words: Words, grammar: Grammar) -> list[Words]:
    """The parts of a sentence that each ask for something."""
    asks = grammar.asking | grammar.questions
    if not any(token.word in asks or token.text == "?" for token in words):
        return []
    parts: list[Words] = [[]]
    for i, token in enumerate(words):
        is_joint = token.pos == "CCONJ" or token.is_mark(",;")
        asked = next((at for at, t in enumerate(parts[-1]) if t.word in asks), len(parts[-1]))
        has_asked = content(parts[-1][asked + 1 :]) > 0
        if is_joint and has_asked and any(t.word in asks for t in words[i + 1 : i + 3]):
            parts.append([])
        parts[-1].append(token)
    return parts


def _continues(part: Words) -> bool:
    return part[0].pos in ("CCONJ", "PUNCT", "ADV")


def _told(part: Words, grammar: Grammar) -> set[str]:
    pairs = zip(part, telling(part, grammar), strict=True)
    return {
        t.word
        for t, tells in pairs
        if tells and t.pos != "NUM" and t.word not in grammar.asking | grammar.at_least
    }


def _count(part: Words, grammar: Grammar) -> int | None:
    """The number in "give two" or "at least 3", but not in "name the three" or "explain how three"."""
    for i, token in enumerate(part[:-1]):
        number = int(token.word) if re.fullmatch("[1-9]", token.word) else grammar.numbers.get(token.word)
        before = part[max(i - _REACH, 0) : i]
        if (
            not number
            or not before
            or token.nested
            or not part[i + 1].spaced
            or before[-1].word in grammar.language.articles
        ):
            continue
        is_article = token.word in grammar.language.articles or token.word == "uno"
        is_noun = any(
            t.pos == "DET" and t.word in grammar.language.articles for t in before
        )  # "the state has"
        asked = (
            not is_noun
            and any(t.word in grammar.asking for t in before)
            and not any(
                (t.is_noun or t.pos in ("SCONJ", "ADP")) and t.word not in grammar.asking for t in before[-1:]
            )
        )
        names_kind = any(
            t.word in grammar.lists or t.word + "s" in grammar.lists or t.word + "n" in grammar.lists
            for t in part[i + 1 : i + 3]
        )
        if (asked or before[-1].word in grammar.at_least or (names_kind and number > 1)) and (
            names_kind or not is_article
        ):
            return number
    return None
