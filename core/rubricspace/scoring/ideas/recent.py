"""What rubrics found in the latest classes, for a program that scores the same texts again and again."""

from collections.abc import Callable, Hashable, Sequence
from threading import Lock
from typing import Generic, TypeVar

_Found = TypeVar("_Found")
_LEAST_CHARACTERS = 2_000  # less is found again as quickly
_MOST_CHARACTERS = 4_000_000  # in all. A character's findings take up to about 80 bytes.
_MOST_BATCHES = 24


class Recent(Generic[_Found]):
    """Any thread may use it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._kept: dict[Hashable, tuple[int, _Found]] = {}  # the one that was used last comes last

    def get(self, finder: Hashable, texts: Sequence[str], find: Callable[[], _Found]) -> _Found:
        key, size = (finder, *texts), sum(map(len, texts))
        if size < _LEAST_CHARACTERS:
            return find()
        entry = self._kept.get(key) or (size, find())
        with self._lock:
            self._kept.pop(key, None)
            self._kept[key] = entry
            while len(self._kept) > _MOST_BATCHES or self._characters > _MOST_CHARACTERS:
                del self._kept[next(iter(self._kept))]
        return entry[1]

    @property
    def _characters(self) -> int:
        return sum(size for size, _ in self._kept.values())
