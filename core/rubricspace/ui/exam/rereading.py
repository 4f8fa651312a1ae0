"""Views of several questions at once, whose answers may still be being read."""

from collections.abc import Collection

from rubricspace.ui import show, watch
from rubricspace.workspace import Assignment
from rubricspace.workspace.background import follow


def wait_for(own: Assignment, texts: Collection[str], meanwhile: str) -> None:
    """If a followed question has not read these texts, say so, and draw the page again once it has."""
    reading = own.reading
    if reading is None or own.unread.isdisjoint(texts):
        return
    if failure := reading.progress.failure:
        show.warning(f"{meanwhile} {failure}")
        return
    show.info(meanwhile)
    watch.rerun_when(lambda: follow(own).unread.isdisjoint(texts) or bool(reading.progress.failure))
