"""From criteria as a teacher wrote them to a rubric: which are ideas, and what their statements are."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from rubricspace.errors import InputError
from rubricspace.grammar.phrases import as_main_clause
from rubricspace.grammar.tagging import tagged
from rubricspace.grammar.tokens import Token, grammar_of, written
from rubricspace.rubric.importing.worth import worth
from rubricspace.rubric.model import GROUPS, MAX_AXES, Rubric
from rubricspace.rubric.wording import count_asked, meaning_of, pattern, plain
from rubricspace.text import Language, get_language, language_of, sentences

_SENTENCE = 4  # words: anything shorter is a term
_LONGEST_NAME = 60  # characters
_LEAD_IN = 8  # words, as in "The answer clearly and correctly explains that"
_DESCRIPTORS = 8


class Step(NamedTuple):
    name: str
    points: float
    description: str = ""


@dataclass
class Entry:
    """A criterion as it was written."""

    name: str
    points: float | None = None
    description: str = ""
    levels: list[Step] = field(default_factory=list)
    kind: str = ""  # a key of wording.toml's kinds, if the teacher says
    more: dict[str, str] = field(default_factory=dict)  # descriptors, examples, counter_examples, hint

    @property
    def is_exact(self) -> bool:
        """A table that gives each row's kind, as an exported one does, has its texts as they are meant."""
        return bool(
            self.kind and self.more and self.name and (self.description or self.more.get("descriptors"))
        )


class Understood(NamedTuple):
    rubric: Rubric
    notes: list[str]  # what was assumed or left out
    is_whole: bool = False  # a rubric file, which has texts and settings too


@dataclass
class Found:
    """What a table or a list holds."""

    entries: list[Entry] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    total: float | None = None  # as the teacher states it

    def take_labelled(self, label: str, text: str) -> bool:
        """Take a line such as "Question: ..." or "Total: 10", and say whether it was one."""
        bare = worth(label, is_title=True)
        meaning = meaning_of(label, "labels") or meaning_of(bare.text, "labels")
        if meaning == "total":
            stated = worth(text, is_title=True) if text else bare
            self.total = stated.points if stated.unit != "%" and "sub" not in plain(label) else self.total
        elif meaning == "golden" and text:
            self.settings.setdefault("golden", []).append(text)
        elif meaning in ("title", "question") and text:
            self.settings[meaning] = worth(text).text
        else:
            return meaning == "form"
        return True

    def take_text(self, line: str) -> bool:
        """Take a line that is no criterion, and say whether it meant something."""
        label, _, text = line.partition(":")
        if self.take_labelled(label, text.strip()):
            return True
        text, count = worth(line).text, count_asked(line)
        if count:
            self.settings["best_of"] = count
        if text.endswith("?") and "question" not in self.settings:
            self.settings["question"] = text
        elif (
            not (count or self.entries or self.settings or line.endswith(":"))
            and len(text) <= 2 * _LONGEST_NAME
        ):
            self.settings["title"] = text
        else:
            return bool(count)
        return True

    def leave_out(self, text: str) -> None:
        self.notes.append(f"“{shortened(text)}” was left out, because it has no points.")

    def understood(self) -> Understood:
        if len(self.entries) > MAX_AXES:
            raise InputError(f"It has {len(self.entries):,} criteria, and a rubric holds up to {MAX_AXES}.")
        texts = [
            text for e in self.entries for text in (e.name, e.description, *(s.description for s in e.levels))
        ]
        language = get_language(language_of([" ".join([*texts, self.settings.get("question", "")])]))
        groups: dict[str, list[dict[str, Any]]] = {group: [] for group in GROUPS}
        settings, names = {"language": language.code, **self.settings}, set[str]()
        for entry in self.entries:
            if entry.kind == "detail":
                settings["detail"] = entry.points or 0
                continue
            group, axis = _criterion(entry, language)
            numbered = (f"{axis['name']} {number}" for number in range(2, MAX_AXES + 2))
            axis["name"] = next(name for name in (axis["name"], *numbered) if name.casefold() not in names)
            names.add(axis["name"].casefold())
            groups[group].append(axis)
        if settings.get("best_of", 0) >= len(groups["axes"]):
            settings.pop("best_of", None)
        rubric = Rubric.from_dict(settings | groups)
        return Understood(rubric, [*self.notes, *self._doubts(rubric)])

    def _doubts(self, rubric: Rubric) -> list[str]:
        notes = []
        if unpriced := [
            entry.name or entry.description
            for entry in self.entries
            if entry.points is None and not entry.levels
        ]:
            which = (
                "each criterion"
                if len(unpriced) == len(self.entries)
                else ", ".join(f"“{shortened(name)}”" for name in unpriced)
            )
            notes.append(f"No points are given for {which}, so 1 was taken.")
        if self.total and abs(self.total - rubric.points) > 0.01:
            notes.append(
                f"The total is given as {self.total:g}, but the criteria add up to {rubric.points:g}."
            )
        return notes


def _criterion(entry: Entry, language: Language) -> tuple[str, dict[str, Any]]:
    levels = _levels(entry.levels)
    best = max(entry.levels, key=lambda step: step.points, default=Step("", 1))
    points = best.points if entry.points is None else entry.points
    name, description = _one_line(entry.name), entry.description.strip()
    wordings = [description, best.description, name]
    claim = next(filter(None, (_claim(text, language) for text in wordings)), "")
    group = entry.kind or (
        "misconceptions" if points < 0 else "by_hand" if _needs_a_person(entry, best, language) else "axes"
    )
    axis: dict[str, Any] = {"points": abs(points), "levels": levels, "hint": entry.more.get("hint", "")}
    if group == "by_hand":
        long = name if len(name) > _LONGEST_NAME else ""
        return group, axis | {"name": shortened(name or description), "description": description or long}
    statement = claim or next((_one_line(text) for text in wordings if _is_statement(text, language)), "")
    if entry.is_exact:
        statement = description
    terms = entry.more.get("descriptors") or (
        [] if statement else _telling(" ".join(wordings[::-1]), language)[:_DESCRIPTORS] or [name]
    )
    return group, axis | {
        "name": name
        if entry.is_exact
        else shortened(_claim(name, language) or name or statement or description),
        "description": "" if statement else description or (name if len(name) > _LONGEST_NAME else ""),
        "descriptors": terms,
        "examples": [statement, *entry.more.get("examples", "").split("\n")],
        "counter_examples": entry.more.get("counter_examples", "").split("\n"),
    }


