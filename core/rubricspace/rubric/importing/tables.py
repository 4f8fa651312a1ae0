"""A rubric as a table: criteria down the side, and their points or levels across."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rubricspace.errors import InputError
from rubricspace.rubric.importing.criteria import Entry, Found, Step, named, shortened, unnumbered
from rubricspace.rubric.importing.worth import Worth, worth
from rubricspace.rubric.wording import meaning_of, rank_of

Row = list[str]
PREAMBLE = 20  # rows above the header
_MORE = ("descriptors", "examples", "counter_examples", "hint")
_SCALES = ("level", "score", "points")
_NOTHING = ("", "-", "–", "—", "n/a", "na", "/")


def tidy(rows: Sequence[Row]) -> list[Row]:
    """Of one width, without empty rows and columns."""
    columns = zip_longest(*(row for row in rows if any(row)), fillvalue="")
    return [list(row) for row in zip(*(column for column in columns if any(column)), strict=True)]


def read_table(rows: list[Row], found: Found) -> bool:
    """Add a table's criteria to what was `found`, and say whether it is a rubric."""
    for at, row in enumerate(rows[:PREAMBLE]):
        table = rows[at:] if _is_header(row) else _turned(rows[at:])
        if table and (layout := _layout(table)):
            for above in rows[:at]:
                _take_aside(above, found)
            layout.read(found)
            return bool(found.entries)
    return False


def read_untitled(rows: list[Row], found: Found) -> bool:
    """The same for a table with no header, whose rows are sentences with their points."""
    body = [row for row in rows if sum(map(bool, row)) > 1]
    if not body or len(rows[0]) > 4 or len(body) * 2 <= len(rows):
        return False
    numeric = [at for at in range(len(rows[0])) if all(_is_amount(row[at]) for row in body)]
    texts = [at for at in range(len(rows[0])) if at not in numeric]
    if not numeric or not 1 <= len(texts) <= 2:
        return False
    amounts = [worth(row[numeric[-1]]) for row in body]
    wordy = sum(len(row[texts[-1]].split()) > 2 for row in body) * 2 > len(body)
    ids = all(any(map(str.isdigit, row[texts[0]])) and " " not in row[texts[0]] for row in body)
    if ids or not all(each.points for each in amounts) or not (wordy or amounts[0].unit == "points"):
        return False
    roles = dict(zip(texts, ("criterion", "description"), strict=False))
    if numeric[-1] > 0 or [each.points for each in amounts] != list(range(1, len(body) + 1)):
        roles[numeric[-1]] = "points"
    return read_table(
        [
            *rows[: rows.index(body[0])],
            [roles.get(at, "#") for at in range(len(rows[0]))],
            *rows[rows.index(body[0]) :],
        ],
        found,
    )


def _take_aside(row: Row, found: Found) -> bool:
    label, *rest = filter(None, row)
    return found.take_labelled(label, rest[-1]) if rest else found.take_text(label)


def _is_amount(cell: str) -> bool:
    return bool(cell) and not worth(cell).text


def _is_level(title: str) -> bool:
    bare = worth(title, is_title=True)
    is_short = len(bare.text.split()) <= 4 and not meaning_of(title, "columns")
    return rank_of(bare.text) is not None or (bare.points is not None and bare.points <= 100 and is_short)


def _is_header(row: Row) -> bool:
    roles = [meaning_of(cell, "columns") for cell in row]
    levels = sum(_is_level(cell) for cell, role in zip(row[1:], roles[1:], strict=True) if not role)
    if "criterion" in roles:
        return sum(map(bool, row)) > 1 and not row[roles.index("criterion")].endswith(":")
    return (
        levels > 1 or ("description" in roles and "points" in roles) or {"name", "descriptors"} <= set(roles)
    )


def _turned(rows: list[Row]) -> list[Row] | None:
    """With its sides swapped, if the levels run down the side."""
    side = [row[0] for row in rows[1:]]
    corner = meaning_of(rows[0][0], "columns")
    is_known = corner in _SCALES or (
        side and all(rank_of(worth(cell, is_title=True).text) is not None for cell in side)
    )
    if (
        len(side) < 2
        or len(rows[0]) < 2
        or not (is_known and all(rows[0][1:]) and all(map(_is_level, side)) and len(set(side)) == len(side))
    ):
        return None
    turned = [list(column) for column in zip(*rows, strict=True)]
    turned[0][0] = "Criterion"
    for row in turned[1:]:
        row[0] = "Overall" if meaning_of(row[0], "columns") in ("description", "criterion") else row[0]
    return turned


