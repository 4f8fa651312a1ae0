"""What students are called on screen, with or without their names."""

import re
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rubricspace.workspace.storage.snapshot import Snapshot

HIDE_NAMES = "hide_names"
_SHORTEST = 3  # letters in a name worth masking


@dataclass(frozen=True)
class Names:
    assignment: Snapshot

    @cached_property
    def hidden(self) -> bool:
        return bool(self.assignment.option(HIDE_NAMES, False))

    @cached_property
    def labels(self) -> "pd.Series[str]":
        """By key, in the order for a list. Hidden names are numbered in an order that is not the file's."""
        answers = self.assignment.answers
        if not self.hidden:
            return answers["name"].mask(answers["name"] == "", answers["id"])
        return "Answer " + pd.Series(range(1, len(answers) + 1), answers.index.sort_values()).astype(str)

    def text(self, key: str) -> str:
        return self.masked(key, str(self.assignment.attempts["text"][key]))

    def masked(self, key: str, text: str) -> str:
        """If names are hidden, dots replace the name of the author of `key`, so every span still fits."""
        if not self.hidden:
            return text
        student, name = (str(self.assignment.attempts[column][key]) for column in ("id", "name"))
        # A Charles who writes on Charles Darwin would be given away by the dots.
        rubric = self.assignment.rubric
        topic = set(re.findall(r"\w+", " ".join([rubric.source, rubric.question, *rubric.golden]).lower()))
        parts = [part for part in re.findall(r"[^\W\d]+", name or student) if part.lower() not in topic]
        forms = [name, *parts, *map(str.upper, parts), *map(str.title, parts)]
        forms = [form for form in forms if len(form) >= _SHORTEST] + [student] * (
            len(student) > _SHORTEST + 1
        )
        pattern = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda found: "•" * len(found[0]), text)

    def problem(self, key: str) -> str:
        """Why a submission could not be read. The reason may quote a file name, and so a student's."""
        problem = str(self.assignment.attempts["problem"][key])
        return "Show the names to see why." if problem and self.hidden else problem
