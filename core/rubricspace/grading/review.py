"""An assignment as its grader sees it: the queue, the evidence, and the answers that are alike."""

from collections import Counter
from collections.abc import Container, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from rubricspace.arrays import Floats, Ints
from rubricspace.files import write_table
from rubricspace.files.labels import role_of
from rubricspace.grading.consistency import inconsistent
from rubricspace.grading.evidence import as_marked
from rubricspace.grading.exports import account_table
from rubricspace.grading.groups import group_answers, nearest, place
from rubricspace.grading.proposal_error import ProposalError, measure_error
from rubricspace.grading.queue import DOUBTED, FIRST_GRADES, doubt, order_queue
from rubricspace.grading.severity import severity
from rubricspace.reports.class_summary import ClassSummary, summarise_class
from rubricspace.rubric import IDEA_METHODS
from rubricspace.scoring import Explanation, NearCopy, Scorer
from rubricspace.stats import Estimate
from rubricspace.workspace import scorers
from rubricspace.workspace.account import Account
from rubricspace.workspace.assignment import Assignment
from rubricspace.workspace.names import Names
from rubricspace.workspace.storage.database import Records

_COMMENTS = 200
BATCH = 10  # answers that are read side by side


@dataclass(frozen=True)
class Review:
    """Marks come from `assignment`, and scores from `fit`: the same snapshot, or one a few grades behind."""

    assignment: Assignment
    fit: Assignment

    @cached_property
    def names(self) -> Names:
        return Names(self.assignment)

    @cached_property
    def scored(self) -> bool:
        """False while the rubric cannot score. Then only the queue and the flags may be asked for."""
        return not self.fit.problem

    @cached_property
    def _texts(self) -> scorers.Texts:
        return self.fit.texts_read

    @property
    def _keys(self) -> "pd.Index[str]":
        return self.fit.answers.index

    @cached_property
    def unreadable(self) -> "pd.Series[bool]":
        return self.assignment.answers["problem"] != ""

    @cached_property
    def flags(self) -> "pd.Series[str]":
        """By key, every flag's name, joined by semicolons."""
        found, newer = _flags(self.fit), self.assignment.answers["newer"]
        return found.mask(newer, ("newer-attempt;" + found).str.rstrip(";")) if newer.any() else found

    @cached_property
    def proposals(self) -> pd.DataFrame:
        """By key: proposal, low and high, on the teacher's scale. All are missing if nothing is proposed."""
        if self.scored:
            return self.fit.proposals
        return pd.DataFrame(np.nan, self._keys, ["proposal", "low", "high"])

    @cached_property
    def results(self) -> "pd.Series[float]":
        """By key, the mark or else the proposal; or the bare score, while the method can propose nothing."""
        if self.fit.scorer.scale is None:
            return self.fit.scores["score"]
        if self.fit.rubric.by_hand:
            return self.fit.idea_scores["score"]
        return self.assignment.marks.table["grade"].reindex(self._keys).fillna(self.proposals["proposal"])

    def comments(self, but: Container[str] = ()) -> list[str]:
        """The lines of the latest comments that name no student: the commonest first, then the latest.

        The comments on the answers in `but` are left out.
        """
        a, given = self.assignment, self.assignment.marks.table["comment"]
        given, known = given[given != ""][::-1][:_COMMENTS], _impersonal(a.records, a.version)
        lines: Counter[str] = Counter()
        for key, comment in zip(given.index.tolist(), given.tolist(), strict=True):
            if key in a.attempts.index and key not in but:
                if (said := (self.names.author(key), comment)) not in known:
                    own = comment.splitlines()
                    known[said] = [
                        each.strip() for each in own if self.names.without_author(key, each) == each
                    ]
                lines.update(known[said])
        return [line for line, _ in lines.most_common() if line]

    def account(self, key: str) -> Account:
        return self.assignment.account(key, self.fit)

    @cached_property
    def marked(self) -> "pd.Series[bool]":
        """By key, whether a person has marked all of the answer and seen every later attempt."""
        confirmed = self.assignment.marks.confirmed.index.difference(self.assignment.incomplete)
        return ~self.assignment.answers["newer"] & self._keys.isin(confirmed)

    @cached_property
    def queue(self) -> "pd.Series[str]":
        """The answers that are not `marked`, in order, with the reasons of `order_queue`."""
        picks: list[str] = []
        doubted = (self.marked & self.flags.str.contains(DOUBTED)).sum()  # they show little of the scale
        if self.scored and len(self.assignment.graded) - doubted < FIRST_GRADES:
            picks = list(self._keys[_picks(self.fit.idea_scorer, self._texts)])
        queue = order_queue(
            self.flags, self.unreadable.tolist(), _doubts(self.fit), picks, self.fit.is_unread.tolist()
        )
        return queue[~self.marked[queue.index].to_numpy()]

    @property
    def sections(self) -> "pd.Series[str]":
        """By key, from the uploads' column of sections or groups. Of several, it is the coarsest."""
        return _sections(self.fit)

    def in_section(self, section: str) -> "pd.Index[str]":
        """The keys of a section's answers. If this class has no such section, they are everyone's."""
        inside = (self.sections == section).to_numpy() & bool(section)
        return self._keys[inside] if inside.any() else self._keys

    @cached_property
    def proposal_error(self) -> ProposalError | None:
        calibration, scale = self.fit.scorer.calibration, self.fit.scale
        return measure_error(calibration, scale.high - scale.low, scale.step) if calibration else None

    def evidence(self, key: str) -> Explanation:
        """What to show in a text, and its flags. For a published method, `idea_scorer` adds to them."""
        if self.fit.scorer.method in IDEA_METHODS:
            # Calibration adds only this flag. Without it, what was found serves from one fit to the next.
            is_usual = "unusual" not in self.flags.get(key, "unusual")
            return self._as_marked(key, self.fit.explain(key, self.fit.idea_scorer if is_usual else None))
        own = self.fit.explain(key)
        idea_scorer = scorers.explanation_of(self.fit.idea_scorer, self.fit.attempts["text"][key])
        flags = {flag.name: flag for flag in (*idea_scorer.flags, *own.flags)}
        found = replace(idea_scorer, neighbours=own.neighbours, flags=list(flags.values()))
        return self._as_marked(key, found)

    def _as_marked(self, key: str, found: Explanation) -> Explanation:
        mark = self.assignment.marks.get(key)
        return as_marked(self.fit, key, found, mark.basis) if mark else found

    def pair(self, copy: NearCopy) -> tuple[str, str]:
        return self._keys[copy.first], self._keys[copy.second]

    def copies_of(self, key: str) -> list[NearCopy]:
        position = self._keys.get_indexer(pd.Index([key]))[0]
        return [copy for copy in self.fit.near_copies if position in (copy.first, copy.second)]

    def author_of(self, text: str) -> str | None:
        """The key of a graded answer with this text. There is none if it came from an earlier class."""
        return next(iter(self._keys[self.marked & (self.fit.answers["text"] == text)]), None)

    @cached_property
    def groups(self) -> list[list[str]]:
        """Groups of unmarked answers that are alike, the largest first."""
        waiting, keys = ~self.marked.to_numpy(), self._keys.to_numpy()
        found = [keys[rows[waiting[rows]]].tolist() for rows in _groups(self.fit.idea_scorer, self._texts)]
        return sorted((group for group in found if len(group) > 1), key=len, reverse=True)

    @cached_property
    def _placed(self) -> "pd.Series[bool]":
        return ~self.unreadable & ~self.fit.is_unread

    def alike(self, key: str) -> list[str]:
        """An answer, then the unmarked answers that are most like it."""
        if not self._placed[key]:
            return [key]
        points = _points(self.fit.idea_scorer, self._texts)
        rows = np.flatnonzero(~self.marked & self._placed & (self._keys != key))
        near = nearest(points[rows], points[self._keys.get_loc(key)], BATCH - 1)
        return [key, *self._keys[rows[near]]]

    @cached_property
    def inconsistent(self) -> pd.DataFrame:
        """By key, as `consistency.inconsistent` gives it, with keys for positions."""
        grades, scale = self.assignment.marks.confirmed.reindex(self._keys), self.assignment.scale
        rows = np.flatnonzero(grades.notna() & self._placed)
        points, keys = _points(self.fit.idea_scorer, self._texts)[rows], self._keys[rows]
        found = inconsistent(points, grades.to_numpy()[rows], scale.high - scale.low)
        similar = found["similar"].map(lambda near: list(keys[near]))
        return found.assign(similar=similar).set_axis(keys[found.index.astype(int)])

    @cached_property
    def severity(self) -> dict[str, Estimate]:
        """By grader. Answers are compared by the rubric alone, which has learned from nobody's marks."""
        texts = self.assignment.answers["text"]
        features = pd.DataFrame({"length": np.log1p(texts.str.count(r"\S+"))})
        if self.scored:
            scores = scorers.scores_of(self.fit.uncorrected_scorer, self._texts).set_axis(self._keys)
            features = features.join(scores.filter(regex="^(axis:|score$)")).assign(bend=scores["score"] ** 2)
        # Everyone gives a blank the lowest mark, which says nothing of how hard they are.
        keys = features[self._placed & (texts.str.strip() != "")].dropna().index
        return severity(self.assignment.marks_by_grader.loc[keys], features.loc[keys], texts[keys])

    @cached_property
    def summary(self) -> ClassSummary:
        a = self.assignment
        return summarise_class(a.idea_scorer, a.idea_scores, a.shares, a.marks.judged)

    def scores_file(self) -> bytes:
        """As CSV, what Grade lists: each student's mark or else their proposal, with its account."""
        a, scorer = self.assignment, self.assignment.scorer
        sheet = a.sheet[["id", "name", "score", "proposal", "low", "high", "mark", "status"]].copy()
        # Today's proposal for a marked answer has learned from that very mark.
        is_marked = sheet["mark"].notna()
        sheet.loc[is_marked, ["low", "high"]] = np.nan
        sheet["proposal"] = sheet["proposal"].mask(is_marked, a.marks.table["proposal"])
        parts = (
            account_table(a, sheet.index) if scorer.method in IDEA_METHODS else a.scores.filter(like="axis:")
        )
        table = pd.concat([sheet, parts], axis=1).round(4)
        origin = {"method": scorer.method, "space": scorer.space.name}
        return write_table(table.assign(flags=self.flags, problem=self.assignment.problems, **origin))


