"""The numbers that decide an idea's points.

`RULE` is fitted by benchmarks/fit_rule.py, but for `context`, which is set .05 lower for REALSumm.
The others are set by hand. The screen's weights are with the screen, and a calibration's with its features.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    """How the signals become a share of an idea's points. `ideas/rule.py` has the formula."""

    softness: float  # how gradually the model's log-odds go from no to yes
    strictness: float  # the log-odds of "stated" that earn half, where the teacher wrote the statement
    strictness_borrowed: float  # and where it is a sentence of a golden summary or the source
    objection: float  # the log-odds of "contradicted" that cost half
    objection_borrowed: float  # and where that sentence only stands in for descriptors
    forward: float  # the weight of the answer's contradicting the statement, beside the reverse
    context_low: float  # the cosine in context at which a statement's words are not there at all
    context_high: float  # and at which they are all there
    context: float  # the weight of that match beside the descriptors'
    context_golden: float  # and beside the words of a golden summary's sentence, where there are no axes
    breadth: float  # the weight of all that a summary says near an axis that has only descriptors
    trust: float  # what the right wording earns alone, where the teacher wrote the statement
    trust_borrowed: float
    leniency: float  # what it is worth where there are no axes: a golden summary says more than is needed,
    leniency_growth: float  # and the more so, by this power, the more sentences it has


RULE = Rule(
    softness=2.08,
    strictness=-1.2,
    strictness_borrowed=1.29,
    objection=0.18,
    objection_borrowed=1.88,
    forward=0.62,
    context_low=0.34,
    context_high=0.55,
    context=0.68,
    context_golden=0.52,
    breadth=0.7,
    trust=0.27,
    trust_borrowed=0.68,
    leniency=1.19,
    leniency_growth=0.26,
)

# Word matching
UNRELATED, SYNONYM = 0.12, 0.9  # the cosines at which a word is no match, and a full one
RIVAL = 0.7  # a word that the rubric names means itself first, and its kin only this far
QUESTION_WORD = 0.2  # the worth of a word that the question gave away
EXAMPLE_WORD = 0.3  # and of one that only an example has
RANK = 0.35  # descriptor i is worth 1 / (1 + RANK * i)
PHRASE = 0.7  # each word of a descriptor of n words is worth n ** -PHRASE
TOGETHER = 0.45  # how far only the words of the best sentence count
PROJECTION, PROJECTION_FLOOR = 0.2, 0.35  # the weight of a word's coordinate on an axis, above the floor
ENOUGH, ENOUGH_GROWTH = 1.3, 0.3  # full points take ENOUGH * total ** ENOUGH_GROWTH of an axis's weights
ENOUGH_OF_EXAMPLE = 0.6  # and at least this share of its shortest example's
STRAY = 0.08  # this share of that turns up by chance
OPPOSED = 0.7  # what a match loses by a denial, or an opposite in its place

# What the model reads
SENTENCE_WORDS = 50  # a longer sentence is read in pieces
WINDOW_WORDS = 45  # of an answer, beside each idea
FAINT, WIDE_WINDOW_WORDS = 0.5, 70  # and where no sentence is nearer to it than this
TERSE_WORDS = 25  # an answer up to this length is read whole, and after the question
NEAR = 0.2  # a sentence is not read beside an idea that it is further from than this
REMARK = 0.42  # the evidence at which a sentence only names a topic or speaks to the reader
REMARK_WORD = 0.3  # what each of the first two words such as "mentions" adds to it
CLOSE = 0.55  # the cosine in context from which a sentence has nearly the statement's wording
SURE = 2.5  # log-odds at which the model needs no second look
ALIKE = 0.7  # the cosine from which a sentence follows one that the teacher has judged

# Detail
OFF_TOPIC, ON_TOPIC = 0.22, 0.32  # the relevance below which a sentence does not count, and where it all does
BREADTH = 0.58  # what a summary that says enough of a topic has of it, in cosines above OFF_TOPIC
WELL_KNOWN = 150  # a rubric of fewer words than this knows its subject too little to be sure of that
DETAIL_LENGTH, DETAIL_WORDS = 1.6, 150  # Detail is full at this many golden summaries, or these words
BARE = 0.2  # up to this share of that, an answer has no detail
QUOTED, REUSED = 0.6, 0.75  # the worth of a quoted word, and of one that the answer has had before

# Verdicts and penalties
SLIGHT, AMPLE = 0.2, 0.85  # a share up to the first earns nothing, and from the second everything
CRUMB = 0.1  # and less than this share of the points is not given
FLAG_SHARE, FLAG_WORDS = 0.5, 60  # text that is set aside raises a flag from this share, or this length
ALL_COPIED = 0.85  # and what is copied from this share
WORD_RANGE = 0.5  # the most that missing the word range costs, as a share of the score
