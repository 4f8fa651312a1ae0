"""The rule that joins word matching and the model's reading into a share of each idea's points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rubricspace.arrays import Bools, Floats
from rubricspace.scoring.constants import RULE, SLIGHT, SURE, Rule
from rubricspace.scoring.ideas.entailment import Signals
from rubricspace.scoring.ideas.statements import Statement


class Joined(NamedTuple):
    """As (texts, ideas)."""

    shares: Floats
    contradicted: Bools
    unsure: Bools


def join(
    words: Floats,
    named: Floats,
    signals: Signals,
    statements: Sequence[Statement],
    ideas: int,
    rule: Rule = RULE,
) -> Joined:
    borrowed = np.array([statement.origin != "example" for statement in statements])

    def sure(odds: Floats, half: Floats | float) -> Floats:
        return np.asarray(expit((odds - half) / rule.softness))

    whole = sure(signals.states - 2 * SURE * signals.remark, rule.strictness)
    parts = rule.parts * (sure(signals.parts, rule.strictness) * signals.part_weights).sum(axis=-1)
    context = ((signals.context - rule.context_low) / (rule.context_high - rule.context_low)).clip(0, 1)
    wording = rule.context * context * ~signals.remark + (1 - rule.context) * words
    trust = np.where(borrowed, rule.trust_borrowed, rule.trust)
    trust = trust + (1 - trust) * sure(signals.supported, rule.support)
    found = np.maximum(1 - (1 - np.maximum(whole, parts).clip(0, 1)) * (1 - trust * wording), named)
    against = sure(
        (signals.contradicts + signals.refuted) / 2,
        np.where(borrowed, rule.objection_borrowed, rule.objection),
    )
    shares = rounded(found * (1 - against))
    return Joined(shares, (against > 0.5) & (found > 0.2), np.zeros(shares.shape, bool))


def rounded(shares: Floats) -> Floats:
    return np.asarray(((shares - SLIGHT) / (1 - 2 * SLIGHT)).clip(0, 1))
