"""From a table and the choice of its columns to answers: ids, plain text and problems."""

import re

import pandas as pd

from rubricspace.errors import InputError
from rubricspace.files.identity import who_is_who
from rubricspace.files.listing import SHEET, listings_of
from rubricspace.files.lms.questions import NOT_ASKED, not_drawn
from rubricspace.files.students import UNNAMED, WHOLE_NUMBER, student_keys, without_clashes
from rubricspace.files.tables.answer_cells import HIDDEN_TEXT, hidden_texts, read_cells
from rubricspace.files.tables.columns import (
    NO_ANSWER,
    NOBODY,
    ColumnProfile,
    Columns,
    names_of,
    profiles,
    quoted,
)
from rubricspace.files.tables.header import distinct_titles

_SUMMARY = (
    r"(?i)(?:(?:overall|group|class|grand) )?(?:average|mean|totals?|sum)|(?:gesamt|gruppen)?durchschnitt"
    r"|mittelwert|summe|gesamt|(?:promedio|m[eé]dia|moyenne)(?: g[eé]\S+| del? \S+| du groupe)?"
)
_ELSEWHERE = "Something was submitted, but not as online text. Upload the zip of all submissions too."


def answers_from(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """`id`, `text`, `problem` and the other columns. Rows keep their index; rows of averages are dropped."""
    if table.empty:
        raise InputError("The file has column titles but no answers under them. Download it again.")
    if columns.text is None:
        raise _no_answer_column(table, columns)
    table = table[~_is_summary(table, columns, table[columns.text])]
    text, problem, hidden = _texts(table, columns, columns.text)
    used = [columns.id, columns.text, "problem" if _has_problems(table) else None]
    others = table.drop(columns=used, errors="ignore")
    if (hidden != "").any():
        others[HIDDEN_TEXT] = hidden
    answers = pd.concat([_ids(table, columns).astype("str"), text, problem, others], axis="columns")
    answers = answers.set_axis(distinct_titles(["id", "text", "problem", *map(str, others)]), axis="columns")
    if columns.id or columns.name:
        answers["id"] = _classes_apart(answers, names_of(table, columns))
    return answers


def texts_to_score(answers: pd.DataFrame) -> list[str | None]:
    """The texts, with None where a submission could not be read."""
    pairs = zip(answers["text"].tolist(), answers["problem"].tolist(), strict=True)
    return [None if problem else text for text, problem in pairs]


def _no_answer_column(table: pd.DataFrame, columns: Columns) -> InputError:
    if columns.candidates:
        return InputError(
            f"Several columns could hold the answers: {quoted(columns.candidates)}. "
            "Name one as the answer column (--text-column)."
        )
    if _is_worksheet(table, columns):
        return InputError(
            "This Moodle worksheet holds no answers. Add the zip from Download all submissions here, "
            "and give the worksheet on the Export page when you have marked them."
        )
    return InputError(
        f"No column holds written answers. The columns are {quoted(list(map(str, table)))}. "
        "If this is a grades report or gradebook, download the responses instead (Moodle: Responses or "
        "Download all submissions; Canvas: Student Analysis or Download Submissions). "
        "Otherwise name the answer column (--text-column)."
    )


def _is_summary(table: pd.DataFrame, columns: Columns, text: pd.Series) -> pd.Series:
    """No answer, and either called an average and nothing else, or with little that students have."""
    blank = table[text == ""]
    who = [title for title in (columns.id, *columns.name) if title]
    others = blank[[title for title in who if title != table.columns[0]]]
    found = blank.iloc[:, 0].str.fullmatch(_SUMMARY) & (others == "").all(axis="columns")
    if who and len(blank):
        usual = blank.loc[:, (table != "").mean() > 0.6]
        is_bare = (names_of(blank, columns) == "") | ((usual == "").sum(axis="columns") >= 5)
        found |= (blank[who[0]] == "") & is_bare
    return found.reindex(table.index, fill_value=False)


def _ids(table: pd.DataFrame, columns: Columns) -> pd.Series:
    """The id, or else the name, or else the row's number."""
    numbers = pd.Series(table.index + 1, index=table.index).astype("str")
    if not (columns.id or columns.name):
        return numbers
    names = names_of(table, columns)
    names = names.mask(names.str.fullmatch(NOBODY), "")
    standing_in = _namesakes_apart(table, names).where(names != "", UNNAMED + numbers)
    if columns.id is None:
        return standing_in
    ids = table[columns.id].mask(table[columns.id].str.fullmatch(NOBODY), standing_in)
    ids = ids.str.replace(WHOLE_NUMBER, r"\1", regex=True)
    return pd.Series(without_clashes(ids, names), table.index, "str") if columns.name else ids


def _namesakes_apart(table: pd.DataFrame, names: pd.Series) -> pd.Series:
    """A repeated name is another student's, unless it is a full name and attempts are dated or counted."""
    named = names[names != ""]
    count = (named.groupby(named.str.casefold()).cumcount() + 1).reindex(names.index, fill_value=1)
    if count.max() == 1:
        return names
    looks = profiles(table)
    dated, counted = any(look.is_date for look in looks), any(look.role == "attempt" for look in looks)
    same = (count == 1) | counted | (dated & names.str.contains(" "))
    return names.where(same, names + " (" + count.astype("str") + ")")


def _classes_apart(answers: pd.DataFrame, names: pd.Series) -> pd.Series:
    """Across sheets, files and classes, rows are one student's only where that is sure."""
    if SHEET not in answers and not student_keys(answers["id"]).duplicated().any():
        return answers["id"]
    ids = answers["id"].tolist()
    if len(parts := listings_of(answers, names)) > 1:
        for match in who_is_who(parts):
            for entry in match.entries:
                ids[entry.position] = match.student if entry.label else entry.student
    return pd.Series(ids, answers.index, "str")


def _has_problems(table: pd.DataFrame) -> bool:
    """True for this reader's own `problem` column, and not for one that states the task."""
    if list(table)[:3] != ["id", "text", "problem"]:
        return False
    return "file" in table or not ((table["text"] != "") & (table["problem"] != "")).any()


def _texts(table: pd.DataFrame, columns: Columns, title: str) -> tuple[pd.Series, pd.Series, pd.Series]:
    """Each row's text, problem and hidden text."""
    cells = table[title].str.replace("\r\n", "\n").str.replace("\r", "\n")
    is_own = _has_problems(table)
    read = read_cells(cells.mask(cells.str.fullmatch(NO_ANSWER), ""), are_plain=is_own and title == "text")
    text, problem, hidden = read["text"], read["problem"], read[HIDDEN_TEXT]
    if is_own:
        problem = table["problem"].where(table["problem"] != "", problem)
    if _is_worksheet(table, columns):
        text, problem = _worksheet(table, title, text, problem)
    problem = problem.mask((problem == "") & not_drawn(table, title), NOT_ASKED)
    return text, problem, hidden.where(hidden != "", hidden_texts(table))


def _is_worksheet(table: pd.DataFrame, columns: Columns) -> bool:
    title = columns.id
    return bool(title and ColumnProfile(title, table[title][:50]).is_participant and table.shape[1] > 6)


def _worksheet(
    table: pd.DataFrame, title: str, text: pd.Series, problem: pd.Series
) -> tuple[pd.Series, pd.Series]:
    """Moodle's worksheet fuses paragraphs, and shows a handed-in file only by its date."""
    elsewhere = (text == "") & (problem == "") & _submitted(table, title, text != "")
    parted = text.map(lambda each: re.sub(r"(?<=[a-zß-ÿ]{2}[.!?])(?=[A-ZÀ-Þ][a-zß-ÿ])", " ", each))
    return parted.astype("str"), problem.mask(elsewhere, _ELSEWHERE)


def _submitted(table: pd.DataFrame, title: str, written: pd.Series) -> pd.Series:
    """Which rows have a date of submission: the date that most texts have. Of equals, that on their left."""
    left = table.columns[list(table).index(title) - 1]
    dates = [look.title for look in profiles(table) if look.is_date or look.role == "time"] or [left]
    dated = {date: table[date].str.contains(r"\d:\d\d") for date in dates}
    return dated[max(dated, key=lambda date: (dated[date][written].sum(), date == left, dated[date].sum()))]
