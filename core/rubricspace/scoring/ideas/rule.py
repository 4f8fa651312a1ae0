"""The rule that joins word matching and the model's reading into a share of each criterion's points.

    wording = the match of a clause's words in context, and of the descriptors
    clause  = the model's yes to it, or else trust * wording
    share   = (the model's yes to the whole statement, or else its clauses by weight) * (1 - contradicted)

"A, or else B" is A + (1 - A) * B. Wording is trusted in full where the statement bears out the sentence.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.scoring.constants import AMPLE, BREADTH, CLOSE, CRUMB, RULE, SLIGHT, SURE, Rule
from rubricspace.scoring.ideas.entailment import Signals


class Ideas(NamedTuple):
    """What is known without the model, as arrays that broadcast to (texts, ideas)."""

    words: Floats
    named: Floats  # by a bare item, where that answers the question
    own: Bools  # the teacher wrote the statement
    borrowed: Bools  # it stands in for descriptors. If neither, it is a golden summary's own idea.
    unread: Bools  # there is no statement
    in_summary: Bools
    siblings: Ints  # how many ideas the rubric has


class Joined(NamedTuple):
    """As (texts, ideas)."""

    shares: Floats
    contradicted: Bools
    unsure: Bools


def join(ideas: Ideas, signals: Signals, rule: Rule = RULE) -> Joined:
    def yes(odds: Floats, half: Floats | float) -> Floats:
        return np.asarray(expit((odds - half) / rule.softness))

    golden, strictness = (
        ~(ideas.own | ideas.borrowed),
        np.where(ideas.own, rule.strictness, rule.strictness_borrowed),
    )
    whole = yes(signals.states - 2 * SURE * signals.remark, strictness)
    parts = yes(signals.parts, strictness[..., None])

    context = ((signals.part_context - rule.context_low) / (rule.context_high - rule.context_low)).clip(0, 1)
    weight = np.where(golden, rule.context_golden, rule.context)
    wording = (weight * ~signals.remark)[..., None] * context + ((1 - weight) * ideas.words)[..., None]
    # Beside a clause that is there, one that is much less so was left out.
    least = np.where(
        ideas.own[..., None], (context * (signals.part_weights > 0)).max(axis=-1, keepdims=True), 0
    )
    wording *= np.minimum((context + 1e-9) / (least + 1e-9), 1)
    broad = rule.breadth * (ideas.borrowed & ideas.in_summary)
    wording += broad[..., None] * (signals.breadth[..., None] / BREADTH - wording)
    trust = _or_else(
        np.where(ideas.own, rule.trust, rule.trust_borrowed), yes(signals.supported, rule.strictness)
    )
    clauses = _or_else(parts, (trust[..., None] * wording).clip(0, 1))
    parts, wording, clauses = (
        (each * signals.part_weights).sum(axis=-1) for each in (parts, wording, clauses)
    )
    gist = _or_else(parts, np.minimum(rule.leniency * ideas.siblings**rule.leniency_growth * wording, 1))
    found = np.maximum(_or_else(whole, np.where(golden, gist, clauses)), ideas.named)

    objection = rule.forward * signals.contradicts + (1 - rule.forward) * signals.refuted
    against = yes(objection, np.where(ideas.borrowed, rule.objection_borrowed, rule.objection))
    against = np.maximum(against, expit(2 * (signals.swapped - 1)))
    shares = rounded(np.where(ideas.unread, ideas.words, found * (1 - against)))

    is_about = np.maximum(np.maximum(wording, whole), ideas.words * ideas.own) > 0.5
    is_flat = (np.minimum(signals.contradicts, signals.refuted) > 2 * SURE) & (context.max(axis=-1) > 0)
    contradicted = (against > 0.5) & (is_about | (is_flat & ideas.own))
    # One direction sees a contradiction and the other does not, or the swapped statement fits nearly as well.
    torn = (shares > 2 * SLIGHT) & (
        (np.maximum(signals.contradicts, signals.refuted) > 0) | (signals.swapped > -1)
    )
    return Joined(shares, contradicted, torn & ~contradicted)


def join_misconceptions(worded: Bools, unread: Bools, signals: Signals, rivals: Floats) -> Joined:
    """A misconception costs all its points or none, so it takes both the model and close wording.

    `worded` says that a sentence has its telling words. `rivals` is the highest log-odds with which the
    nearest sentence states one of the right ideas.
    """
    close = (signals.context > CLOSE + 0.05) & ~signals.remark & (signals.states > rivals + 1)
    allowed = (signals.states > -SURE) & (signals.contradicts < 0)
    stated = (close & (signals.states > SURE / 2)) | (worded & (unread | allowed))
    unsure = (close & (signals.states > -SURE / 2)) | (worded & (signals.contradicts < 0))
    return Joined(stated.astype(float), np.zeros_like(stated), unsure & ~stated)


def rounded(shares: Floats) -> Floats:
    """Chance words earn nothing, and nobody has to match the statement exactly."""
    shares = ((shares - SLIGHT) / (AMPLE - SLIGHT)).clip(0, 1)
    return np.asarray(shares * (shares >= CRUMB))


def _or_else(first: Floats, second: Floats) -> Floats:
    return np.asarray(first + (1 - first) * second)
