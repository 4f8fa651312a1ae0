"""What students are called on screen, with or without their names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, permutations

import pandas as pd

from rubricspace.text import fold, get_language
from rubricspace.workspace.storage.snapshot import Snapshot

HIDE_NAMES = "hide_names"
_SHORTEST = 3  # letters in a name that is masked where it stands alone
_LONGEST = 6  # words in a name that a course system has run together
_EVERYDAY = 5.6  # Zipf frequency: "will", "may" and "der" are words before they are names
_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+")
_BETWEEN = re.compile(r"[\s,._'’-]{1,3}")
_DOTS = re.compile("•{2,}")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_STROKES = str.maketrans("łđı", "ldi")


@dataclass(frozen=True)
class Names:
    assignment: Snapshot
    are_hidden_elsewhere: bool = False  # in another question of its exam

    @cached_property
    def hidden(self) -> bool:
        return self.are_hidden_elsewhere or bool(self.assignment.option(HIDE_NAMES, False))

    @cached_property
    def labels(self) -> "pd.Series[str]":
        """By key, in the order for a list. Hidden names are numbered in an order that is not the file's."""
        answers = self.assignment.answers
        if not self.hidden:
            return answers["name"].mask(answers["name"] == "", answers["id"])
        # By the first attempt, so that a student keeps their number whichever attempt counts.
        order = sorted(answers.index.tolist(), key=lambda key: self.assignment.attempts_with(key)[0])
        return "Answer " + pd.Series(range(1, len(answers) + 1), order).astype(str)

    def label(self, key: str) -> str:
        """For any attempt."""
        return str(
            next(self.labels[other] for other in self.assignment.attempts_with(key) if other in self.labels)
        )

    def text(self, key: str) -> str:
        return self.masked(key, str(self.assignment.attempts["text"][key]))

    def masked(self, key: str, text: str) -> str:
        """If names are hidden, dots replace the name of the author of `key`, so every span still fits."""
        return self.without_author(key, text) if self.hidden else text

    def unmasked(self, key: str, edited: str, original: str) -> str:
        """An edit of the `masked` original, with the name back in each run of dots that is as long as it."""
        hidden: dict[int, list[str]] = {}
        for dots in _DOTS.finditer(self.without_author(key, original)):
            hidden.setdefault(len(dots[0]), []).append(original[dots.start() : dots.end()])
        words = {length: cycle(each) for length, each in hidden.items()}
        return _DOTS.sub(lambda dots: next(words.get(len(dots[0]), iter([dots[0]]))), edited)

    def without_author(self, key: str, text: str) -> str:
        ids, names = self.author(key)
        return self.without(text, set(names) - {""} or ids, ids)

    def author(self, key: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The ids and the names on the attempts of this attempt's student."""
        ids, names = zip(*map(self._authors.__getitem__, self.assignment.attempts_with(key)), strict=True)
        return ids, names

    @cached_property
    def _authors(self) -> dict[str, list[str]]:
        attempts = self.assignment.attempts
        return dict(zip(attempts.index.tolist(), attempts[["id", "name"]].to_numpy().tolist(), strict=True))

    def without(self, text: str, names: Iterable[str], ids: Iterable[str] = ()) -> str:
        """The text with dots for these names, in any case and with or without accents, and for these ids."""
        names, words = list(names), list(_WORD.finditer(text))
        plain = [_plain(word[0]) for word in words]
        parts = _parts(names, plain)
        whole = ["".join(map(_plain, _WORD.findall(name))) for name in names if " " not in name.strip()]
        masked = list(text)
        for index, word in enumerate(words):
            if plain[index] in parts:
                found = _beside_another(text, words, index, plain, parts) or self._stands_alone(word[0])
            else:  # a first name or a surname at one end of a name that was run together
                at_an_end = any(
                    name.startswith(plain[index]) or name.endswith(plain[index]) for name in whole
                )
                found = at_an_end and word[0][0].isupper() and self._stands_alone(word[0].lower())
            if found:
                masked[word.start() : word.end()] = "•" * len(word[0])
        text = "".join(masked)
        for student in (student for student in ids if len(student) > _SHORTEST + 1):
            text = re.sub(rf"(?i)(?<!\w){re.escape(student)}(?!\w)", lambda found: "•" * len(found[0]), text)
        return text

    def _stands_alone(self, word: str) -> bool:
        """A Charles who writes on Charles Darwin, or a Will who writes "will", is given away by dots."""
        if len(word) < _SHORTEST - word[0].isupper() or _plain(word) in self._topic:
            return False
        return word[0].isupper() or bool(
            get_language(self.assignment.rubric.language).zipf([word])[0] < _EVERYDAY
        )

    @cached_property
    def _topic(self) -> set[str]:
        rubric = self.assignment.rubric
        return set(
            map(_plain, set(_WORD.findall(" ".join([rubric.source, rubric.question, *rubric.golden]))))
        )

    def problem(self, key: str) -> str:
        """Why a submission could not be read. The reason may quote a file name, and so a student's."""
        problem = str(self.assignment.attempts["problem"][key])
        return "Show the names to see why." if problem and self.hidden else problem


def _plain(word: str) -> str:
    return fold(word.lower()).translate(_STROKES)


def _parts(names: Sequence[str], words: Sequence[str]) -> set[str]:
    """The words of the names, and those of the text that spell one when run together, as Canvas does."""
    parts = set()
    for name in names:
        own = _WORD.findall(name.lower())
        parts |= {*map(_plain, own), *(_plain(word.translate(_UMLAUTS)) for word in own)}
        whole = "".join(map(_plain, own))
        parts |= {whole, "".join(map(_plain, own[::-1]))}
        for start in (index for index, word in enumerate(words) if word in whole and " " not in name.strip()):
            for size in range(2, _LONGEST + 1):
                run = words[start : start + size]
                inside = [word for word in run if word in whole]  # Canvas may leave a middle name out
                spelled = sum(map(len, inside)) == len(whole) and whole in map("".join, permutations(inside))
                if spelled and run[-1] in whole and len(inside) >= len(run) - 1:
                    parts |= set(run)
    return parts


def _beside_another(
    text: str, words: Sequence[re.Match[str]], index: int, plain: Sequence[str], parts: set[str]
) -> bool:
    pairs = [(first, first + 1) for first in (index - 1, index) if 0 <= first < len(words) - 1]
    return any(
        plain[first] != plain[second]
        and {plain[first], plain[second]} <= parts
        and _BETWEEN.fullmatch(text[words[first].end() : words[second].start()])
        for first, second in pairs
    )