def _levels(steps: list[Step]) -> list[dict[str, Any]]:
    """Levels with the same points become one. A single level is no choice."""
    levels = []
    for points, group in groupby(sorted(steps, key=lambda step: -step.points), lambda step: step.points):
        same = list(group)
        name = " / ".join(_one_line(step.name) or f"{points:g}" for step in same)
        levels.append(
            {
                "name": name,
                "points": abs(points),
                "description": " ".join(_one_line(step.description) for step in same),
            }
        )
    return levels if len(levels) > 1 else []


def _needs_a_person(entry: Entry, best: Step, language: Language) -> bool:
    """Style does, and so does "Content: covers the main ideas", which does not say what they are."""
    if entry.more.get("descriptors"):
        return False
    name, wordings = entry.name or entry.description, [entry.name, entry.description, best.description]
    if _telling(name, language):
        about_manner = len(pattern("text", "manner").findall(plain(name)))
        return about_manner > len(_telling(name, language))
    if pattern("text", "manner").search(plain(name)):
        return True
    stated = (text for text in wordings if not pattern("text", "verbs").search(plain(text)))
    return not (
        any(_claim(text, language) for text in wordings)
        or any(_is_statement(text, language) for text in stated)
    )


def _claim(text: str, language: Language) -> str:
    """What follows "Explains that", if it says something of the subject."""
    words = text.split()
    for at, word in enumerate(words[:_LEAD_IN]):
        lead_in, found = pattern("text", "lead_ins").subn("", plain(" ".join(words[:at])))
        if pattern("text", "that").fullmatch(plain(word)) and (
            found or pattern("text", "verbs").search(lead_in)
        ):
            rest = " ".join(words[at + 1 :])
            if len(_telling(lead_in, language)) <= 1 and len(_telling(rest, language)) >= 2:
                rest = sentences(rest)[0].of(rest)
                rest = _as_sentence(rest, language.code)
                return rest[0].upper() + rest[1:] if rest else _one_line(text)
    return ""


def _as_sentence(clause: str, language: str) -> str:
    """In German and Dutch a clause after "that" has its verb last. Empty if it cannot be put in order."""
    grammar = grammar_of(language)
    if not grammar.verb_second:
        return clause
    words = tagged(f"{min(grammar.language.that)} {clause}", grammar)[0][1:]
    for at, (token, after) in enumerate(pairwise([*words, Token("", "PUNCT")])):
        if (
            grammar.code == "de" and token.text.islower()
        ):  # whatever the tagger thinks, the verb is the last word
            is_last = after.pos == "PUNCT" or (after.pos == "CCONJ" and token.is_verb)
            words[at] = replace(token, form="finite" if is_last else "")
    ordered = as_main_clause(words, grammar)
    return written(ordered) if ordered is not words else ""


def _is_statement(text: str, language: Language) -> bool:
    """Whether it speaks of the subject, and not of what an answer does."""
    words, telling = plain(text).split(), _telling(text, language)
    content = [word for word in words if word not in language.stop_words]
    about_answer = pattern("text", "verbs").search(" ".join(content[:1])) or (
        not _telling(" ".join(content[:1]), language)
        and pattern("text", "verbs").search(" ".join(content[:4]))
    )
    is_long = len(words) >= _SENTENCE - text.rstrip().endswith(".")
    is_topic = (
        len(words) <= _SENTENCE + 1
        and not language.of.isdisjoint(words[1:3])
        and language.auxiliaries.isdisjoint(words)
    )
    return is_long and not (about_answer or is_topic) and len(telling) >= max(2, len(content) * 0.6)


def _telling(text: str, language: Language) -> list[str]:
    """The words that say something of the subject."""
    words = dict.fromkeys(
        re.findall(r"\d+[.,]\d+|[^\W_]{2,}|\d", pattern("text", "manner").sub(" ", text).lower())
    )
    kinds = [pattern("text", kind) for kind in ("manner", "general", "verbs")]
    kept = (word for word in words if word not in language.stop_words)
    return [word for word in kept if not any(kind.fullmatch(plain(word)) for kind in kinds)]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str) -> str:
    text = _one_line(text).rstrip(".:;,")
    return text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def named(text: str) -> tuple[str, str]:
    """The name and the description in "Drying: the water evaporates", or on two lines."""
    parts = re.split(r"\s*\n\s*|:\s+|\s[-–—]\s", text.strip(), maxsplit=1)
    if len(parts) == 2 and ("\n" in text or (len(parts[0].split()) <= 5 and len(parts[1].split()) > 1)):
        return parts[0], parts[1]
    return text.strip(), ""


def unnumbered(text: str) -> str:
    """Without its bullet or number."""
    return re.sub(
        r"^\s*(?:[•·▪◦‣●○■□☐✓✔➢\uf0a7\uf0b7]\s*|(?:[-–—*+]|\(?(?:\d{1,2}|[a-h]|[ivx]{2,4})[.)](?<!\(\d\)))\s+)",
        "",
        text,
    )
