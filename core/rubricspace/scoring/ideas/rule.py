"""The rule that joins word matching and the model's reading into a share of each criterion's points.

    share = stated * (1 - against)

Each is the logistic function of a weighted sum of signals, and `stated` is a mean over the statement's
clauses. The weights are `constants.WEIGHTS`.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rubricspace.arrays import Bools, Floats, Ints
from rubricspace.scoring import constants as k
from rubricspace.scoring.ideas.entailment import Signals
from rubricspace.scoring.ideas.statements import OWN

Weights = Mapping[str, tuple[float, float, float]]


class Ideas(NamedTuple):
    """What is known without the model, as arrays that broadcast to (texts, ideas)."""

    words: Floats
    mentioned: Floats  # the match of its best sentence, whether that affirms the words or denies them
    named: Floats  # by a bare item, where that answers the question
    kind: Ints  # of the statement
    unread: Bools  # there is no statement
    in_summary: Bools
    siblings: Ints  # how many ideas the rubric has


class Joined(NamedTuple):
    """As (texts, ideas)."""

    shares: Floats
    contradicted: Bools
    unsure: Bools


def inputs(ideas: Ideas, signals: Signals) -> dict[str, Floats]:
    """What each weight multiplies, as (texts, ideas, clauses or 1)."""
    ones, unfound = np.ones_like(signals.states), (signals.states < 0) * (1 - ideas.words)
    whole = {
        "stated": ones,
        "stated: words": ideas.words,
        "stated: rivalry": signals.rivalry,
        "stated: only rivalry": signals.rivalry * unfound,
        "stated: breadth": ideas.in_summary * (signals.breadth - k.USUAL_BREADTH),
        "stated: siblings": np.log(ideas.siblings) * ones,
        "against": ones,
        "against: contradicts": signals.contradicts,
        "against: blank": signals.blank_contradicts - k.USUAL_BLANK,
        "against: refuted": signals.refuted,
        "against: states": signals.states,
        "against: reordered": signals.reordered,
        "against: words": ideas.mentioned,
        "against: context": signals.context.clip(max=k.CLOSE),
    }
    # A note speaks mainly of the clause that is most there. One word of the statement follows from the
    # statement too, so to be borne out a note needs some of the clause's wording.
    there = signals.part_context
    focus = (there / there.max(axis=-1, keepdims=True, initial=k.CHANCE_COSINE)) ** 2
    worded = np.interp(there, (k.CHANCE_COSINE, k.HALF_THERE), (0, 1))
    terse = (2 - signals.length / k.ITEM_WORDS).clip(0, 1)
    return {name: values[..., None] for name, values in whole.items()} | {
        "stated: model": np.maximum(signals.states[..., None], signals.parts),
        "stated: blank": (signals.blank_states - k.USUAL_BLANK) * (1 - ideas.words[..., None]),
        "stated: context": there,
        "stated: terse words": (ideas.words * terse)[..., None] * focus,
        "stated: supported": (signals.supported[..., None] - k.UNSUPPORTED).clip(0) * worded * focus,
    }


def chances(
    ideas: Ideas, signals: Signals, values: Mapping[str, Floats], weights: Weights
) -> tuple[Floats, Floats]:
    """`stated` and `against`. `values` are the `inputs`."""

    def chance(prefix: str) -> Floats:
        names = [name for name in weights if name.startswith(prefix)]
        terms = (np.take(weights[name], ideas.kind)[..., None] * values[name] for name in names)
        return np.asarray(expit(sum(terms)))

    stated = (chance("stated") * signals.part_weights).sum(axis=-1) * ~is_remark(signals)
    follows = (signals.supported > k.SURE) & (ideas.kind == OWN)  # then it does not contradict the statement
    against = np.maximum(chance("against")[..., 0] * ~follows, expit(2 * signals.swapped - 2))
    return np.where(ideas.unread, ideas.words, np.maximum(stated, ideas.named)), against * ~ideas.unread


def is_remark(signals: Signals) -> Bools:
    """A sentence that sounds like one is a claim if it has like words, and surely says some of an idea."""
    sure = np.max([signals.states, signals.rival, signals.supported], axis=0) > k.SURE
    return np.asarray(signals.doubted & ~(sure & (signals.context > k.HALF_THERE)))


def join(ideas: Ideas, signals: Signals, weights: Weights = k.WEIGHTS) -> Joined:
    """A contradiction must show in both directions, or in swapped roles. Else what it costs is `unsure`."""
    stated, against = chances(ideas, signals, inputs(ideas, signals), weights)
    objects = (against > 0.5) & (signals.context > k.FAINT) & ~is_remark(signals)
    confirmed = (np.minimum(signals.contradicts, signals.refuted) > 0) | (signals.swapped > 1)
    contradicted = objects & confirmed
    # A short answer is about one thing, so a trace of the teacher's statement in it is not part of an idea.
    crumb = np.where((ideas.kind == OWN) & ~ideas.in_summary, k.SLIGHT, k.CRUMB)
    shares = rounded(stated * (1 - against), crumb) * ~contradicted
    return Joined(shares, contradicted, objects & ~confirmed & (stated > 0.5))


def undecided(shares: Floats, inferred: Bools, points: Floats, best_of: int | None) -> Bools:
    """The doubtful verdicts of the texts where most of the points rest on such. Most errors are there.

    A verdict is doubtful if it is near a half, or `inferred`.
    """
    counted = np.argsort(np.argsort(-shares * points, kind="stable")) < (best_of or len(points))
    doubt = np.maximum(4 * shares * (1 - shares), inferred & (shares > 0)) * counted
    return np.asarray((doubt > k.UNDECIDED) & (doubt @ points > k.UNDECIDED * (counted @ points))[:, None])


def inferred(ideas: Ideas, signals: Signals) -> Bools:
    """The idea's words are missing and the model is not sure. It may only know that the idea is true."""
    return (ideas.words < k.SLIGHT) & (signals.states < k.SURE)


