"""Quizzes in which students draw different questions. Whoever did not get ours has not answered it badly."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Protocol

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.documents.cell_text import plain_text
from rubricspace.files.documents.phrases import phrases
from rubricspace.files.labels import role_of
from rubricspace.files.tables.columns import NO_ANSWER, is_canvas_points, quoted
from rubricspace.text import fold
from rubricspace.text.languages import content_stems

NOT_ASKED = "The student was not given this question, so there is nothing to mark."
_SLOT = re.compile(r"(?<=[ .])\d+(?= ?/|$)")  # the 2 of "Response 2" and "Q. 2 /5.00"
_SAMPLE = 30  # answers that show what a question is about


class Task(Protocol):
    """What a rubric says of the question that it is for."""

    @property
    def language(self) -> str: ...
    @property
    def question(self) -> str: ...
    @property
    def column(self) -> str: ...
    @property
    def topic(self) -> Sequence[str]: ...


def own_column(table: pd.DataFrame, rubric: Task | None) -> str | None:
    """The column that a rubric names, if the table has it. Pasted answers and documents do not."""
    wanted = rubric.column.casefold().split() if rubric else []
    return next((title for title in table.columns if wanted and title.casefold().split() == wanted), None)


def not_drawn(table: pd.DataFrame, title: str) -> "pd.Series[bool]":
    """Who has nothing at all for the question in this column, where a blank answer would have something.

    Canvas gives a blank answer 0 points. Moodle and Blackboard print the question beside it.
    """
    following = table.columns[list(table).index(title) + 1 :]
    is_canvas = len(following) and is_canvas_points(title, following[0])
    sign = following[0] if is_canvas else question_column(table, title)
    blank, unsigned = table[title].str.fullmatch(NO_ANSWER), table[sign or title] == ""
    if not sign or (unsigned & ~blank).sum() > (~unsigned & ~blank).sum() or unsigned.all():
        return pd.Series(False, table.index)
    return blank & unsigned


def question_column(table: pd.DataFrame, title: str) -> str | None:
    """The column that shows which question each answer in this one is to."""
    titles = [each for each in table.columns if role_of(each) == "question" and each != title]
    beside = [each for each in titles if slot_of(each) == slot_of(title)]
    return max(beside, key=lambda each: table[each][:50].str.len().sum(), default=None)


def drawn_questions(table: pd.DataFrame, title: str) -> list[str]:
    """The questions that this column answers, the commonest first. None, unless students differ in them."""
    if (column := question_column(table, title)) is None:
        return []
    questions = wordings_in(table[column]).value_counts().index.drop("", errors="ignore")
    is_own_prose = len(questions) > 20 and len(questions) * 2 > len(table)
    return list(questions) if len(questions) > 1 and not is_own_prose else []


def rubric_questions(table: pd.DataFrame, title: str, rubric: Task) -> list[str]:
    """Those of `drawn_questions` that the rubric is for: none if that is not plain."""
    questions = drawn_questions(table, title)
    if not questions:
        return []

    if alike := _worded_alike(questions, rubric):
        return [questions[place] for place in alike]
    stems = partial(_stems, language=rubric.language)
    words, fit = {each: stems(each) for each in questions}, {}
    topic = stems(rubric.question).union(*map(stems, rubric.topic))
    answers = table[title].groupby(wordings_in(table[str(question_column(table, title))]))
    for each in questions:
        said = words[each].union(*(stems(plain_text(text)) for text in answers.get_group(each)[:_SAMPLE]))
        fit[each] = len(said & topic) / (len(said) + 1) + len(words[each] & topic) / (len(words[each]) + 1)
    best = max(questions, key=fit.__getitem__)
    is_wordy = len(words[best]) > 2  # then the same words with other numbers are the same question
    same = [each for each in questions if each == best or (is_wordy and words[each] == words[best])]
    return same if all(fit[each] * 2.5 < fit[best] for each in questions if each not in same) else []


def best_fitting(wordings: Sequence[str], rubric: Task) -> list[int]:
    """The places of the wordings that are the rubric's question: exactly, nearly, or as a part of either."""
    asked, *plain = (
        " ".join(re.findall(r"\w+", fold(each.casefold()))) for each in (rubric.question, *wordings)
    )
    same = [place for place, each in enumerate(plain) if asked and each == asked]
    within = [
        place
        for place, each in enumerate(plain)
        if min(each.count(" "), asked.count(" ")) > 1
        and (f" {each} " in f" {asked} " or f" {asked} " in f" {each} ")
    ]
    return same or within or _worded_alike(wordings, rubric)


def _worded_alike(wordings: Sequence[str], rubric: Task) -> list[int]:
    asked, *words = (_stems(each, rubric.language) for each in (rubric.question, *wordings))
    fits = [len(own & asked) / max(len(own | asked), 1) for own in words]
    return [place for place, fit in enumerate(fits) if fit == max(fits) >= 0.75]


def _stems(text: str, language: str) -> frozenset[str]:
    words = " ".join(re.findall(r"[^\W\d]+", fold(text[:5000].casefold())))
    return content_stems(phrases("picture", "printed").sub("", words), language)  # no "Explain"


def choose_questions(
    table: pd.DataFrame, title: str | None, rubric: Task | None, wanted: Sequence[str]
) -> list[str]:
    """The questions to score: those that hold the `wanted` words, or else the rubric's."""
    if not (title and (wanted or rubric) and (questions := drawn_questions(table, title))):
        return []
    chosen = [each for each in questions if any(part.casefold() in each.casefold() for part in wanted)]
    if chosen := chosen if wanted or not rubric else rubric_questions(table, title, rubric):
        return chosen
    raise InputError(
        f"Students were given different questions: {quoted([each[:80] for each in questions])}. "
        "Name the one that this rubric is for, by some of its words (--question)."
    )


def own_question(table: pd.DataFrame, title: str | None, questions: Sequence[str]) -> pd.DataFrame:
    """The table with only answers to these questions in the column, wherever in the quiz they stood."""
    if not (title and questions and (column := question_column(table, title))):
        return table
    table = table.copy()
    for other in table.columns:
        if slot_of(other) and _SLOT.sub("", other) == _SLOT.sub("", column):
            moved = wordings_in(table[other]).isin(questions) & ~wordings_in(table[column]).isin(questions)
            for ours, theirs in _slot_columns(table, column, other):
                one, two = table[ours], table[theirs]
                table[ours], table[theirs] = one.mask(moved, two), two.mask(moved, one)
    table.loc[~wordings_in(table[column]).isin(questions), [title, column]] = ""
    return table


def slot_of(title: str) -> str:
    """The place in the quiz that a title names, or ""."""
    return found[0] if (found := _SLOT.search(title)) else ""


def _slot_columns(table: pd.DataFrame, one: str, other: str) -> list[tuple[str, str]]:
    """The columns of two places in a quiz, in pairs."""
    first, second = (
        {_SLOT.split(each)[0]: each for each in table.columns if slot_of(each) == slot_of(title)}
        for title in (one, other)
    )
    return [(first[each], second[each]) for each in first if each in second]


def wording_key(wording: str) -> str:
    """Equal for one question, however its choices were shuffled."""
    return " ".join(sorted(re.findall(r"\w+|[-+*/=<>^]", wording.casefold())))


def wordings_in(cells: pd.Series) -> pd.Series:
    wordings = {cell: " ".join(plain_text(cell).split()) for cell in cells.unique()}
    return cells.map(wordings).mask(cells.str.fullmatch(NO_ANSWER), "")
