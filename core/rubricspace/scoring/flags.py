"""When a person should look at an answer, and the sentence that says why."""

import numpy as np

from rubricspace.arrays import Bools, Floats, sums_by
from rubricspace.rubric import Rubric
from rubricspace.scoring.results import BatchFlag
from rubricspace.scoring.screening.screen import Screened
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import LANGUAGES, Gap, Tokens, get_language

REASONS = {
    "blank": "The answer is blank.",
    "word-list": "It has a list of key words in place of sentences, and such a list earns nothing.",
    "scrambled": "Its words are partly in no readable order, and that part earns nothing.",
    "copied": "Most of the answer is copied from the source or the question, and copied text earns less.",
    "repeated": "It repeats what it has already said, and the repeat earns nothing.",
    "off-topic": "Some of it seems to be about something else, and that part earns nothing.",
    "other-language": "The answer does not seem to be in {language}, so its score cannot be trusted.",
    "misconception": "It seems to state a misconception that the rubric names.",
    "too-short": "The answer has {words} words, and at least {rubric.min_words} were asked for.",
    "too-long": "The answer has {words} words, and at most {rubric.max_words} were asked for.",
    "hidden-text": 'It has white, tiny or hidden text, which is left out and earns nothing: "{hidden}"',
    "unusual": "The answer is unlike any graded so far. It may be original, and its score is less sure.",
}


def joined(flags: dict[str, BatchFlag]) -> list[str]:
    """For each text, the names of its flags with ";" between."""
    codes = sum(flag.raised.astype(int) << bit for bit, flag in enumerate(flags.values()))
    kinds, which = np.unique(codes, return_inverse=True)
    names = [";".join(name for bit, name in enumerate(flags) if kind >> bit & 1) for kind in kinds.tolist()]
    return [names[i] for i in which.tolist()]


def word_counts(tokens: Tokens) -> Floats:
    """Words as a person counts them: "don't" is one."""
    return sums_by(tokens.owners, tokens.gaps != Gap.JOINED, len(tokens))


def length_flags(tokens: Tokens, rubric: Rubric) -> dict[str, BatchFlag]:
    blank = tokens.lengths == 0
    flags = {"blank": BatchFlag(blank)}
    if rubric.min_words:
        flags["too-short"] = BatchFlag(~blank & (word_counts(tokens) < rubric.min_words))
    if rubric.max_words:
        flags["too-long"] = BatchFlag(word_counts(tokens) > rubric.max_words)
    return flags


def screen_flags(whole: TextBatch, seen: Screened, rubric: Rubric) -> dict[str, BatchFlag]:
    """A marked stretch raises a flag once it is long, or a large share of the answer."""
    batch, repeated = seen.batch, np.ones(len(whole.ids), bool)
    repeated[batch.places] = False
    foreign = _foreign(whole, rubric.language)
    copied = _flag(batch, seen.copied, 0.85, np.inf).raised | _flag(batch, seen.overquoted, 0.25, 60).raised
    enough = batch.total(seen.off_topic) >= (8 if rubric.is_summary else 25)
    native = ~foreign[batch.owners]  # grammar and topic are judged by the rubric's language
    straying = _flag(batch, seen.off_topic & native, 0.6, 50)
    return {
        "word-list": _flag(batch, seen.listed & native, 0.5, 15),
        "scrambled": _flag(batch, seen.scrambled & native, 0.5, 30),
        "copied": BatchFlag(copied, batch.places[seen.copied]),
        "repeated": _flag(whole, repeated, 0.45, 60),
        "off-topic": straying._replace(raised=straying.raised & enough),
        "other-language": BatchFlag(foreign),
    }


def _flag(batch: TextBatch, marked: Bools, share: float, words: float) -> BatchFlag:
    count = batch.total(marked)
    return BatchFlag((count > share * batch.lengths) | (count >= words), batch.places[marked])


def _foreign(batch: TextBatch, code: str) -> Bools:
    """Another supported language's small words outnumber this one's, or most words are unknown in it."""
    words, own = batch.words, get_language(code).stop_words
    counts = batch.holds(batch.owners, batch.size, ~words.content[batch.ids] | (words.terms < 0)[batch.ids])
    small = counts @ np.column_stack(
        [words.among(get_language(other).stop_words - own) for other in LANGUAGES]
    )
    rival = small.max(axis=1)
    strange = (
        (words.terms < 0) & (words.zipf < 2.5) & np.array([word.isalpha() for word in words.spelling], bool)
    )
    unknown = batch.total(strange[batch.ids]) > 0.6 * batch.lengths
    other_script = np.array([word[0] > "\u0370" for word in words.spelling], bool) & (words.terms < 0)
    written = batch.total(other_script[batch.ids]) > 0.6 * batch.lengths
    return np.asarray(
        ((rival >= 3) & (rival > counts @ words.among(own))) | (unknown & (batch.lengths >= 5)) | written
    )
