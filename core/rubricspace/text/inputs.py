"""Texts as a caller hands them over."""

from collections.abc import Iterable
from typing import TypeVar

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.text.tokens import MAX_WORDS, is_too_long

_Text = TypeVar("_Text", bound=str | None)


def each_text(texts: Iterable[_Text]) -> Iterable[_Text | str]:
    """One text is not its letters, and a table is not its column titles."""
    if hasattr(texts, "columns"):
        raise InputError('Give the texts and not their whole table, as in answers["text"].')
    return [texts] if isinstance(texts, str) else texts


def listed(texts: Iterable[str | None]) -> list[str | None]:
    """Answers to score, with None for each that is missing."""
    items = each_text(texts.tolist() if isinstance(texts, pd.Series) else texts)
    answers = [text if isinstance(text, str) else None if pd.isna(text) else str(text) for text in items]
    for row, text in enumerate(answers, 1):
        if text and is_too_long(text):
            raise InputError(f"Answer {row} is over the limit of {MAX_WORDS:,} words. Shorten it.")
    return answers