@lru_cache(maxsize=2)
def review_of(assignment: Assignment, fit: Assignment) -> Review:
    return Review(assignment, fit)


# A team saves many marks under one fit, so what depends on the fit alone is kept from one to the next.
@lru_cache(maxsize=scorers.SIDE_BY_SIDE)
def _flags(fit: Assignment) -> "pd.Series[str]":
    found = pd.Series("", fit.answers.index, str)
    if not fit.problem:
        found.iloc[sorted({i for pair in fit.near_copies for i in (pair.first, pair.second)})] = "near-copy;"
        found += fit.scores["flags"] + ";" + fit.idea_scores["flags"]
    return found.map({raw: ";".join(dict.fromkeys(filter(None, raw.split(";")))) for raw in found.unique()})


@lru_cache(maxsize=scorers.SIDE_BY_SIDE)
def _sections(fit: Assignment) -> "pd.Series[str]":
    columns = fit.columns
    found = (columns[title].fillna("").str.strip() for title in columns if role_of(str(title)) == "group")
    dividing = [each for each in found if 1 < each.nunique() < len(each)]
    return min(dividing, key=pd.Series.nunique, default=pd.Series("", fit.answers.index, str))


@lru_cache(maxsize=scorers.SIDE_BY_SIDE)
def _doubts(fit: Assignment) -> Floats:
    if fit.problem:
        return np.zeros(len(fit.answers))
    scale, scores = fit.scale, fit.scores
    if fit.scorer.calibration is None:
        scores = scale.convert(fit.idea_scores[["score"]], 0, fit.idea_scorer.points)
    return doubt(scores, scale.low, scale.high, scale.step)


@lru_cache(maxsize=scorers.SIDE_BY_SIDE)
def _impersonal(_assignment: Records, _version: int) -> dict[Hashable, list[str]]:
    """By student and comment, the lines that do not name the student."""
    return {}


@lru_cache(maxsize=scorers.SIDE_BY_SIDE)
def _picks(idea_scorer: Scorer, texts: scorers.Texts) -> list[int]:
    """The answers most worth grading first, among those that no flag sets apart."""
    scores = scorers.scores_of(idea_scorer, texts)
    rows = np.flatnonzero(scores["score"].notna() & (scores["flags"] == ""))
    return idea_scorer.pick(texts, FIRST_GRADES, among=rows.tolist())


@lru_cache(maxsize=1)
def _points(idea_scorer: Scorer, texts: scorers.Texts) -> Floats:
    return place(idea_scorer, [text or "" for text in texts], scorers.scores_of(idea_scorer, texts))


@lru_cache(maxsize=2)
def _groups(idea_scorer: Scorer, texts: scorers.Texts) -> list[Ints]:
    rows = np.flatnonzero([text is not None for text in texts])
    return [rows[group] for group in group_answers(_points(idea_scorer, texts)[rows])]
