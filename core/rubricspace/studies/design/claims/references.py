"""Put back what a claim leaves to the sentences before it: its pronouns, and a subject that goes unsaid."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from rubricspace.grammar import pronouns
from rubricspace.grammar.phrases import (
    has_own_subject,
    is_time,
    main_verb,
    noun_phrases,
    subject_of,
    with_complement,
)
from rubricspace.grammar.tokens import Grammar, Token, Words, size

_REMEMBERED = 4  # claims
_ARTICLES = {"es": "el la los las", "pt": "o a os as", "fr": "le la les les"}
_INSIDE = {  # the article that a preposition has swallowed
    "es": {"del": "el", "al": "el"},
    "fr": {"du": "le", "au": "le", "aux": "les", "des": "les"},
    "pt": {joined + a: a for a in ("o", "a", "os", "as") for joined in ("d", "n", "pel")},
}
_OF = {  # "of", and what it makes of an article
    "es": {"": "de", "el": "del"},
    "fr": {"": "de", "le": "du", "les": "des", "des": "de", "un": "d'un", "une": "d'une"},
    "pt": {"": "de"} | {a: f"d{a}" for a in ("o", "a", "os", "as")},
    "it": {"": "di", "il": "del", "i": "dei", "gli": "degli"}
    | {a: f"del{a}" for a in ("lo", "la", "le", "l'")},
}
_NOMINATIVE = {"den": "der", "einen": "ein"}


class Context:
    """What was said so far, from the question on."""

    def __init__(self, question: Sequence[Words], grammar: Grammar) -> None:
        self.grammar, self.said = grammar, list(question)
        self.asked = {token.word for words in question for token in words if token.is_content}
        self.topic: Words = []  # what the last pronoun stood for
        self.people: list[Words] = []  # who has been a subject, the latest first
        self.deeds = Counter[str]()  # how often, by noun or name
        self.sexes: dict[str, str] = {}  # by noun or name, once a "he" or a "she" has stood for it

    def resolve(self, words: Words) -> Words:
        """The next claim, with what it refers to written out."""
        grammar = self.grammar
        known = list(_candidates(self.said[-_REMEMBERED:], grammar))
        for phrase in reversed(noun_phrases(words, grammar)):
            if words[phrase.start].word in grammar.demonstratives:
                words = _with_article(words, phrase, known, grammar)
        words = self._with_subject(words, known) or self._without_pronouns(words, known)
        self.said.append(words)
        for who in filter(lambda phrase: is_person(phrase, grammar), _doers(words, grammar)):
            self.deeds[self._head(who)] += 1
            self.people = [who, *(other for other in self.people if self._head(other) != self._head(who))]
        return words

    def _subjects(self) -> list[Words]:
        """Of the last claims, the latest first."""
        found = ((words, subject_of(words, self.grammar)) for words in reversed(self.said[-_REMEMBERED:]))
        return [words[subject.start : subject.stop] for words, subject in found if subject]

    def _hero(self) -> list[Words]:
        """Who does most, if the last claim ends on them: "The coach gave Tom a chance. He ..."."""
        heads = [self._head(who) for who in self.people]
        named = [token.word for token in chain(*self.said[-1:]) if token.word in heads]
        most = max(reversed(heads), key=self.deeds.__getitem__, default="")
        return [self.people[heads.index(most)]] if named[-1:] == [most] else []

    def _head(self, phrase: Words) -> str:
        return phrase[pronouns.head_of(phrase, self.grammar)].word

    def _meant(self, wanted: str, likely: Sequence[Words]) -> Words:
        """The first that agrees."""
        for phrase in likely:
            sex = self.sexes.get(self._head(phrase), wanted)
            if _agrees(phrase, wanted, self.grammar) and pronouns.agree(sex, wanted):
                if self.grammar.code == "en" and wanted in ("m", "f"):
                    self.sexes[self._head(phrase)] = wanted
                is_new = self.grammar.code == "en" and phrase[0].word in ("a", "an")
                return [replace(phrase[0], text="the"), *phrase[1:]] if is_new else phrase
        return []

    def _shortened(self, phrase: Words, before: Words) -> Words:
        """Once Anna is named, "Anna's brother" is "her brother"."""
        at = next((i for i, token in enumerate(phrase) if i and token.word == "'s"), 0)
        sex = (
            self.sexes.get(phrase[at - 1].word)
            if at and phrase[at - 1].word in {t.word for t in before}
            else ""
        )
        return [Token("his" if sex == "m" else "her", "DET"), *phrase[at + 1 :]] if sex else phrase

    def _with_subject(self, words: Words, known: list[Words]) -> Words:
        """Spanish, Portuguese and Italian leave out a subject that stays the same. Nothing if it is there."""
        grammar, verb = self.grammar, main_verb(words)
        wanted = pronouns.unsaid_subject(words, grammar)
        # After a long sentence, "Es una estrategia" sums it up.
        sums_up = words[0].word in grammar.copulas and sum(t.is_finite for s in self.said[-1:] for t in s) > 1
        if verb is None or not wanted or sums_up or words[verb].word.endswith("ría"):
            return []
        while verb and words[verb - 1].word in grammar.clitics:
            verb -= 1
        # Where something else opens the sentence, its subject often follows the verb.
        people = self.people or [each for each in known if is_person(each, grammar)]
        is_lost = bool(self._subjects()) and not subject_of(self.said[-1], grammar)
        likely = people[:1] if verb else [] if is_lost else self._subjects() or known
        if not (subject := self._meant(wanted, likely)):
            return []
        self.topic = subject
        return [*words[:verb], *subject, *words[verb:]]

    def _without_pronouns(self, words: Words, known: list[Words], start: int = 0) -> Words:
        """One that has its noun in the sentence stays. After the first, only a second person is named."""
        grammar = self.grammar
        for at in range(start, len(words)):
            wanted = _wanted(words, at, grammar)
            is_human = grammar.code == "en" and wanted in ("m", "f")
            if not wanted or (start and not is_human) or self._meant(wanted, _before(words, at, grammar)):
                continue
            if meant := self._meant(wanted, self._likely(words, at, known, is_human=is_human)):
                self.topic = meant
                named = _replaced(words, at, self._shortened(meant, words[:at]), grammar)
                return self._without_pronouns(named, known, at + 1)
        return words

    def _likely(self, words: Words, at: int, known: list[Words], *, is_human: bool) -> list[Words]:
        """What the pronoun at `at` may stand for, the likeliest first."""
        grammar, token, subjects = self.grammar, words[at], self._subjects()
        own = subject_of(words, grammar)
        doer = self._head(words[own.start : own.stop]) if own else ""
        last = {each.word for each in chain(*self.said[-1:])}
        topic = [self.topic] if self.topic and self._head(self.topic) in last else []
        themes = [each for each in subjects if {t.word for t in each} & self.asked]
        if is_human:
            others = [each for each in known if is_person(each, grammar)]
            likely = [*self._hero(), *self.people[:1], *subjects[:1], *others, *self.people, *subjects]
        elif token.pos != "DET" and pronouns.is_subject(words, at):
            is_open = token.word == "they" and len(self.people) > 1  # it may be those people together
            likely = subjects[:1] if is_open else topic * (token.word == "it") + known
        elif token.word in ("it", "them") or (token.word == "its" and at > 1):
            likely = topic + themes
        elif token.pos == "DET" and at > 1:
            likely = []  # too often its noun is in the sentence after all
        else:
            likely = [*themes, *[self.topic] * bool(self.topic), *subjects[:1]]
        is_object = _is_object(words, at, grammar)
        return [each for each in likely if not (is_object and self._head(each) == doer)]  # else "himself"


def _doers(words: Words, grammar: Grammar) -> Iterator[Words]:
    """The subject of each main clause: both of "Anna calls, but Tom is out"."""
    cuts = [
        i + 1 for i, token in enumerate(words) if token.pos == "CCONJ" and main_verb(words[:i]) is not None
    ]
    for clause in (words[start:] for start in [0, *cuts]):
        if (subject := subject_of(clause, grammar)) and (len(clause) == len(words) or not subject.start):
            who = clause[subject.start : subject.stop]
            yield who[: next((i for i, token in enumerate(who) if token.word == "'s"), 0)] or who
            yield who


def is_person(phrase: Words, grammar: Grammar) -> bool:
    """A name with no article is taken for one."""
    is_name = all(token.pos == "PROPN" for token in phrase)
    return is_name or bool(pronouns.kind_of(phrase, grammar))


def _before(words: Words, at: int, grammar: Grammar) -> list[Words]:
    """What a pronoun can stand for in its own sentence: a noun before it, or the subject."""
    token, subject = words[at], subject_of(words, grammar)
    own = [
        p
        for p in noun_phrases(words, grammar)
        if p.stop <= at and not is_time(words[p.start : p.stop], grammar)
    ]
    owners = [words[p.start : i] for p in own for i in p if i > p.start and words[i].word == "'s"]
    if token.word in ("er", "hij"):  # a subject's noun is not in its own clause
        own = [p for p in own if any(t.is_mark(",") or t.is_finite for t in words[p.stop : at])]
    if token.pos == "DET" and at and subject and subject.start > at:
        own.append(subject)
    elif _is_object(words, at, grammar):  # nor an object's, which would be "himself"
        verbs = [i for i in range(at) if words[i].is_verb]
        own = [
            p for p in own if any(t.pos in ("SCONJ", "CCONJ") for t in words[max(p.stop, *verbs[:1], 0) : at])
        ]
    elif at + 1 == main_verb(words) and words[0].pos == "ADP":
        return []
    return [words[p.start : p.stop] for p in own] + owners


def _is_object(words: Words, at: int, grammar: Grammar) -> bool:
    token = words[at]
    is_either = token.word == "it" and not pronouns.is_subject(words, at)
    return token.pos != "DET" and (token.word in grammar.objects or is_either)


def _wanted(words: Words, at: int, grammar: Grammar) -> str:
    """What the word at `at` agrees with, if it is a pronoun that a noun can safely replace."""
    token, code = words[at], grammar.code
    is_remark = token.word == "it" and [t.pos for t in words[at + 1 : at + 4]] == ["AUX", "ADJ", "ADP"]
    is_remark |= token.word == "it" and any(
        t.pos in ("ADJ", "SCONJ") for t in words[at + 1 : at + 2]
    )  # "made it clear"
    if token.word in grammar.possessives:  # in "With her son, she left", the "she" is the one to name
        can_move = code in ("en", *_OF) and not any(
            t.pos == "PRON" and t.word in grammar.pronouns for t in words[at + 1 : main_verb(words) or 0]
        )
    elif token.word in grammar.objects:
        can_move = code == "en" or token.word == "ihn"
    else:  # in German and Dutch it may be an object, in another case
        may_be_object = token.word == "es" or (
            token.word not in ("er", "hij") and not words[at - 1].is_finite
        )
        can_move = not (grammar.verb_second and at and may_be_object)
    is_safe = can_move and not (token.nested or is_remark)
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
        if subject and words[subject.stop : subject.stop + 1] and words[subject.stop].pos == "CCONJ":
            pair = (p for p in phrases if p.start == subject.stop + 1 and p.stop == main_verb(words))
            yield from (words[subject.start : p.stop] for p in pair)  # "Romeo and Juliet"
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
            if (
                phrase.start
                and words[phrase.start - 1].is_noun
                and first.word in _INSIDE.get(grammar.code, {})
            ):
                found = [first := Token(_INSIDE[grammar.code][first.word], "DET"), *found[1:]]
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
    is_pair = any(token.pos == "CCONJ" for token in phrase)
    return pronouns.agree("p" if is_pair else pronouns.offered(phrase, grammar), wanted)


def _replaced(words: Words, at: int, meant: Words, grammar: Grammar) -> Words:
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
    if owned is None or (owned.start == at and grammar.code not in _ARTICLES):
        return words
    article = [_article(words[at : owned.stop], grammar)] if owned.start == at else []  # "la sua flotta"
    return [*words[:at], *article, *words[at + 1 : owned.stop], *_of(meant, grammar), *words[owned.stop :]]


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
    of = _OF[grammar.code]
    is_joined = phrase[0].word in of
    return [Token(of[phrase[0].word * is_joined], "ADP"), *phrase[is_joined:]]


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
