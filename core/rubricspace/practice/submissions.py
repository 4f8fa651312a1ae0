"""Signing students in and taking their drafts, within the limits of length and pace."""

import threading
import time
from collections import defaultdict, deque
from datetime import timedelta

from rubricspace.files.names import name_key
from rubricspace.workspace.storage.database import Records
from rubricspace.workspace.storage.drafts import Drafts, Refused
from rubricspace.workspace.storage.writers import SignIns, Visit, Writers

MAX_CHARACTERS = 12_000  # in a draft
MAX_UNSENT = 3 * MAX_CHARACTERS  # with room for a text that its writer has yet to shorten
MAX_NAME = 60
A_MINUTE = 6  # drafts of one student. An address has no limit, since a whole hall may share one.
PAUSE = timedelta(minutes=10)  # without a key or a touch, after which the page signs a student out
_LASTS = {False: timedelta(hours=12), True: timedelta(days=90)}  # at most, by whether the device is their own


class DraftInbox:
    """All that the practice server may change in the workspace. Each call can safely be repeated."""

    def __init__(self, records: Records) -> None:
        self._records, self._sign_ins = records, SignIns(records)
        self._recent: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=A_MINUTE))
        self._writing = threading.Lock()  # else a hall's writes would retry at random, and some time out

    def find(self, token: str) -> Visit | None:
        return self._sign_ins.visit(token)

    def visit(self, token: str) -> Visit:
        if found := self.find(token):
            return found
        raise Refused("signed_out")

    def begin(self, token: str, name: str, *, own_device: bool = False, is_namesake: bool = False) -> Visit:
        """A first visit. Under a name that is here already, the student must say that they are another."""
        name = checked_name(name)
        with self._writing:
            if not self._sign_ins.visit(token):
                taken = {name_key(writer.name) for writer in Writers(self._records).all()}
                if name_key(name) in taken and not is_namesake:
                    raise Refused("known_name")
                self._sign_ins.begin(token, name, _LASTS[own_device])
        return self.visit(token)

    def writer_of(self, code: str) -> str | None:
        """Whose code this is, in any case and with or without its dash."""
        return self._sign_ins.owner_of("".join(filter(str.isalnum, code)).upper())

    def sign_in(self, token: str, writer: str, *, own_device: bool = False) -> None:
        with self._writing:
            self._sign_ins.open(token, writer, _LASTS[own_device])

    def sign_out(self, token: str) -> None:
        if self._sign_ins.visit(token):
            with self._writing:
                self._sign_ins.close(token)

    def submit(self, token: str, command: str, text: str, version: int) -> None:
        """Save a draft that was written under this version of the rubric."""
        visit, text = self.visit(token), checked_text(text)
        with self._writing:
            recent = self._recent[visit.person]
            if len(recent) == A_MINUTE and recent[0] > time.monotonic() - 60:
                raise Refused("too_fast")
            if Drafts(self._records).add(visit.writer, visit.name, version, text, command):
                recent.append(time.monotonic())

    def keep(self, token: str, text: str) -> None:
        """Hold what a student has typed and not submitted, for a later visit. No teacher's page shows it."""
        visit = self.visit(token)
        if len(text) > MAX_UNSENT:
            raise Refused("too_long")
        unsent = None if text.strip() == "".join(visit.drafts[-1:]) else text
        if unsent != visit.unsent:
            with self._writing:
                self._sign_ins.keep(visit.writer, unsent)


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not (any(map(str.isalnum, name)) and len(name) <= MAX_NAME):
        raise Refused("no_name")
    return name


def checked_text(text: str) -> str:
    text = text.strip()
    if not text:
        raise Refused("no_text")
    if len(text) > MAX_CHARACTERS:
        raise Refused("too_long")
    return text


def spaced(code: str) -> str:
    """A code as it is shown: K7QF-29XM."""
    return f"{code[:4]}-{code[4:]}"
