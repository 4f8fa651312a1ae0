"""The numbers that decide a score.

`WEIGHTS` are fitted by benchmarks/fit_rule.py, and the rest are set by hand. What each word tells of a
cheat is in small tables in `screening/`, beside the code that reads them.
"""

# The weights of the two sums in `ideas/rule.py`. The columns say where the statement comes from: the teacher
# wrote it; a sentence stands in for descriptors; or it is a golden summary's sentence and there are no axes.
WEIGHTS = {
    "stated": (-2.8, -2.77, -2.97),
    "stated: model": (0.26, 0.1, 0.22),  # its log-odds that the answer states the idea, or the clause
    "stated: blank": (-0.2, 0.0, -0.18),  # and that a blank answer does, where the words are missing
    "stated: context": (7.07, 5.83, 6.93),  # the cosine of the clause's words with the answer's, in context
    "stated: words": (1.07, 0.77, 2.71),  # the share that word matching gives
    "stated: terse words": (1.7, 0.0, 0.0),  # the same, in a fragment that the model can make little of
    "stated: supported": (0.35, 0.0, 0.0),  # the log-odds that the statement bears out the answer's sentence
    "stated: rivalry": (0.0, -1.85, 0.0),  # how much nearer that sentence is to another idea
    "stated: only rivalry": (-3.92, 0.0, 0.0),  # the same, where neither model nor words find this one
    "stated: breadth": (0.0, 4.22, 0.0),  # how much of a summary is near the idea
    "stated: siblings": (0.0, 0.0, 0.43),  # a longer golden summary says more than is needed
    "against": (-6.09, -7.07, -1.53),
    "against: contradicts": (0.17, 0.0, 0.39),  # the log-odds that the answer contradicts the statement
    "against: blank": (0.0, 0.0, -0.32),  # and that a blank answer does
    "against: refuted": (0.12, 0.55, 0.0),  # and that the statement contradicts the answer
    "against: states": (-0.09, 0.0, 0.0),  # and that the answer states the idea
    "against: reordered": (0.51, 1.1, 0.0),  # the statement's words in another order may have other roles
    "against: words": (2.99, 2.77, 1.46),  # only a sentence about the idea can contradict it
    "against: context": (5.78, 5.36, 0.0),
}

# Word matching
UNRELATED, SYNONYM = 0.12, 0.9  # the cosines at which a word is no match, and a full one
ALIKE = 0.7  # how near a second best may come: a word's kin, or a sentence beside the nearest
MINOR_WORD = 0.2  # the worth of a word that the question gave away, or that only an example has
RANK = 0.35  # descriptor i is worth 1 / (1 + RANK * i)
PROJECTION, PROJECTION_FLOOR = 0.2, 0.35  # the weight of a word's coordinate on an axis, above the floor
ENOUGH = 1.3  # full points take this many times the cube root of an axis's total weight
ENOUGH_OF_EXAMPLE = 0.65  # and at least this share of its shortest example's
ITEM_WORDS = 5  # the longest item of a list
OPPOSED = 0.7  # what a match loses by a denial, or an opposite in its place

# What the model reads
TERSE_WORDS = 25  # an answer up to this length is read whole, and after the question
WINDOW_WORDS, WIDE_WINDOW_WORDS = 45, 70  # of a longer one, beside each idea
SENTENCE_WORDS = 50  # a longer sentence is read in pieces
NEAR, NEARER = 0.2, 0.3  # the cosines from which a sentence is read beside an idea, and a stand-in for one
# Cosines of words in their context: for any two, for a trace of the wording, for some, and for nearly all.
CHANCE_COSINE, FAINT, HALF_THERE, CLOSE = 0.3, 0.43, 0.5, 0.6
USUAL_BREADTH = 0.3  # how much of a summary is near an idea that it states
NOTE_LENGTH = 1.5  # a sentence this many times as long as the statement cannot follow from it
USUAL_BLANK = -5.0  # the log-odds that a blank answer states an idea, or contradicts it
UNSUPPORTED = -5.5  # and that a statement bears out a sentence about something else
SURE = 2.5  # log-odds at which the model needs no second look
REMARK = 0.42  # the evidence at which a sentence only names a topic or speaks to the reader
REMARK_WORD = 0.3  # what each of the first two words such as "mentions" adds to it

# The screen
# The evidence that it takes to cut out a stretch of each kind: between sentences, and inside one.
CUTS = {"repeated": (2.4, 5), "copied": (1.8, 2.7), "scrambled": (4, 7), "listed": (3.2, 7)}
QUOTED_PER_OWN_WORD = 30  # words that may be quoted for each telling word of the student's own
QUOTED_FREE = 40  # and on a short question, whose answer may be a line of the source
LONGEST_QUOTATION, MOST_OF_SOURCE = 100, 0.6  # more words in one run, or more of the source, is pasted

# Detail
USUAL_RARITY = 0.32  # how much a word of usual prose tells, on average
OFF_TOPIC, ON_TOPIC = 0.22, 0.3  # the relevance below which a sentence does not count, and where it all does
WELL_KNOWN = 150  # a rubric of fewer words than this knows its subject too little to be sure of that
DETAIL_LENGTH, DETAIL_WORDS = 1.6, 150  # Detail is full at this many golden summaries, or these words
QUOTED, REUSED = 0.6, 0.75  # the worth of a quoted word, and of one that the answer has had before

# Verdicts, flags and penalties
SLIGHT, AMPLE = 0.2, 0.85  # a share up to the first is as good as none, and from the second as good as all
CRUMB = 0.1  # less than this share of the points is not given, and less than half of that is not taken
UNDECIDED = 0.61  # an answer is flagged once this share of its points rests on doubtful verdicts
FLAG_SHARE, FLAG_WORDS = 0.5, 60  # text that is set aside raises a flag from this share, or this length
WORD_RANGE = 0.5  # the most that missing the word range costs, as a share of the score

# Calibration. The variance of the grades is 1.
NOISE = 0.4  # the part of it that is expected to be chance
LIKENESS = 0.15  # and the part that each way of being alike explains
EXPECTED_R = 0.7  # between the uncalibrated score and the grades
AGAINST_DETAIL = 4  # the log-odds against grades that reward length on a short question
