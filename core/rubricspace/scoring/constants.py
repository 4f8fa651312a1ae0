"""The numbers that decide a criterion's points.

`WEIGHTS` are fitted by benchmarks/fit_rule.py, and the rest are set by hand. The screen's evidence against
cheats is in `screening/`, and what a calibration expects of grades is in `calibration/`.
"""

# The weights of the two sums in `ideas/rule.py`. The columns say where the statement comes from: the teacher
# wrote it; a sentence stands in for descriptors; or it is a golden summary's sentence and there are no axes.
WEIGHTS = {
    "stated": (-2.26, -2.73, -2.92),
    "stated: model": (0.25, 0.1, 0.14),  # its log-odds that the answer states the idea, or the clause
    "stated: context": (6.31, 5.85, 6.48),  # the cosine of the clause's words with the answer's, in context
    "stated: words": (0.0, 0.68, 2.69),  # the share that word matching gives
    "stated: supported": (0.32, 0.0, 0.0),  # the log-odds that the statement bears out the answer's sentence
    "stated: rivalry": (0.0, -1.85, 0.0),  # how much nearer that sentence is to another idea
    "stated: only rivalry": (
        -7.64,
        0.0,
        0.0,
    ),  # the same, where neither the model nor the words find this one
    "stated: breadth": (0.0, 4.27, 0.0),  # how much of a summary is near the idea
    "stated: siblings": (0.0, 0.0, 0.28),  # a longer golden summary says more than is needed
    "against": (-6.5, -7.73, -2.47),
    "against: contradicts": (0.3, 0.0, 0.54),  # the log-odds that the answer contradicts the statement
    "against: refuted": (0.15, 0.7, 0.0),  # and that the statement contradicts the answer
    "against: words": (2.59, 2.86, 2.08),  # only a sentence about the idea can contradict it
    "against: context": (7.76, 5.31, 0.0),
}

# Word matching
UNRELATED, SYNONYM = 0.12, 0.9  # the cosines at which a word is no match, and a full one
ALIKE = (
    0.7  # how near a second best may come: a named word's kin, a sentence beside the nearest or a judged one
)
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
TERSE_WORDS = 25  # an answer up to this length is read whole, and after the question
WINDOW_WORDS, WIDE_WINDOW_WORDS = 45, 70  # of a longer one, beside each idea
SENTENCE_WORDS = 50  # a longer sentence is read in pieces
NEAR, NEARER = 0.2, 0.3  # the cosines from which a sentence is read beside an idea, and a stand-in for one
FAINT, HALF_THERE, CLOSE = 0.43, 0.5, 0.6  # cosines in context: a trace of the wording, some, and nearly all
NOTE_LENGTH = 1.5  # a sentence this many times as long as the statement cannot follow from it
SURE = 2.5  # log-odds at which the model needs no second look
REMARK = 0.42  # the evidence at which a sentence only names a topic or speaks to the reader
REMARK_WORD = 0.3  # what each of the first two words such as "mentions" adds to it

# Detail
OFF_TOPIC, ON_TOPIC = 0.22, 0.32  # the relevance below which a sentence does not count, and where it all does
WELL_KNOWN = 150  # a rubric of fewer words than this knows its subject too little to be sure of that
DETAIL_LENGTH, DETAIL_WORDS = 1.6, 150  # Detail is full at this many golden summaries, or these words
QUOTED, REUSED = 0.6, 0.75  # the worth of a quoted word, and of one that the answer has had before

# Verdicts, flags and penalties
SLIGHT, AMPLE = 0.2, 0.85  # a share up to the first is as good as none, and from the second as good as all
CRUMB = 0.1  # less than this share of the points is not given, and less than half of that is not taken
UNDECIDED = 0.65  # an answer is flagged once this share of its points rests on verdicts near a half
FLAG_SHARE, FLAG_WORDS = 0.5, 60  # text that is set aside raises a flag from this share, or this length
WORD_RANGE = 0.5  # the most that missing the word range costs, as a share of the score