def _layout(rows: list[Row]) -> "_Layout | None":
    header, *body = rows
    roles = [meaning_of(cell, "columns") for cell in header]
    if "student" in roles[:2] and "criterion" not in roles[:1]:
        return None
    if roles[0] in _SCALES and _is_falling([row[0] for row in body]) and (turned := _turned(rows)):
        return _layout(turned)
    while body and _goes_on(body[0], header):
        side, *more = body.pop(0)
        header = [
            header[0] or side * (meaning_of(side, "columns") not in _SCALES),
            *map(_joined, header[1:], more),
        ]
    roles = [meaning_of(cell, "columns") for cell in header]
    columns = _columns(header, roles, body)
    if not {"criterion", "description"} & columns.keys():
        return None
    first = columns.get("criterion", columns.get("description", 0))
    across = [
        at
        for at, role in enumerate(roles)
        if (at > first or _is_level(header[at])) and at != first and role in ("", "level")
    ]
    spare = [at for at in across if any(row[at] for row in body)]
    known = [at for at in across if _is_level(header[at])]
    is_titled = "criterion" in roles
    are_figures = bool(spare) and all(_is_amount(row[at]) for row in body for at in spare if row[at])
    priced = any(sum(worth(row[at]).points is not None for at in spare) > 1 for row in body)
    if are_figures:
        has_levels = len(known) > 1 and (is_titled or any(rank_of(header[at]) is not None for at in known))
    else:
        has_levels = len(known) > 1 or priced or (len(spare) > 2 and is_titled and "points" not in columns)
    if has_levels:
        return _Layout(header, body, columns, [at for at in across if at in spare or at in known])
    if spare and not are_figures:
        columns.setdefault("description", spare[0])
    if is_titled and "score" in columns:
        columns.setdefault("points", columns["score"])
    if (
        not is_titled
        and "points" in columns
        and any(worth(row[columns["points"]]).points == 0 for row in body)
    ):
        return None  # answers with their grades
    is_described = is_titled and "description" in columns and "description" in roles
    return (
        _Layout(header, body, columns, [])
        if is_described or {"points", "weight", "descriptors"} & columns.keys()
        else None
    )


def _columns(header: Row, roles: list[str], body: list[Row]) -> dict[str, int]:
    """By role, the columns that hold something."""
    used = [(at, role) for at, role in enumerate(roles) if role and any(row[at] for row in body)]
    columns = {role: at for at, role in reversed(used)}
    if naming := [at for at, role in used if role in ("criterion", "name")]:
        # A column of categories has fewer values, since they repeat or span rows.
        columns["criterion"] = max(naming, key=lambda at: len({row[at] for row in body} - {""}))
        if later := [at for at in naming if at > columns["criterion"]]:
            columns.setdefault("description", later[0])
    elif not roles[0] and not _is_level(header[0]):
        columns["criterion"] = 0
    return columns


def _is_falling(cells: list[str]) -> bool:
    points = [worth(cell, is_title=True).points for cell in cells]
    return len(cells) > 2 and (None in points or points == sorted(set(points), key=lambda each: -(each or 0)))


def _goes_on(row: Row, header: Row) -> bool:
    """Whether a row is the header's second line, with the levels' names or points."""
    is_side = (
        not row[0]
        or row[0] == header[0]
        or meaning_of(row[0], "columns") in ("criterion", "points", "score", "level")
    )
    return (
        is_side
        and sum(map(bool, row[1:])) > 1
        and all(len(cell.split()) <= 4 for cell in row[1:])
        and sum(map(_is_level, row[1:])) > 1
    )


def _joined(title: str, more: str) -> str:
    role = meaning_of(title, "columns")
    if not more or title == more or role not in ("", "level"):
        return title
    return more if role or not title else f"{title}\n{more}"


