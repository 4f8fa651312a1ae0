"""Canvas's rubric file: a row a criterion, with three columns for each rating."""

from rubricspace.errors import InputError
from rubricspace.rubric.importing.criteria import Entry, Found, Step, shortened
from rubricspace.rubric.importing.tables import PREAMBLE, Row
from rubricspace.rubric.importing.worth import worth
from rubricspace.rubric.wording import plain


def read_canvas(rows: list[Row]) -> list[Found]:
    """Each of the rubrics that it holds."""
    at = next(
        (
            at
            for at, row in enumerate(rows[:PREAMBLE])
            if {"criteria name", "rating points"} <= set(map(plain, row))
        ),
        None,
    )
    if at is None:
        return []
    titles, rubrics, title = [plain(cell) for cell in rows[at]], dict[str, Found](), ""
    start = min(place for place, each in enumerate(titles) if each.startswith("rating"))
    parts = list(dict.fromkeys(each for each in titles if each.startswith("rating")))
    for row in rows[at + 1 :]:
        cells = dict(zip(titles, row, strict=False))
        if not cells.get("criteria name"):  # such as a row of totals
            continue
        title = cells.get("rubric name") or title
        entry = Entry(cells.get("criteria name", ""), None, cells.get("criteria description", ""))
        for place in range(start, len(row), len(parts)):  # a row may have more ratings than the header
            rating = dict(zip(parts, row[place:], strict=False))
            if any(rating.values()) and (place >= len(titles) or titles[place] in ("", *parts)):
                name, points = rating.get("rating name", ""), worth(rating.get("rating points", "")).points
                if points is None:
                    raise InputError(
                        f'The rating "{shortened(name)}" of "{shortened(entry.name)}" has no points. '
                        "Write a number, such as 2."
                    )
                entry.levels.append(Step(name, points, rating.get("rating description", "")))
        found = rubrics.setdefault(plain(title), Found(settings={"title": title}))
        if any(step.points for step in entry.levels):
            found.entries.append(entry)
        else:
            found.leave_out(entry.name)
    return [found for found in rubrics.values() if found.entries]
