"""Stems that mean the opposite of each other."""

from collections import defaultdict
from functools import cache

from rubricspace.text.languages import get_language
from rubricspace.text.words import fold

_SHORTEST_ROOT = 4


def opposites(stem: str, code: str) -> set[str]:
    """The listed opposites of a stem, and what a change of prefix makes of it, word or not."""
    listed, prefixes = _tables(code)
    roots = [(new, stem[len(old) :], bool(old and new)) for old, new in prefixes if stem.startswith(old)]
    swapped = (new + root for new, root, is_swap in roots if len(root) + is_swap >= _SHORTEST_ROOT)
    return {*listed.get(stem, ()), *swapped}


def fellows(stem: str, code: str) -> set[str]:
    """The stems that are listed on the same side as this one."""
    listed = _tables(code)[0]
    return {fellow for other in listed.get(stem, ()) for fellow in listed[other]}


@cache
def _tables(code: str) -> tuple[dict[str, set[str]], list[tuple[str, str]]]:
    language, listed = get_language(code), defaultdict(set)
    for entry in language.opposites:
        left, right = (language.stems(side.split()) for side in entry.split("/"))
        for side, other in ((left, right), (right, left)):
            for stem in side:
                listed[stem].update(other)
    pairs = [fold(entry).split("/") for entry in language.opposite_prefixes]
    return listed, [*((a, b) for a, b in pairs), *((b, a) for a, b in pairs)]
