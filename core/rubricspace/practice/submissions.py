"""Taking a student's draft, within the limits of length and pace."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field

from rubricspace.workspace.storage.drafts import Draft, Drafts, Refused

MAX_CHARACTERS = 12_000  # in a draft
MAX_NAME = 60
A_MINUTE = {"student": 6, "address": 180}  # a whole class may share one network address


@dataclass(frozen=True)
class DraftInbox:
    """All that the practice server may do with the workspace: take and show one student's drafts."""

    _drafts: Drafts
    _version: int
    _recent: deque[tuple[float, str, str]] = field(default_factory=deque)  # time, token, address
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def drafts(self, token: str) -> list[Draft]:
        return self._drafts.of(token)

    def submit(self, token: str, address: str, name: str, text: str) -> None:
        """Save a draft under the name on the student's first. The same text again is not a new draft."""
        earlier = self.drafts(token)
        name, text = checked(earlier[0].label if earlier else name, text)
        if not earlier or earlier[-1].text != text:
            self._admit(token, address)
            self._drafts.add(token, name, self._version, text)

    def _admit(self, token: str, address: str) -> None:
        with self._lock:
            while self._recent and self._recent[0][0] < time.monotonic() - 60:
                self._recent.popleft()
            own = sum(other == token for _, other, _ in self._recent)
            shared = sum(other == address for _, _, other in self._recent)
            if own >= A_MINUTE["student"] or shared >= A_MINUTE["address"]:
                raise Refused("too_fast")
            self._recent.append((time.monotonic(), token, address))


def checked(name: str, text: str) -> tuple[str, str]:
    """A name and a draft as they are saved, unless one is missing or too long."""
    name, text = " ".join(name.split()), text.strip()
    if not 0 < len(name) <= MAX_NAME:
        raise Refused("no_name")
    if not text:
        raise Refused("no_text")
    if len(text) > MAX_CHARACTERS:
        raise Refused("too_long")
    return name, text
