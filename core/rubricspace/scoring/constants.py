"""The numbers that decide an idea's points.

`RULE` is fitted by benchmarks/fit_rule.py. The others are set by hand. The screen's weights are with the
screen, and a calibration's prior with its features.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    """How the signals become a share of an idea's points. `ideas/rule.py` has the formula."""

    strictness: float = -2.0  # the log-odds of "stated" at which the model is half sure
    softness: float = 1.0  # how gradually it goes from unsure to sure
    parts: float = 1.0  # what a statement's parts earn, when they are all stated
    context_low: float = 0.6  # the cosine in context at which a statement's words are not there at all
    context_high: float = 0.85  # and at which they are all there
    context: float = 0.5  # the weight of that match beside the descriptors'
    trust: float = 0.5  # what wording earns alone, where the teacher wrote the statement
    trust_borrowed: float = 1.0  # and where it comes from a golden summary or the source
    support: float = -2.0  # the log-odds at which the statement half bears out the answer's sentence
    objection: float = 1.0  # the log-odds of "contradicted" at which half the share is lost
    objection_borrowed: float = 3.0


RULE = Rule()

# Word matching
UNRELATED, SYNONYM = 0.14, 0.9  # the cosines at which a word is no match, and a full one
RIVAL = 0.7  # a word that the rubric names means itself first, and its kin only this far
QUESTION_WORD = 0.2  # the worth of a word that the question gave away
EXAMPLE_WORD = 0.3  # and of one that only an example has
RANK = 0.35  # descriptor i is worth 1 / (1 + RANK * i)
PHRASE = 0.7  # each word of a descriptor of n words is worth n ** -PHRASE
TOGETHER = 0.55  # how far only the words of the best sentence count
PROJECTION, PROJECTION_FLOOR = 0.27, 0.35  # the weight of a word's coordinate on an axis, above the floor
ENOUGH, ENOUGH_GROWTH = 1.15, 0.3  # full points take ENOUGH * total ** ENOUGH_GROWTH of an axis's weights
ENOUGH_OF_EXAMPLE = 0.6  # and at least this share of its shortest example's
STRAY = 0.12  # this share of that turns up by chance
OPPOSED = 0.55  # what a match loses by a denial, or an opposite in its place

# What the model reads
SENTENCE_WORDS = 50  # a longer sentence is read in pieces
WINDOW_WORDS = 45  # of an answer, beside each idea
TERSE_WORDS = 25  # an answer up to this length is read whole, and after the question
NEAR = 0.2  # a sentence is not read beside an idea that it is further from than this
REMARK = 0.55  # the evidence at which a sentence only names a topic or speaks to the reader
REMARK_WORD = 0.3  # what each of the first two words such as "mentions" adds to it
SURE = 2.5  # log-odds at which the model needs no second look

# Detail
OFF_TOPIC = 0.2  # the relevance below which a sentence is about something else
DETAIL_LENGTH, DETAIL_WORDS = 1.5, 150  # Detail is full at this many golden summaries, or these words
QUOTED = 0.8  # the worth of a quoted word

# Verdicts and penalties
SLIGHT = 0.1  # a share this near to nothing, or to everything, is rounded to it
FLAG_SHARE, FLAG_WORDS = (
    0.5,
    60,
)  # what is set aside raises a flag from this share of an answer, or this length
ALL_COPIED = 0.85  # and what is copied from this share
WORD_RANGE = 0.5  # the most that missing the word range costs, as a share of the score
