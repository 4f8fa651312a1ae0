"""Letting the model read texts a few at a time, so that a long wait can show how far it is."""

from collections.abc import Callable, Iterable, Mapping

from rubricspace.models import Readings
from rubricspace.scoring import Scorer

Keep = Callable[[Mapping[str, Readings]], object]  # is handed the model's outputs by text, to save them
_AT_A_TIME = 8


def read_ahead(
    scorer: Scorer,
    texts: Iterable[str | None],
    report: Callable[[int, int], object],
    keep: Keep = lambda outputs: None,
) -> None:
    """Scoring the texts is quick afterwards. `report` is told how many are read, and of how many."""
    if scorer.method != "meaning":
        return
    wanted = [text or "" for text in texts]
    for done in range(0, len(wanted), _AT_A_TIME):
        report(done, len(wanted))
        keep(scorer.read(wanted[done : done + _AT_A_TIME]))
