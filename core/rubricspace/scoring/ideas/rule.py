"""The rule that joins word matching and the model's reading into a share of each criterion's points.

    stated  = the model's yes to the whole statement, or else to its clauses, each by its weight
    wording = the descriptors' match and the statement's words' match in context
    share   = (stated, or else trust * wording) * (1 - contradicted)

Wording is trusted in full where the statement bears out the student's sentence.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rubricspace.arrays import Bools, Floats
from rubricspace.scoring.constants import NEAR, RULE, SLIGHT, SURE, Rule
from rubricspace.scoring.ideas.entailment import Signals


class Ideas(NamedTuple):
    """What is known without the model, as arrays that broadcast to (texts, ideas)."""

    words: Floats
    named: Floats  # by a bare item, where that answers the question
    own: Bools  # the teacher wrote the statement
    borrowed: Bools  # it stands in for descriptors. If neither, it is a golden summary's own idea.
    unread: Bools  # there is no statement
    in_summary: Bools


class Joined(NamedTuple):
    """As (texts, ideas)."""

    shares: Floats
    contradicted: Bools
    unsure: Bools


def join(ideas: Ideas, signals: Signals, rule: Rule = RULE) -> Joined:
    def yes(odds: Floats, half: Floats | float) -> Floats:
        return np.asarray(expit((odds - half) / rule.softness))

    strictness = np.where(ideas.own, rule.strictness, rule.strictness_borrowed)
    whole = yes(signals.states - 2 * SURE * signals.remark, strictness)
    stated = np.maximum(
        whole, (yes(signals.parts, strictness[..., None]) * signals.part_weights).sum(axis=-1)
    )

    context = ((signals.context - rule.context_low) / (rule.context_high - rule.context_low)).clip(0, 1)
    weight = np.where(ideas.own, rule.context, rule.context_borrowed)
    wording = weight * context * ~signals.remark + (1 - weight) * ideas.words
    wording += rule.breadth * (ideas.borrowed & ideas.in_summary) * (signals.breadth / (3 * NEAR) - wording)
    trust = np.where(ideas.own, rule.trust, np.where(ideas.borrowed, rule.trust_borrowed, rule.trust_golden))
    trust = trust + (1 - trust).clip(0) * yes(signals.supported, rule.strictness)
    found = np.maximum(1 - (1 - stated) * (1 - trust * wording).clip(0), ideas.named)

    objection = np.where(ideas.borrowed, rule.objection_borrowed, rule.objection)
    against = np.maximum(
        yes((signals.contradicts + signals.refuted) / 2, objection), expit(2 * (signals.swapped - 1))
    )
    shares = rounded(np.where(ideas.unread, ideas.words, found * (1 - against)))
    contradicted = (against > 0.5) & (np.maximum(wording, stated) > 0.5)
    torn = (found > 0.5) & ((against > 2 * SLIGHT) | (signals.swapped > -1))
    torn |= ideas.own & (shares > 0.5) & (wording < 0.5)
    return Joined(shares, contradicted, torn & ~contradicted)


def join_misconceptions(
    worded: Bools, unread: Bools, signals: Signals, rivals: Floats, rule: Rule = RULE
) -> Joined:
    """A misconception costs all its points or none, so it takes both the model and close wording.

    `worded` says that a sentence has its telling words. `rivals` is the highest log-odds with which the
    nearest sentence states one of the right ideas.
    """
    close = (signals.context > rule.context_high + NEAR / 4) & ~signals.remark & (signals.states > rivals + 1)
    allowed = (signals.states > -SURE) & (signals.contradicts < 0)
    stated = (close & (signals.states > SURE)) | (worded & (unread | allowed))
    unsure = (close & (signals.states > 0)) | (worded & (signals.contradicts < 0))
    return Joined(stated.astype(float), np.zeros_like(stated), unsure & ~stated)


def rounded(shares: Floats) -> Floats:
    """Chance words earn nothing, and nobody has to match the statement exactly."""
    return np.asarray(((shares - SLIGHT) / (1 - 2 * SLIGHT)).clip(0, 1))