def join_misconceptions(ideas: Ideas, signals: Signals) -> Joined:
    """A misconception costs all its points or none, so it takes both the model and close wording."""
    worded = ideas.words > 0  # a sentence has its telling words
    close = (signals.context > k.CLOSE) & ~is_remark(signals)
    distinct = close & (signals.states > signals.rival + 1)  # from a right idea that is worded alike
    allowed = (signals.states > -k.SURE) & (signals.contradicts < 0)
    stated = (distinct & (signals.states > k.SURE / 2)) | (worded & (ideas.unread | allowed))
    unsure = (distinct & (signals.states > -k.SURE / 2)) | (close & (signals.states > k.SURE))
    unsure |= worded & (signals.contradicts < 0)
    return Joined(stated.astype(float), np.zeros_like(stated), unsure & ~stated)


def join_all(ideas: Ideas, signals: Signals, is_idea: Bools) -> Joined:
    """The ideas and the misconceptions.

    A misconception sounds like the idea that it stands in for. So its sentence earns only what its words
    hold of an idea, unless it states that idea as surely.
    """
    right, wrong = join(ideas, signals), join_misconceptions(ideas, signals)
    mistaken = signals.nearest[:, :, None] == signals.nearest[:, None, ~is_idea]
    mistaken &= wrong.shares[:, None, ~is_idea] > 0
    mistaken &= signals.states[:, :, None] < signals.states[:, None, ~is_idea] - 1
    most = np.where(mistaken.any(axis=2), rounded(ideas.words), 1)
    right = right._replace(shares=np.minimum(right.shares, most))
    return Joined(*(np.where(is_idea, *both) for both in zip(right, wrong, strict=True)))


def rounded(shares: Floats, crumb: Floats | float = k.CRUMB) -> Floats:
    """Chance words earn nothing, and nobody has to match the statement exactly."""
    shares = ((shares - k.SLIGHT) / (k.AMPLE - k.SLIGHT)).clip(0, 1)
    return np.asarray(np.where(shares > 1 - crumb / 2, 1, shares * (shares >= crumb)))