@dataclass
class _Layout:
    header: Row
    body: list[Row]
    columns: dict[str, int]  # by role
    levels: list[int]

    def _cell(self, row: Row, role: str) -> str:
        return row[self.columns[role]] if role in self.columns else ""

    def read(self, found: Found) -> None:
        weights: list[tuple[Entry, Worth]] = []
        found.settings.setdefault("title", "")  # a heading inside the table is none
        for rows in self._criteria(found):
            row = (
                rows[0]
                if self._is_long
                else ["\n".join(filter(None, cells)) for cells in zip(*rows, strict=True)]
            )
            title = worth(unnumbered(self._cell(row, "criterion")))
            name, rest = named(title.text)
            description = self._cell(row, "description")
            entry = Entry(title.text if description else name, None, description or rest)
            entry.kind = meaning_of(self._cell(row, "kind"), "kinds")
            entry.more = {role: self._cell(row, role) for role in _MORE}
            if entry.is_exact:
                entry.name, entry.description = self._cell(row, "criterion"), description
            if self._is_long:
                entry.description, entry.levels = rest, [self._step(each, name) for each in rows]
            else:
                entry.points = self._amount(row, "points", name or description).points
                entry.levels = self._levels(row, found)
            weight = self._amount(row, "weight", name)
            if weight.points is None and title.unit in ("x", "%"):
                weight = title
            elif entry.points is None:
                entry.points = title.points
            if weight.points is not None and entry.points is None:
                weights.append((entry, weight))
            if 0 in (entry.points, weight.points):
                found.leave_out(name or description)
            else:
                found.entries.append(entry)
        _weigh(weights, found)

    @property
    def _is_long(self) -> bool:
        """With a row for each level."""
        return not self.levels and {"level", "points"} <= self.columns.keys()

    def _criteria(self, found: Found) -> Iterator[list[Row]]:
        """The rows of each criterion. One with no name goes on from the row above."""
        first = self.columns.get("criterion", self.columns.get("description", 0))
        rows: list[Row] = []
        for row in self.body:
            label, *rest = filter(None, row)
            if row == self.header:
                continue
            is_priced = any(_is_amount(self._cell(row, role)) for role in ("points", "weight"))
            if (meaning_of(label, "labels") == "total" or not (is_priced or len(rest) > 1)) and _take_aside(
                row, found
            ):
                continue
            if not rest and not self._stands_alone(label):
                found.leave_out(label)
            elif rows and (
                row[first] in ("", rows[0][first]) if self._is_long else not row[first] and not is_priced
            ):
                rows.append(row)
            else:
                yield from [rows] if rows else []
                rows = [row]
        yield from [rows] if rows else []

    def _stands_alone(self, text: str) -> bool:
        """Whether a row with one cell is a criterion, and no heading or footnote."""
        if self.levels and not any(row[at] for row in self.body for at in self.levels):
            return True  # a grid to tick
        return not self.levels and len(text.split()) > 3 and not text.endswith(":")

    def _amount(self, row: Row, role: str, name: str) -> Worth:
        cell = self._cell(row, role).lstrip("_. ")
        amount = worth(cell, is_title=True)
        if (
            (amount.points is None and cell.lower() not in _NOTHING)
            or len(amount.text.split()) > 2
            or any(map(str.isdigit, amount.text))
            or amount.text[:1] in (*"-/:",)
        ):
            raise InputError(
                f'"{shortened(name)}" has "{shortened(cell)}" for its {role}. Write a number, such as 2.'
            )
        return amount

    def _step(self, row: Row, name: str) -> Step:
        points = self._amount(row, "points", name).points or 0
        return Step(self._cell(row, "level"), points, self._cell(row, "description"))

    def _levels(self, row: Row, found: Found) -> list[Step]:
        """Their points are in the cells, or else in the header, or else follow from their order."""
        is_grid = not any(each[at] for each in self.body for at in self.levels)
        used = [at for at in self.levels if is_grid or row[at].lower() not in _NOTHING]
        titles = {at: worth(self.header[at], is_title=True) for at in self.levels}
        cells = {at: worth(row[at]) for at in used}
        names = {at: self._level_name(at, titles[at]) for at in self.levels}
        if not used:
            return []
        if all(cell.points is not None for cell in cells.values()):
            pairs = {
                at: (names[at], cell.text) if names[at] else named(cell.text) for at, cell in cells.items()
            }
            return [Step(pairs[at][0], cell.points or 0, pairs[at][1]) for at, cell in cells.items()]
        points = {at: title.points for at, title in titles.items() if title.points is not None}
        ranks = [rank_of(titles[at].text) or 0 for at in self.levels]
        if (
            len(points) < len(titles)
            or (ranks[0] - ranks[-1]) * (points[self.levels[0]] - points[self.levels[-1]]) < 0
        ):
            order = self.levels if ranks[0] < ranks[-1] else self.levels[::-1]
            points = {at: number for number, at in enumerate(order)}
            ends = f"from 0 for “{names[order[0]]}” to {len(order) - 1} for “{names[order[-1]]}”"
            note = f"The levels have no points, so they count {ends}."
            found.notes += [note] * (note not in found.notes)
        # An undescribed level, such as the 4 between 5 and 3, can still be given.
        return [Step(names[at], points[at], row[at] if at in used else "") for at in self.levels]

    def _level_name(self, at: int, title: Worth) -> str:
        if meaning_of(self.header[at], "columns"):
            return ""
        is_numbered = not title.text or meaning_of(title.text, "columns") == "level"
        return self.header[at] if is_numbered else title.text.strip("()")


def _weigh(weights: list[tuple[Entry, Worth]], found: Found) -> None:
    """Shares of the whole become points out of 100. Other weights multiply the levels' points."""
    total = sum(weight.points or 0 for _, weight in weights)
    for entry, weight in weights:
        best = max((step.points for step in entry.levels), default=1)
        is_share = weight.unit in ("%", "points") or (not weight.unit and abs(total - 100) < 1.01)
        factor = (
            1
            if is_share
            else 100
            if not weight.unit and abs(total - 1) < 0.011 and len(weights) > 1
            else best
        )
        entry.points = round((weight.points or 0) * factor, 6)
        if factor == 100 or weight.unit == "%":
            found.total = None
