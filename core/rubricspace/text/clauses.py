"""A sentence's claims and roles, as far as its small words, punctuation and word order show them."""

import re
from itertools import combinations, pairwise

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


def reordering(statement: str, sentence: str, language: Language) -> float:
    """From 0 to 1: how far the sentence has the statement's content words in another order."""
    tokens = tokenize([statement, sentence])
    wanted = dict.fromkeys(language.stems([word for word in tokens.of(0) if word not in language.stop_words]))
    said = language.stems(tokens.of(1))
    places = [said.index(stem) for stem in wanted if stem in said]
    turned = [first > second for first, second in combinations(places, 2)]
    return sum(turned) / len(turned) * len(places) / len(wanted) if turned else 0


def roles_swapped(statement: str, sentence: str, language: Language) -> str | None:
    """The statement with two phrases swapped, if `sentence` has them and one between in reverse order.

    For "Bees pollinate crops" and "Crops pollinate bees" or "Crops are pollinated by bees", that is
    "crops pollinate Bees".
    """
    tokens = tokenize([statement, sentence])
    words, stems, said = tokens.of(0), language.stems(tokens.of(0)), language.stems(tokens.of(1))
    phrases: list[list[int]] = []  # the first and last word in the statement, and the first in the sentence
    for at, (word, stem) in enumerate(zip(words, stems, strict=True)):
        if word not in language.stop_words and stem in said and stems.index(stem) == at:
            first, last, place = phrases[-1] if phrases else (0, -2, 0)
            if last == at - 1 and said.index(stem) == place + at - first:
                phrases[-1][1] = at
            else:
                phrases.append([at, at, said.index(stem)])
    turned = [(a, c) for a, b, c in combinations(phrases[:12], 3) if a[2] > b[2] > c[2]]
    if not turned:
        return None
    a, c = max(
        turned, key=lambda pair: (sum(last - first for first, last, _ in pair), pair[0][2] - pair[1][2])
    )
    edges = [
        0,
        tokens.starts[a[0]],
        tokens.ends[a[1]],
        tokens.starts[c[0]],
        tokens.ends[c[1]],
        len(statement),
    ]
    head, left, middle, right, tail = (statement[start:end] for start, end in pairwise(edges))
    return head + right + middle + left + tail
