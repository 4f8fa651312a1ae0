"""A sentence's claims, as far as its small words and punctuation show them."""

import re
from itertools import pairwise

import numpy as np

from rubricspace.text.languages import Language
from rubricspace.text.tokens import Gap, tokenize

MOST_CLAUSES = 4
_PAUSE = re.compile(r"([,;:.])\s")


def clauses(text: str, language: Language) -> list[str]:
    """Pieces that each say something, and that make the text again when joined by spaces.

    A piece has two content words or more, unless it opens with a word such as "it" or is a list's item.
    """
    tokens = tokenize([text])
    words, links = tokens.of(0), language.links
    if language.conditions.intersection(words):  # neither half of "if A, then B" is claimed
        return [text]
    before = np.cumsum([0, *(word not in language.stop_words for word in words)])
    pauses = {}
    for at in range(1, len(words)):
        start = int(tokens.starts[at])
        mark = _PAUSE.search(text, tokens.ends[at - 1], start)
        linked = (
            words[at] in links
            and tokens.gaps[at] != Gap.JOINED
            and words[at - 1] not in links | language.auxiliaries | language.prepositions
        )
        if (mark or linked) and text.count("(", 0, start) <= text.count(")", 0, start):
            pauses[at] = mark[1] if mark else ""
    sizes = np.diff(before[[0, *pauses, len(words)]])
    is_list, commas = sizes.max() <= 2, list(pauses.values()).count(",")
    kept = [0]
    for (at, pause), right in zip(pauses.items(), sizes[1:], strict=True):
        left, word, following = before[at] - before[kept[-1]], words[at], "".join(words[at + 1 : at + 2])
        if is_list:
            cuts = left and right
        elif word in links:
            has_subject = following in language.pronouns | language.auxiliaries
            is_weak = word == language.conjunction and not pause  # it may join two nouns
            cuts = left >= 1 + is_weak * 2 and right >= 2 - has_subject
        elif pause == ",":  # after "because A", or between two long halves
            cuts = min(left, right) >= 3 - (words[kept[-1]] in links) and (
                commas == 1 or words[kept[-1]] in links
            )
        else:
            cuts = left and right
        if cuts:
            kept.append(at)
    while len(kept) > MOST_CLAUSES:  # the two shortest neighbours become one
        pairs = before[[*kept[2:], len(words)]] - before[kept[:-1]]
        del kept[int(pairs.argmin()) + 1]
    edges = [0, *tokens.starts[kept[1:]].tolist(), len(text)]
    return [text[start:end].strip() for start, end in pairwise(edges)]


def unlinked(clause: str, language: Language) -> str:
    """Without the "and" or "because" that tied it to the clause before."""
    first, _, rest = clause.partition(" ")
    return rest if rest and first.lower().rstrip(",") in language.links else clause
