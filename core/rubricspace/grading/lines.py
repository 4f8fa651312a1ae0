"""The lines of an account as a student reads them, on a feedback sheet or in Practice."""

import re
from collections.abc import Container

from rubricspace.reports.advice import phrases
from rubricspace.workspace.account import FLOOR, NAMES, Account, Line

_OF_KIND = {"learned": "line_learned", "own": "line_own", "earlier": "line_own"}
# By how a line's name begins: its phrase, and the flag that it would tell of.
_OF_OPENING = {
    "Only the best": ("line_best_of", ""),
    "Too much is copied": ("line_copied", "copied"),
    "Fewer than": ("line_short", "too-short"),
    "More than": ("line_long", "too-long"),
    "Off-topic": ("line_off-topic", "off-topic"),
    FLOOR: ("line_floor", ""),
    NAMES["worked out"]: ("line_rounding", ""),
}


def reason_of(line: Line, language: str) -> str:
    """A limit is taken from the line's name, since the rubric's may have changed since the mark was given."""
    key = _OF_KIND.get(line.kind) or _phrase_and_flag(line.name)[0]
    return phrases(language)[key].format(count=re.sub(r"\D", "", line.name)) if key else line.name


def flag_of(name: str) -> str:
    """The flag that a line of this name would tell a student of, if any."""
    return _phrase_and_flag(name)[1]


def opening_of(flag: str) -> str:
    """How the name of the line that this flag tells of begins, if there is such a line."""
    return next((opening for opening, (_, each) in _OF_OPENING.items() if each == flag), "")


def verdicts_stand(account: Account, flags: Container[str]) -> bool:
    """Whether the verdicts make the mark, alone or with the deductions whose `flags` are passed on."""
    if account.adds_up:
        return True
    told = account.with_lines(_passed_on(account, flags))
    return account.complete and account.mark_for(told.total) == account.mark


def leaves_out_verdicts(account: Account, flags: Container[str]) -> bool:
    """Whether a sheet omits any of the program's verdicts that a student would miss."""
    return not verdicts_stand(account, flags) and any(
        not verdict.own and (verdict.kind != "misconception" or verdict.share) for verdict in account.verdicts
    )


def lines_to_tell(account: Account, flags: Container[str]) -> list[Line]:
    """For a sheet. A rule is named only if its flag is passed on; the rest is the teacher's adjustment."""
    rules = _passed_on(account, flags)
    if verdicts_stand(account, flags):
        return list(account.with_lines([] if account.adds_up else rules).lines)
    lines = [line for line in account.lines if line.name != NAMES["worked out"]]
    named = [line for line in lines if line.kind == "worked out" or line in rules]
    rest = round(sum(line.points for line in lines if line not in named), 4)
    return named + [Line(NAMES["own"], rest, "own")] * bool(rest)


def _passed_on(account: Account, flags: Container[str]) -> list[Line]:
    return [line for line in account.lines if flag_of(line.name) in flags]


def _phrase_and_flag(name: str) -> tuple[str, str]:
    return next((each for opening, each in _OF_OPENING.items() if name.startswith(opening)), ("", ""))
