"""Letting the model read texts a few at a time, so that a long wait can show how far it is."""

from collections.abc import Callable, Iterable

from rubricspace.scoring import Scorer

_AT_A_TIME = 8


def read_ahead(scorer: Scorer, texts: Iterable[str | None], report: Callable[[int, int], object]) -> None:
    """Scoring the texts is quick afterwards. `report` is told how many are read, and of how many."""
    if scorer.method != "meaning":
        return
    wanted = [text or "" for text in texts]
    for done in range(0, len(wanted), _AT_A_TIME):
        report(done, len(wanted))
        scorer.read(wanted[done : done + _AT_A_TIME])
