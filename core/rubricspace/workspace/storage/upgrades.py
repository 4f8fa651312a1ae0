"""Migration steps that rewrite rows. They read stored JSON as it was, and use none of today's classes."""

import json
import sqlite3
from functools import cache

_GOLDEN_POINTS = 10  # a rubric without axes shared these equally among its golden summary's ideas


def axis_points_to_shares(connection: sqlite3.Connection) -> None:
    """Format 1 kept a grader's axis points. Each becomes a share of what its axis was worth at the time."""

    @cache
    def worth(assignment: str, version: int) -> tuple[dict[str, float], dict[str, float], int]:
        """The points of that version's axes, those of any version's (the nearest wins), and its best_of."""
        query = "SELECT content FROM rubrics WHERE assignment = ? ORDER BY abs(number - ?) DESC"
        rubrics = [json.loads(content) for (content,) in connection.execute(query, (assignment, version))]
        points = [{axis["id"]: axis["points"] for axis in rubric.get("axes", ())} for rubric in rubrics]
        ever = {axis: value for each in points for axis, value in each.items()}
        return points[-1], ever, rubrics[-1].get("best_of") or 0

    rows = connection.execute(
        """SELECT rowid, assignment, rubric_version, account, (grade - worst) / (best - worst)
        FROM marks WHERE account != '{}'"""
    )
    for row, assignment, version, content, mark in rows.fetchall():
        given, (then, ever, best_of) = dict(json.loads(content)), worth(assignment, version)
        then = then or dict.fromkeys(given, _GOLDEN_POINTS / len(given))
        shares = {axis: points / (ever | then).get(axis, points or 1) for axis, points in given.items()}
        account: dict[str, object] = {"shares": shares, "own": list(shares)}
        if given.keys() == then.keys():  # what parts the mark from the axes' sum is the grader's own doing
            earned, full = (sum(sorted(each.values())[-best_of:]) for each in (given, then))
            rest = mark - earned / full
            account["lines"] = [{"name": "Your adjustment", "points": rest, "kind": "own"}] * (
                abs(rest) > 1e-6
            )
        connection.execute("UPDATE marks SET account = ? WHERE rowid = ?", (json.dumps(account), row))


def ratings_to_sets(connection: sqlite3.Connection) -> None:
    """Format 1 kept one file of grades, and a range for it and for the uploaded grades, among the options."""
    names = ("ratings", "ratings_name", "grade_range.separate", "grade_range.upload")
    among = f"name IN ({', '.join('?' * len(names))})"
    for assignment, time in connection.execute("SELECT id, changed FROM assignments").fetchall():
        query = f"SELECT name, value FROM options WHERE assignment = ? AND {among}"
        saved = {name: json.loads(value) for name, value in connection.execute(query, (assignment, *names))}
        table, name, file_range, upload_range = map(saved.get, names)
        sets: list[dict[str, object]] = []
        if name and table:
            cells = {
                title: ["" if c is None or c != c else str(c) for c in column]
                for title, column in table.items()
            }
            sets.append(
                {"key": "separate", "files": [{"id": "1", "name": name, "cells": cells}], "range": file_range}
            )
        if upload_range:
            sets.append({"key": "upload", "base": "upload", "range": upload_range})
        rows = [(assignment, each["key"], json.dumps(each), time) for each in sets]
        connection.executemany("INSERT INTO grade_sets VALUES (?, ?, ?, ?)", rows)
    connection.execute(f"DELETE FROM options WHERE {among}", names)
