"""Mends to HanTa's English tags.

HanTa sees only two words back, and knows a word only in the classes that it met in training. To it "pumps"
is always a noun, and "giraffe" could be anything. But a clause needs a verb, and an article needs a noun.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from rubricspace.grammar.lexicon import RARE, is_known, listed, zipf
from rubricspace.grammar.phrases import main_verb
from rubricspace.grammar.tokens import NOTHING, Token, Words

_MODALS = frozenset("can could may might must shall should will would to".split())
_BEFORE_NOUNS = frozenset("a an the my your his its our their whose every each".split())
_SUBORDINATING = frozenset("while whereas because when if although unless".split())
# Verbs that take a noun, and never an adjective or a bare infinitive.
_TAKING = frozenset(
    "use need absorb reflect emit produce cause give provide bring carry require lack store contain".split()
)
_NATIONAL = ("an", "ish", "ese", "nch", "tch", "ic", "eek", "ern")
_LINKING = frozenset("become seem look appear stay remain feel sound smell taste go get".split())
_DESCRIBING = tuple(
    "ic ous al ful less ive ble ant ent ed ing y ish ile ar er est ward wise like teen".split()
)
_ADVERBIAL = ("up", "down", "over", "under", "off", "out", "non", "bare", "a")  # as in "uphill"
_UNCOMMON = 3.7  # the Zipf frequency below which HanTa mostly guesses a word's class from its ending


def mended(words: Words) -> Words:
    words = [_by_capital(words, i) for i in range(len(words))]
    words = _with_forms(words)
    for i in range(len(words)):
        words[i] = _as_noun(words, i)
    cuts = [i for i, t in enumerate(words) if t.pos in ("SCONJ", "CCONJ") or t.is_mark(",;:")]
    for start, stop in pairwise([0, *cuts, len(words)]):
        if (at := _hidden_verb(words, range(start, stop))) is not None:
            words[at] = replace(words[at], pos="VERB", form="finite", plural=False)
            if at + 1 < len(words):
                words[at + 1] = _as_noun(words, at + 1)
    return words


def _by_capital(words: Words, at: int) -> Token:
    """A capital marks a name, but not in "the French king", nor always at the start of a sentence."""
    token, after = words[at], words[at + 1] if at + 1 < len(words) else NOTHING
    word, describes = token.word, after.pos in ("NOUN", "ADJ") and after.text.islower()
    if token.pos in ("NOUN", "PROPN") and is_foreign_plural(word):
        return replace(token, pos="NOUN", plural=True)
    if not token.text.istitle() or token.pos not in ("NOUN", "PROPN", "ADJ"):
        return token
    if token.pos == "ADJ" and word.endswith(_NATIONAL) and describes:
        return token
    is_title = token.pos == "NOUN" and not word.endswith(("s", "ing")) and after.text.istitle()  # Mount Etna
    if at or (is_title and after.is_noun) or listed(word, "en").istitle():
        return replace(token, pos="PROPN")
    takes_object = after.pos == "DET" or (after.text.istitle() and any(t.is_mark(",") for t in words[:7]))
    if word.endswith("ing") and takes_object and _verb_frequency(word) >= RARE:
        return replace(token, pos="VERB", form="gerund")  # Reading Malthus, he ...
    is_plural = word.endswith("s") and 0 < zipf(word, "en") < zipf(listed(word, "en"), "en") + 0.5
    if is_plural and listed(word, "en") != word and not after.text.istitle():
        return replace(token, pos="NOUN", plural=True)
    return token


@lru_cache(100_000)
def is_foreign_plural(word: str) -> bool:
    """As "bacteria" and "nuclei" are. The singular of "data" is hardly in use."""
    lemma = listed(word, "en")
    has_endings = word.endswith(("a", "i", "ae")) and lemma.endswith(("um", "on", "us", "a"))
    return has_endings and lemma.islower() and lemma != word and word not in ("data", "media")


def _with_forms(words: Words) -> Words:
    """Tell a past tense from a participle, and a present from an infinitive."""
    words, last_verb = list(words), NOTHING
    before = NOTHING  # the last word that is no adverb
    for i, token in enumerate(words):
        after = words[i + 1] if i + 1 < len(words) else NOTHING
        if token.pos in ("NOUN", "ADJ", "PROPN") and before.word in _MODALS and after.pos == "DET":
            token = replace(token, pos="VERB", form="infinitive")
        elif (
            token.is_finite
            and token.word.endswith("ed")
            and after.word == "by"
            and before.is_noun
            and last_verb.form
        ):
            token = replace(token, form="participle")
        elif _is_next_deed(before, token, after) and last_verb.is_finite and last_verb.word[-1] == "s":
            token = replace(token, pos="VERB", form="finite", plural=False)
        elif token.word in ("after", "before") and after.form == "gerund":
            token = replace(token, pos="ADP")
        elif token.word == "once" and after.pos in ("NOUN", "PROPN", "DET", "PRON"):
            token = replace(token, pos="SCONJ")
        elif (
            token.pos == "VERB"
            and before.pos in ("DET", "ADJ")
            and before.word not in ("this", "that", "these", "both")
        ):
            token = replace(token, pos="ADJ" if after.is_noun else "NOUN", form="")
        elif token.pos == "VERB" and after.is_finite and before.is_noun and token.word.endswith("ed"):
            token = replace(token, form="participle")  # the quantity demanded rises
        elif token.pos == "VERB" and before.pos == "CCONJ" and token.form != "gerund" and last_verb.form:
            alike = token.word.endswith("ed") == (last_verb.form == "participle") and token.word[-1] != "s"
            token = replace(token, form=last_verb.form if alike and last_verb.form != "gerund" else "finite")
        elif token.form in ("infinitive", "participle") and (before.is_noun or before.pos == "PRON"):
            takes_object = after.pos in ("DET", "PRON", "NOUN", "ADJ", "NUM") or after.form == "infinitive"
            governed = last_verb.word in ("make", "makes", "made", "let", "lets", "help", "helps", "helped")
            token = replace(token, form="finite") if takes_object and not governed else token
        words[i], last_verb = token, token if token.is_verb else last_verb
        before = before if token.pos in ("ADV", "X") else token
    return words


def _is_next_deed(before: Token, token: Token, after: Token) -> bool:
    """As in "is long, mixes letters and ...": a plural seldom stands before another noun."""
    is_joined = before.pos == "CCONJ" or before.is_mark(",")
    return is_joined and token.plural and after.pos in ("NOUN", "DET") and _verb_frequency(token.word) >= RARE


def _as_noun(words: Words, at: int) -> Token:
    """A word that stands where only a noun can."""
    token, before = words[at], words[at - 1] if at else NOTHING
    after = words[at + 1] if at + 1 < len(words) else NOTHING
    word, ends_phrase = token.word, after.pos in ("VERB", "AUX", "ADP", "PART") or after.text in ".!?"
    if _is_uncommon_object(words, at):
        is_noun = True
    elif token.pos in ("ADJ", "X", "ADV") and ends_phrase and word.isalpha():
        is_opened = before.word in _BEFORE_NOUNS or (before.pos == "ADJ" and token.pos != "ADV")
        is_subject = not at and token.pos == "ADJ" and after.is_finite
        is_object = token.pos == "ADJ" and before.pos == "VERB" and listed(before.word, "en") in _TAKING
        is_noun = (is_opened or is_subject or is_object) and _has_plural(word)
    elif token.pos == "VERB" and before.is_finite and listed(before.word, "en") in _TAKING:
        is_noun = not word.endswith(("ed", "ing"))  # need sleep
    elif token.pos == "VERB" and token.form != "gerund" and not _is_verb(word):
        is_noun = any(t.is_finite for t in words[:at]) and before.pos in ("VERB", "ADP", "ADJ")  # grew maize
    elif token.form == "gerund":
        is_noun = not at and (after.is_finite or (after.plural and main_verb(words) is None))  # Smoking kills
    elif token.pos == "VERB" and token.is_finite:
        is_plural = word.endswith("s") and not word.endswith("ss")
        follows_verb = is_plural and before.pos == "VERB" and before.is_finite  # eats leaves
        is_governed = (before.pos == "ADP" or before.word == "whose") and not word.endswith("ed")
        is_governed &= before.word != "to"
        is_noun = follows_verb or is_governed or (not at and after.is_finite)
    else:
        return token
    plural = word.endswith("s") and listed(word, "en") != word
    return replace(token, pos="NOUN", form="", plural=plural) if is_noun else token


def _is_uncommon_object(words: Words, at: int) -> bool:
    """As "maize" is in "grew maize": it stands alone, and nothing about it suggests an adjective."""
    token, after = words[at], words[at + 1] if at + 1 < len(words) else NOTHING
    word, before = token.word, words[at - 1]
    is_doubtful = token.pos in ("ADJ", "ADV", "NUM") or (token.pos == "VERB" and not _is_verb(word))
    if not (at and is_doubtful and word.isalpha()) or after.is_noun or after.pos == "ADJ":
        return False
    is_listed = at > 1 and words[at - 2].is_noun and before.pos == "CCONJ" and not after.is_verb
    is_taken = before.pos == "VERB" and listed(before.word, "en") not in _LINKING
    if not (is_listed or is_taken or before.pos == "ADP") or word.endswith(_DESCRIBING):
        return False
    if any(zipf(word.removeprefix(start), "en") > _UNCOMMON for start in _ADVERBIAL):
        return False
    relatives = (word + "ly", word + "ness", word.removesuffix("e") + "ity", word.removesuffix("e") + "est")
    return RARE <= zipf(word, "en") < _UNCOMMON and all(zipf(each, "en") < RARE / 2 for each in relatives)


def _hidden_verb(words: Words, clause: range) -> int | None:
    """In a clause that seems to have no verb, the word that is likeliest to be it."""
    if not clause or any(words[i].is_finite for i in clause):
        return None
    opener, is_sentence = words[clause.start].word, words[-1].text in ".!"
    is_needed = (opener in _SUBORDINATING and all(words[i].word != "of" for i in clause[1:2])) or (
        is_sentence and main_verb(words) is None and not any(t.is_mark(":") for t in words)
    )
    scores = {}
    for at in clause[1:]:
        token, after = words[at], words[at + 1] if at + 1 < len(words) else NOTHING
        subject = next(
            (words[i] for i in reversed(range(clause.start, at)) if words[i].pos != "ADV"), NOTHING
        )
        if token.nested or token.pos not in ("NOUN", "ADJ", "VERB") or not _agrees(subject, token):
            continue
        has_object = after.word in _BEFORE_NOUNS
        is_last = after.pos in ("PUNCT", "CCONJ")
        # "Energy costs" may be a heading, but "The cheese smells" is a sentence.
        may_be_term = is_last and not subject.plural and opener not in _SUBORDINATING | _BEFORE_NOUNS
        is_likely = is_needed or has_object or (subject.plural and after.is_noun and token.pos != "ADJ")
        is_likely &= after.word != "of" or subject.plural
        if is_likely and not may_be_term and (frequency := _verb_frequency(token.word)) >= RARE:
            scores[at] = frequency - zipf(token.word, "en") + has_object - is_last
    return max(scores, key=scores.__getitem__, default=None)


def _agrees(subject: Token, verb: Token) -> bool:
    if not (subject.is_noun or subject.pos == "PRON") or verb.word.endswith(("ing", "ed")):
        return False
    is_plural = subject.plural or subject.word in ("they", "we", "i", "you")
    return is_plural != (verb.word.endswith("s") and not verb.word.endswith("ss"))


def _is_verb(word: str) -> bool:
    """A misspelt or rare word gets the benefit of the doubt."""
    return listed(word, "en") != word or zipf(word, "en") < RARE or _verb_frequency(word) >= RARE


def _has_plural(word: str) -> bool:
    plurals = (word + "s", word + "es", word[:-1] + "ies")
    return max(zipf(plural, "en") for plural in plurals) > zipf(word, "en") - 1.5 or not is_known(word, "en")


@lru_cache(100_000)
def _verb_frequency(word: str) -> float:
    """How common the -ing form of a word is, which only a verb has."""
    if word.endswith("ing"):
        return zipf(word, "en") * (
            listed(word, "en") != word or any(is_known(word[:-3] + end, "en") for end in ("s", "es"))
        )
    bases = {word, word.removesuffix("s"), listed(word, "en").lower()}
    forms = (stem + "ing" for base in bases for stem in (base, base.removesuffix("e"), base + base[-1:]))
    return max(zipf(form, "en") for form in forms)
