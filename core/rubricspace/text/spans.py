"""A stretch of a text, for evidence, flags and maps alike."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Span:
    """The characters `text[start:end]`, with what they stand for and how strongly (0 to 1)."""

    start: int
    end: int
    label: str = ""
    weight: float = 1.0

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, others: Iterable["Span"]) -> bool:
        return any(self.start < other.end and other.start < self.end for other in others)
