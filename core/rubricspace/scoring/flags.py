"""When a person should look at an answer, and the sentence that says why."""

import numpy as np

from rubricspace.arrays import Bools, Floats, sums_by
from rubricspace.rubric import Rubric
from rubricspace.scoring.constants import AMPLE, FLAG_SHARE, FLAG_WORDS, TERSE_WORDS
from rubricspace.scoring.results import BatchFlag
from rubricspace.scoring.screening.screen import Screened
from rubricspace.scoring.sentences import Sentences
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.text import LANGUAGES, Gap, Tokens, get_language
from rubricspace.text.languages import overrules
from rubricspace.text.spelling import MISSPELT

REASONS = {
    "blank": "The answer is blank.",
    "word-list": "It has a list of key words in place of sentences, and such a list earns nothing.",
    "scrambled": "Its words are partly in no readable order, and that part earns nothing.",
    "copied": "Most of the answer is copied from the source or the question, and copied text earns less.",
    "repeated": "It repeats what it has already said, and the repeat earns nothing.",
    "off-topic": "Some of it seems to be about something else, and that part earns nothing.",
    "other-language": "The answer does not seem to be in {language}, so its score cannot be trusted.",
    "misconception": "It seems to state a misconception: {criteria}.",
    "contradicts": "It seems to deny or reverse an idea, which then earns nothing: {criteria}.",
    "unsure": "It is not clear how fully it states this: {criteria}.",
    "no-claim": "Most of it only names topics, asks or speaks to the reader, and that earns nothing.",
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


def screen_flags(
    sentences: Sentences, seen: Screened, off_topic: Bools, rubric: Rubric
) -> dict[str, BatchFlag]:
    """`off_topic` is by sentence."""
    whole, numbers = sentences.whole, sentences.numbers
    foreign, fresh = _foreign(whole, rubric.language), whole.total(~seen.repeated)
    native = ~foreign[whole.owners]  # grammar and topic are judged by the rubric's language

    def flag(marked: Bools, among: Floats = fresh) -> BatchFlag:
        count = whole.total(marked)
        return BatchFlag((count > FLAG_SHARE * among) | (count >= FLAG_WORDS), np.flatnonzero(marked))

    written = fresh - whole.total(seen.printed)
    copied = whole.total(seen.copied & ~seen.printed) > AMPLE * written
    copied |= flag(seen.overquoted & ~seen.printed, written / 2).raised | ((written == 0) & (fresh > 0))
    remarks = seen.remarks[numbers] & seen.prose & native
    strays = (off_topic & (sentences.total(whole.words.content[whole.ids]) >= 3))[numbers]
    strays &= seen.prose & native & ~remarks
    # Little is known of a short question's subject, so a few strange words prove nothing.
    enough = rubric.is_summary | (whole.total(strays) >= TERSE_WORDS)
    straying, listed = flag(strays), flag(seen.listed & native)
    return {
        "word-list": listed._replace(
            raised=listed.raised | (whole.total(seen.listed & native) >= FLAG_WORDS / 4)
        ),
        "scrambled": flag(seen.scrambled & native),
        "copied": BatchFlag(copied, np.flatnonzero(seen.copied)),
        "repeated": flag(seen.repeated, whole.lengths * 0.9),
        "off-topic": straying._replace(raised=straying.raised & enough),
        "no-claim": flag(remarks),
        "other-language": BatchFlag(foreign),
    }


def _foreign(batch: TextBatch, code: str) -> Bools:
    """It has another supported language's small words, or most of its words are unknown in this one."""
    words, language = batch.words, get_language(code)
    counts = batch.holds(batch.owners, batch.size, (~words.content | (words.terms < 0))[batch.ids])
    rivals = [
        overrules(get_language(other), language, lambda small: counts @ words.among(small))
        for other in LANGUAGES
    ]
    letters = np.array([word.isalpha() for word in words.spelling], bool) & (words.terms < 0)
    other_script = np.array([word[0] > "\u0370" for word in words.spelling], bool)
    unknown = letters & (words.zipf < MISSPELT)
    strange = batch.total(unknown[batch.ids]) * (batch.lengths >= 5)
    strange = np.maximum(strange, batch.total((letters & other_script)[batch.ids]))
    return np.asarray(np.any(rivals, axis=0) | (strange > 0.6 * batch.lengths))
