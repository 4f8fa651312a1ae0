"""Which words name a concept: nouns, and pronouns that can stand for only one."""

import re
from dataclasses import dataclass

from rubricspace.cohesion.analysers import Sentence, Word
from rubricspace.text import Span, fold, get_language
from rubricspace.text.words import canonical

_AGENT = "a"  # agreement of an English noun that may be a person, if no name is at hand: sailor, artist
_AGENT_ENDINGS = ("er", "or", "ist", "ian", "ant", "ent", "man")
_THE_LATTER = frozenset(["dieser", "diese", "dieses"])  # by rule, the nearest noun that agrees
_EMPTY_IT = re.compile(r"it (?:is|was|'s|seems|\w+ be) (?:\w+ ){0,3}(?:that|to|whether) |il (?:y|faut|s') ")
_PEOPLE = frozenset(
    "man woman boy girl child person mother father son daughter brother sister husband wife king queen "
    "friend student teacher author writer reader doctor scientist narrator president".split()
)


@dataclass(frozen=True, slots=True)
class Mention:
    concept: str  # the same for every form of a word
    span: Span  # labelled with the lemma, or with nothing for a pronoun
    agreement: str


def mentions(sentence: Sentence, before: list[list[Mention]], language: str) -> dict[int, Mention]:
    """A sentence's mentions by their word's index.

    `before` holds those of the last few sentences, the latest sentence first and in each its subject first.
    """
    nouns = _nouns(sentence, language)
    found = {}
    for i, word in enumerate(sentence):
        if i in nouns:
            found[i] = nouns[i]
        elif word.pos == "PRON" and (meant := _antecedent(sentence, i, [*found.values()], before, language)):
            found[i] = Mention(meant.concept, Span(word.start, word.end), meant.agreement)
    return found


def is_empty_it(words: list[str]) -> bool:
    """Whether the first of these lower-case words stands for nothing, as in "it is clear that"."""
    return bool(_EMPTY_IT.match("".join(f"{word} " for word in words)))


def names_person(noun: str) -> bool:
    """For an English noun in the singular."""
    return noun.lower() in _PEOPLE


def _nouns(sentence: Sentence, language: str) -> dict[int, Mention]:
    """Nouns by lemma. A name of several words is one concept, known by its last: Charles Darwin is Darwin."""
    found: dict[int, Mention] = {}
    for i, word in enumerate(sentence):
        if not _is_concept(word, language) or _ends_idiom(sentence, i, language):
            continue
        span = Span(word.start, word.end, _label(word, language))
        if i - 1 in found and word.pos == sentence[i - 1].pos == "PROPN":
            first = found.pop(i - 1).span
            span = Span(first.start, span.end, f"{first.label} {span.label}")
        found[i] = Mention(fold(canonical(word.lemma or word.text)), span, _agreement(sentence, i, language))
    return found


def _label(word: Word, language: str) -> str:
    """The lemma; in English, a name as it was written and any other noun without a sentence's capital."""
    label = word.lemma or word.text
    if language != "en" or label.isupper():
        return label
    return word.text if word.pos == "PROPN" else label.lower()


def _is_concept(word: Word, language: str) -> bool:
    text = word.text
    spelled = len(text) > 1 and text[-1].isalnum() and any(map(str.isalpha, text)) and "'" not in text
    small = text.lower() in get_language(language).stop_words or word.lemma == "one"
    return word.is_noun and spelled and not small


def _ends_idiom(sentence: Sentence, i: int, language: str) -> bool:
    """Two sentences are not linked by both giving an example."""
    words = [word.text.lower() for word in sentence[max(i - 2, 0) : i + 1]]
    return not get_language(language).idioms.isdisjoint(["_".join(words), "_".join(words[-2:])])


def _agreement(sentence: Sentence, i: int, language: str) -> str:
    """English nouns show no gender, but names and words for people are "he" or "she", and the rest "it"."""
    word = sentence[i]
    if language != "en" or "p" in word.agreement:
        return word.agreement
    lead = [w.text.lower() for w in sentence[max(i - 4, 0) : i] if w.pos not in ("ADJ", "ADV")]
    if lead[-2:-1] in (["is"], ["was"]) and lead[-1] in ("a", "an", "the"):
        return ""  # it says what the subject is, and is no rival to it
    is_place = lead[-1:] in (["the"], ["in"], ["at"], ["on"])
    if names_person(word.lemma) or (word.pos == "PROPN" and not is_place):
        return "mf"
    is_bare = i > 0 and sentence[i - 1].pos in ("VERB", "ADP")  # "needed water": a person has an article
    return "n" + _AGENT * (not is_bare and word.lemma.endswith(_AGENT_ENDINGS))


def _antecedent(
    sentence: Sentence, i: int, earlier: list[Mention], before: list[list[Mention]], language: str
) -> Mention | None:
    """The one concept that agrees with a pronoun, in the nearest sentence where any does."""
    pronoun, spoken = sentence[i].text.lower(), get_language(language)
    if pronoun in spoken.resumptive and i < 3 and before and not earlier:
        return before[0][0]
    agreement = next(
        (kind for kind, words in spoken.personal_pronouns.items() if pronoun in words.split()), ""
    )
    if not agreement or is_empty_it([word.text.lower() for word in sentence[i : i + 7]]):
        return None
    # A subject may as well continue the subject before: "Darwin sailed home. Reading Malthus, he ..."
    rival = before[0][:1] if before and earlier and sentence[i].role == "subject" else []
    nearby = [earlier + rival if _agreeing(earlier, agreement) else [], *before[:1]]
    searches = [(mentioned, agreement) for mentioned in nearby]
    if language == "en" and agreement != "p":
        searches += [
            (mentioned, "mf" if agreement == "n" else _AGENT) for mentioned in [earlier, *before[:1]]
        ]
        if agreement != "n":  # a person stays in mind for longer
            searches.append(([mention for mentioned in before for mention in mentioned], agreement))
    candidates = next(filter(None, (_agreeing(*search) for search in searches)), [])
    if len({mention.concept for mention in candidates}) == 1 or (candidates and pronoun in _THE_LATTER):
        return max(candidates, key=lambda mention: mention.span)
    return None


def _agreeing(mentioned: list[Mention], agreement: str) -> list[Mention]:
    return [mention for mention in mentioned if set(agreement) & set(mention.agreement)]
