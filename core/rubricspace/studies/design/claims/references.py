"""Put back what a claim leaves to the sentences before it: its pronouns, and a subject that goes unsaid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rubricspace.grammar import pronouns
from rubricspace.grammar.phrases import (
    has_own_subject,
    main_verb,
    noun_phrases,
    subject_of,
    with_complement,
)
from rubricspace.grammar.tokens import Grammar, Token, Words, size

_REMEMBERED = 4  # claims
_FRENCH_OBJECTS = ("le", "la", "l'", "les")
_ARTICLES = {"es": "el la los las", "pt": "o a os as", "fr": "le la les les"}
_INSIDE = {  # the article that a preposition has swallowed
    "es": {"del": "el", "al": "el"},
    "fr": {"du": "le", "au": "le", "aux": "les", "des": "les"},
    "pt": {joined + a: a for a in ("o", "a", "os", "as") for joined in ("d", "n", "pel")},
}
_NOMINATIVE = {"den": "der", "einen": "ein"}


class Context:
    """What was said so far, from the question on."""

    def __init__(self, question: Sequence[Words], grammar: Grammar) -> None:
        self.grammar, self.said = grammar, list(question)
        self.asked = {token.word for words in question for token in words if token.is_content}
        self.topic: Words = []  # what the last pronoun stood for

    def resolve(self, words: Words) -> Words:
        """The next claim, with what it refers to written out."""
        known = list(_candidates(self.said[-_REMEMBERED:], self.grammar))
        for phrase in reversed(noun_phrases(words, self.grammar)):
            if words[phrase.start].word in self.grammar.demonstratives:
                words = _with_article(words, phrase, known, self.grammar)
        # After a long sentence, "Es una estrategia" sums it up.
        sums_up = (
            words[0].word in self.grammar.copulas and sum(t.is_finite for s in self.said[-1:] for t in s) > 1
        )
        if not sums_up and (subject := _unsaid_subject(words, self._subjects() or known, self.grammar)):
            self.topic, words = subject, subject + words
        else:
            words = self._without_pronoun(words, known)
        self.said.append(words)
        return words

    def _subjects(self) -> list[Words]:
        """Of the last claims, the latest first."""
        found = ((words, subject_of(words, self.grammar)) for words in reversed(self.said[-_REMEMBERED:]))
        return [words[subject.start : subject.stop] for words, subject in found if subject]

    def _without_pronoun(self, words: Words, known: list[Words]) -> Words:
        """Only the first is replaced: those after it then have their noun in the sentence."""
        for at, token in enumerate(words):
            wanted = _wanted(words, at, self.grammar)
            if not wanted or _is_explained(words, at, wanted, self.grammar):
                continue
            likely = known
            is_person = self.grammar.code == "en" and wanted in "mf"
            if token.pos == "DET" and at > 1 and not is_person:
                continue  # too often its noun is in the sentence after all
            if token.pos == "DET" or not pronouns.is_subject(words, at):  # it more often means the theme
                subjects = self._subjects()
                asked = [
                    each for each in (known if is_person else subjects) if {t.word for t in each} & self.asked
                ]
                likely = [*asked, *[self.topic] * bool(self.topic), *subjects[:1]]
            elif is_person and self.topic:
                likely = [self.topic, *known]
            if meant := _meant(wanted, likely, self.grammar):
                self.topic = meant
                return _replaced(words, at, meant, self.grammar)
        return words


def _is_explained(words: Words, at: int, wanted: str, grammar: Grammar) -> bool:
    """Whether the sentence itself has a noun for its pronoun, before it or as its subject."""
    token, subject = words[at], subject_of(words, grammar)
    own = [p for p in noun_phrases(words, grammar) if p.stop <= at]
    if token.word in ("er", "hij"):  # a subject's noun is not in its own clause
        own = [p for p in own if any(t.is_mark(",") or t.is_finite for t in words[p.stop : at])]
    if token.pos == "DET" and at and subject and subject.start > at:
        own.append(subject)
    elif token.word in ("him", "ihn") and not any(t.pos in ("SCONJ", "CCONJ") for t in words[:at]):
        return False  # the subject would be "himself"
    elif at + 1 == main_verb(words) and words[0].pos == "ADP":
        return False
    return any(_agrees(words[p.start : p.stop], wanted, grammar) for p in own)


def _wanted(words: Words, at: int, grammar: Grammar) -> str:
    """What the word at `at` agrees with, if it is a pronoun that a noun can safely replace."""
    token, code = words[at], grammar.code
    is_remark = token.word == "it" and [t.pos for t in words[at + 1 : at + 4]] == ["AUX", "ADJ", "ADP"]
    is_object = token.word in ("it", "them") and not pronouns.is_subject(words, at)  # often of no noun at all
    if token.word in grammar.possessives:
        can_move = code in ("en", *_ARTICLES)
    elif token.word in grammar.objects:
        can_move = (
            code == "en"
            or token.word == "ihn"
            or (code == "fr" and token.word in _FRENCH_OBJECTS and at + 1 < len(words))
        )
    else:  # in German and Dutch it may be an object, in another case
        may_be_object = token.word == "es" or (
            token.word not in ("er", "hij") and not words[at - 1].is_finite
        )
        can_move = not (grammar.verb_second and at and may_be_object)
    is_safe = can_move and not (token.nested or is_remark or is_object)
    return pronouns.wanted(words, at, grammar) if is_safe else ""


def leans_back(words: Words, grammar: Grammar) -> bool:
    """Whether it still cannot be understood alone."""
    verb = main_verb(words)
    pointing = {
        *grammar.pronouns,
        *grammar.possessives,
        *grammar.demonstratives,
        *grammar.language.resumptive,
    }
    if verb is not None and any(
        t.word in ("it", "them", "this") and t.pos == "PRON" for t in words[verb : verb + 2]
    ):
        return True
    return (
        verb is None
        or any(t.word in pointing for t in words[: min(verb, 3)])
        or not has_own_subject(words, grammar)
    )


def _candidates(before: Sequence[Words], grammar: Grammar) -> Iterator[Words]:
    """What a pronoun may stand for, the likeliest first: in each claim, from the last, the subject leads."""
    for words in reversed(before):
        subject = subject_of(words, grammar)
        phrases = [with_complement(words, p, grammar) for p in noun_phrases(words, grammar)]
        for phrase in [*([subject] if subject else []), *phrases]:
            found = words[phrase.start : phrase.stop]
            if phrase.start and words[phrase.start - 1].word in ("how", "wie"):  # "how much vinegar"
                found = [token for token in found if token.pos != "DET"]
            first, is_governed = found[0], phrase.start and words[phrase.start - 1].pos == "ADP"
            names_list = any(token.word in grammar.lists for token in found[:3])  # "three advantages of X"
            if (
                grammar.code == "en"
                and first.word in ("his", "her")
                and subject
                and subject.stop <= phrase.start
            ):
                yield _replaced(found, 0, words[subject.start : subject.stop], grammar)  # "her husband"
            if is_governed and (article := _INSIDE.get(grammar.code, {}).get(words[phrase.start - 1].word)):
                found = [first := Token(article, "DET"), *found]
            if (
                first.nested
                or first.word in grammar.possessives
                or names_list
                or (is_governed and grammar.code == "de")
            ):
                continue
            yield [replace(first, text=_NOMINATIVE.get(first.word, first.text), spaced=True), *found[1:]]
            if owner := next((i for i, token in enumerate(found) if token.word == "'s"), 0):
                yield found[:owner]


def _agrees(phrase: Words, wanted: str, grammar: Grammar) -> bool:
    return pronouns.agree(pronouns.offered(phrase, grammar), wanted)


def _meant(wanted: str, known: Sequence[Words], grammar: Grammar) -> Words:
    found = next((phrase for phrase in known if _agrees(phrase, wanted, grammar)), [])
    if found and grammar.code == "en" and found[0].word in ("a", "an"):
        return [replace(found[0], text="the"), *found[1:]]
    return found


def _replaced(words: Words, at: int, meant: Words, grammar: Grammar) -> Words:
    if grammar.code == "fr" and words[at].word in _FRENCH_OBJECTS:
        return [*words[:at], replace(words[at + 1], spaced=True), *meant, *words[at + 2 :]]
    if words[at].word == "ihn":
        meant = _accusative(meant)
    if words[at].pos != "DET":
        return words[:at] + meant + words[at + 1 :]
    if grammar.code == "en":
        return [
            *words[:at],
            *meant,
            Token("'" if meant[-1].plural and meant[-1].word[-1] == "s" else "'s", "PART", spaced=False),
            *words[at + 1 :],
        ]
    owned = next((p for p in noun_phrases(words, grammar) if at in p), None)
    if owned is None or owned.start != at:
        return words
    article = _article(words[at : owned.stop], grammar)
    return [*words[:at], article, *words[at + 1 : owned.stop], *_of(meant, grammar), *words[owned.stop :]]


def _accusative(phrase: Words) -> Words:
    """ "Der neue Vertrag" becomes "den neuen Vertrag"."""
    articles = {subject: case for case, subject in _NOMINATIVE.items()}
    return [
        replace(token, text=articles.get(token.word) or re.sub(r"er?$", "en", token.text))
        if token.pos in ("DET", "ADJ") and token.text.islower() and not any(t.is_noun for t in phrase[:at])
        else token
        for at, token in enumerate(phrase)
    ]


def _article(phrase: Words, grammar: Grammar) -> Token:
    """The definite article for a Romance noun phrase that opens with a possessive."""
    noun = next(token for token in phrase if token.is_noun)
    shown = pronouns.offered(phrase, grammar)
    feminine = phrase[0].word == "suas" or (
        shown != "m"
        and phrase[0].word != "seus"
        and (shown == "f" or any(t.word.endswith(("a", "as", "iones", "dades", "íces")) for t in phrase[1:]))
    )
    forms = _ARTICLES[grammar.code].split()
    elided = grammar.code == "fr" and shown != "p" and noun.word[0] in "aeiouéh"
    return Token("l'" if elided else forms[2 * (shown == "p") + feminine], "DET")


def _of(phrase: Words, grammar: Grammar) -> Words:
    joined = {
        "es": {"el": "del"},
        "fr": {"le": "du", "les": "des"},
        "pt": {a: f"d{a}" for a in ("o", "a", "os", "as")},
    }
    if contracted := joined[grammar.code].get(phrase[0].word):
        return [Token(contracted, "ADP"), *phrase[1:]]
    return [Token("de", "ADP"), *phrase]


def _with_article(words: Words, own: range, known: Sequence[Words], grammar: Grammar) -> Words:
    """ "These laws" becomes "the wage laws", if they were named before."""
    at = own.start
    noun = next(t.word for t in words[own.start : own.stop][:: 1 if grammar.is_romance else -1] if t.is_noun)
    earlier = next((phrase for phrase in known if any(t.word == noun for t in phrase[:4])), None)
    if earlier is None:
        return words
    body = [token for i, token in enumerate(earlier) if i or token.pos != "DET"]
    body = body if size(body) >= len(own) and not grammar.verb_second else words[at + 1 : own.stop]
    article = replace(words[at], text=grammar.demonstratives[words[at].word])
    return [*words[:at], article, *body, *words[own.stop :]]


def _unsaid_subject(words: Words, known: Sequence[Words], grammar: Grammar) -> Words:
    """Spanish, Portuguese and Italian leave out a subject that stays the same."""
    verb = main_verb(words)
    if (
        verb is None
        or words[verb].word.endswith("ría")
        or any(t.word not in grammar.clitics for t in words[:verb])
    ):
        return []
    return _meant(pronouns.unsaid_subject(words, grammar), known, grammar)
