"""When a person should look at an answer, and the sentence that says why."""

import numpy as np

from rubricspace.arrays import Bools, Floats, sums_by
from rubricspace.rubric import Rubric
from rubricspace.scoring.results import Mark
from rubricspace.scoring.screening.screen import Screened
from rubricspace.scoring.text_batch import Stream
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
    "unusual": "The answer is unlike any graded so far. It may be original, and its score is less sure.",
}


def joined(flags: dict[str, Mark]) -> list[str]:
    """For each text, the names of its flags with ";" between."""
    codes = sum(mark.raised.astype(int) << bit for bit, mark in enumerate(flags.values()))
    kinds, which = np.unique(codes, return_inverse=True)
    names = [";".join(name for bit, name in enumerate(flags) if kind >> bit & 1) for kind in kinds.tolist()]
    return [names[i] for i in which.tolist()]


def word_counts(tokens: Tokens) -> Floats:
    """Words as a person counts them: "don't" is one."""
    return sums_by(tokens.owners, tokens.gaps != Gap.JOINED, len(tokens))


def length_flags(tokens: Tokens, rubric: Rubric) -> dict[str, Mark]:
    blank = tokens.lengths == 0
    flags = {"blank": Mark(blank)}
    if rubric.min_words:
        flags["too-short"] = Mark(~blank & (word_counts(tokens) < rubric.min_words))
    if rubric.max_words:
        flags["too-long"] = Mark(word_counts(tokens) > rubric.max_words)
    return flags


def screen_flags(whole: Stream, seen: Screened, rubric: Rubric) -> dict[str, Mark]:
    """A marked stretch raises a flag once it is long, or a large share of the answer."""
    stream, repeated = seen.stream, np.ones(len(whole.ids), bool)
    repeated[stream.places] = False
    foreign = _foreign(whole, rubric.language)
    copied = _mark(stream, seen.copied, 0.85, np.inf).raised | _mark(stream, seen.overquoted, 0.25, 60).raised
    enough = stream.total(seen.off_topic) >= (8 if rubric.is_summary else 25)
    native = ~foreign[stream.owners]  # grammar and topic are judged by the rubric's language
    straying = _mark(stream, seen.off_topic & native, 0.6, 50)
    return {
        "word-list": _mark(stream, seen.listed & native, 0.5, 15),
        "scrambled": _mark(stream, seen.scrambled & native, 0.5, 30),
        "copied": Mark(copied, stream.places[seen.copied]),
        "repeated": _mark(whole, repeated, 0.45, 60),
        "off-topic": straying._replace(raised=straying.raised & enough),
        "other-language": Mark(foreign),
    }


def _mark(stream: Stream, marked: Bools, share: float, words: float) -> Mark:
    count = stream.total(marked)
    return Mark((count > share * stream.lengths) | (count >= words), stream.places[marked])


def _foreign(stream: Stream, code: str) -> Bools:
    """Another supported language's small words outnumber this one's, or most words are unknown in it."""
    words, own = stream.words, get_language(code).stop_words
    counts = stream.holds(
        stream.owners, stream.size, ~words.content[stream.ids] | (words.terms < 0)[stream.ids]
    )
    small = counts @ np.column_stack(
        [words.among(get_language(other).stop_words - own) for other in LANGUAGES]
    )
    rival = small.max(axis=1)
    strange = (
        (words.terms < 0) & (words.zipf < 2.5) & np.array([word.isalpha() for word in words.spelling], bool)
    )
    unknown = stream.total(strange[stream.ids]) > 0.6 * stream.lengths
    other_script = np.array([word[0] > "\u0370" for word in words.spelling], bool) & (words.terms < 0)
    written = stream.total(other_script[stream.ids]) > 0.6 * stream.lengths
    return np.asarray(
        ((rival >= 3) & (rival > counts @ words.among(own))) | (unknown & (stream.lengths >= 5)) | written
    )
