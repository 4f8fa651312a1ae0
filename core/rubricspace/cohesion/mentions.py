"""Which words name a concept: nouns, and the pronouns and unsaid subjects that stand for them."""

from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from rubricspace.cohesion.analysers import Sentence
from rubricspace.grammar import pronouns
from rubricspace.grammar.lexicon import lexicon_of
from rubricspace.grammar.phrases import main_verb, noun_phrases, subject_of
from rubricspace.grammar.pronouns import PERSON, agree
from rubricspace.grammar.tagging import lemma
from rubricspace.grammar.tokens import Grammar, Token, Words, phrase_at
from rubricspace.text import Span, fold
from rubricspace.text.words import canonical

_REMEMBERED = 3  # sentences in which a person stays in mind
_THE_LATTER = frozenset(["dieser", "diese", "dieses"])  # by rule, the nearest noun
SUBJECT, OBJECT, ASIDE = range(3)  # how prominent a mention is; an aside follows a preposition


@dataclass(frozen=True, slots=True)
class Mention:
    concept: str  # the same for every form of a word
    span: Span  # labelled with the lemma, or with nothing for a pronoun
    agreement: str = ""  # nothing if no pronoun can stand for it, as for "cell" in "the cell wall"
    kind: str = ""  # a person or an animal, if that is known
    rank: int = ASIDE

    @property
    def is_noun(self) -> bool:
        return bool(self.span.label)


@dataclass
class Reader:
    """Goes through a text's sentences in order, with the last few in mind."""

    grammar: Grammar
    before: list[list[Mention]] = field(default_factory=list)  # the latest first, each from its subject
    surnames: dict[str, str] = field(default_factory=dict)  # by first name

    def mentions(self, sentence: Sentence) -> dict[int, Mention]:
        """The next sentence's mentions, by their word's index."""
        words = [node.token for node in sentence]
        nouns, found = self._nouns(sentence, words), dict[int, Mention]()
        for i, node in enumerate(sentence):
            if i in nouns:
                found[i] = nouns[i]
            elif meant := self._meant(words, i, found):
                found[i] = replace(meant, span=Span(node.start, node.end))
        if found:
            self.before = [sorted(found.values(), key=lambda m: m.rank), *self.before][:_REMEMBERED]
        return found

    def _nouns(self, sentence: Sentence, words: Words) -> dict[int, Mention]:
        """Nouns by lemma. A name of several words is one concept, known by its last: Darwin."""
        found: dict[int, Mention] = {}
        void = _in_idioms(words, self.grammar)
        if self.grammar.code == "de" and any(token.text.istitle() for token in words[1:]):
            void |= {i for i, token in enumerate(words) if token.text.islower()}  # its nouns have capitals
        for i, (node, token) in enumerate(zip(sentence, words, strict=True)):
            if i in void or not token.is_noun or not _is_concept(token, self.grammar):
                continue
            label = lemma(token, self.grammar)
            key, span = fold(canonical(label)), Span(node.start, node.end, label)
            if i - 1 in found and token.pos == words[i - 1].pos == "PROPN":
                first = found.pop(i - 1)
                span = Span(first.span.start, span.end, f"{first.span.label} {label}")
                if pronouns.kind_of([words[i - 1]], self.grammar) == PERSON:
                    self.surnames[first.concept] = key
            found[i] = Mention(key, span)
        for i, mention in found.items():
            if words[i].pos == "PROPN":
                found[i] = replace(mention, concept=self.surnames.get(mention.concept, mention.concept))
        return found | _heads(words, found, self.grammar)

    def _meant(self, words: Words, at: int, earlier: dict[int, Mention]) -> Mention | None:
        """What a word that is no noun stands for, with the agreement and rank that it has here."""
        grammar, token = self.grammar, words[at]
        last = self.before[0] if self.before else []
        if last and not earlier and (pointed := _pointed_at(words, at, last, grammar)):
            return pointed
        is_unsaid = token.is_finite and at == main_verb(words)
        wanted = pronouns.unsaid_subject(words, grammar) if is_unsaid else pronouns.wanted(words, at, grammar)
        if not wanted or (token.word == "es" and at):  # in German, too often it stands for nothing
            return None
        is_subject = is_unsaid or (token.word in grammar.pronouns and pronouns.is_subject(words, at))
        rank = SUBJECT if is_subject else ASIDE if token.pos == "DET" else OBJECT
        in_first_clause = sum(t.is_finite for t in words[:at]) <= (not is_subject or grammar.verb_second)
        is_main = in_first_clause or main_verb(words) in (at, at + 1)
        own = [m for i, m in earlier.items() if _may_precede(words, i, m, at, rank)]
        meant = self._antecedent(wanted, own, rank, is_main=is_main, is_unsaid=is_unsaid)
        if meant is None:
            return None
        narrowed = "".join(letter for letter in meant.agreement if letter in wanted)
        is_person = grammar.code == "en" and wanted in ("m", "f") and not meant.kind
        opens = token.pos == "DET" and not earlier and at < 2  # "His army froze" is still about him
        rank = SUBJECT if opens else rank if is_main else max(rank, OBJECT)
        return replace(meant, agreement=narrowed, kind=PERSON if is_person else meant.kind, rank=rank)

    def _antecedent(
        self, wanted: str, own: list[Mention], rank: int, *, is_main: bool, is_unsaid: bool
    ) -> Mention | None:
        """Look in the sentence itself, then in the one before, and for a person further back."""
        last = _agreeing(self.before[0], wanted) if self.before else []
        if own := _agreeing(own, wanted):
            return _likeliest(sorted(own, key=lambda m: m.rank))
        if len({mention.concept for mention in last}) > 1 and not is_main:
            return None  # "Lamarck thought they changed" need not be about the last subject
        if last and is_unsaid:
            return last[0]
        if last:  # an object takes up an object, but "him" is as likely the man whom the text is about
            is_parallel = rank == OBJECT and not (self.grammar.code == "en" and wanted in ("m", "f"))
            return _likeliest([m for m in last if is_parallel and m.rank == OBJECT] or last)
        people = _agreeing([m for said in self.before for m in said if _may_be_person(m)], wanted)
        is_clear = wanted != "n" and len({mention.concept for mention in people}) == 1
        return people[0] if is_clear else None


def _agreeing(mentioned: list[Mention], wanted: str) -> list[Mention]:
    """For "it" a thing comes before a name, and for "he" a person before what only may be one."""
    found = [mention for mention in mentioned if agree(mention.agreement, wanted)]
    if wanted == "n":
        return [mention for mention in found if not _is_name(mention)] or found
    if wanted in ("m", "f"):
        return [m for m in found if m.rank == SUBJECT or m.agreement != "mfn" or m.kind == PERSON] or found
    return found


def _is_name(mention: Mention) -> bool:
    """Whether it is a name that could be of a man, a woman or a place."""
    return mention.agreement == "mfn" and mention.span.label.istitle()


def _may_be_person(mention: Mention) -> bool:
    return mention.kind == PERSON or (_is_name(mention) and mention.rank == SUBJECT)


def _likeliest(candidates: list[Mention]) -> Mention | None:
    """The most prominent, unless it is one of two people or two animals: "Darwin met Wallace. He ..."

    One that a pronoun has already stood for is what the text is about, and has no rival.
    """
    first, *others = candidates
    kind = PERSON if _may_be_person(first) else first.kind
    is_topic = any(not m.is_noun and m.concept == first.concept for m in candidates)
    has_rival = kind and any(other.kind == kind and other.concept != first.concept for other in others)
    return None if has_rival and not is_topic else first


def _may_precede(words: Words, place: int, mention: Mention, at: int, rank: int) -> bool:
    """Whether a pronoun can stand for a mention earlier in its own sentence."""
    between = words[place + 1 : at]
    is_owner = any(token.word == "'s" for token in between[:1])
    if rank == OBJECT and not is_owner:  # for its own clause's subject it would be "himself"
        return any(t.pos in ("SCONJ", "CCONJ") or t.text in ",;" for t in between)
    # A subject is never what stands before it in its clause: "Reading Malthus, he ..."
    is_fronted = not any(token.is_finite for token in words[: at - 1]) and words[0].pos != "SCONJ"
    return not (rank == SUBJECT and is_fronted and (mention.is_noun or mention.rank == OBJECT))


def _pointed_at(words: Words, at: int, last: list[Mention], grammar: Grammar) -> Mention | None:
    """What a "this" or "these" with no noun takes up from the sentence before, if it opens its own."""
    token = words[at]
    if (
        at > 3
        or any(t.is_verb for t in words[:at])
        or not any(t.is_verb or t.pos == "ADV" for t in words[at + 1 : at + 2])
    ):
        return None
    if token.word in _THE_LATTER:
        meant = max(last, key=lambda mention: mention.span)
    elif pronouns.takes_up_all(words[at:], grammar) and token.pos != "SCONJ":
        meant = last[0]
    elif token.word in grammar.demonstratives and token.word.endswith(("s", "se")):
        meant = next((mention for mention in last if "p" in mention.agreement), last[0])
    else:
        return None
    return replace(meant, rank=SUBJECT)


def _heads(words: Words, nouns: dict[int, Mention], grammar: Grammar) -> dict[int, Mention]:
    """The nouns that a pronoun can stand for, each with what a pronoun needs to know of it."""
    subject, found = subject_of(words, grammar) or range(0), {}
    phrases = noun_phrases(words, grammar)
    owners = [range(p.start, i) for p in phrases for i in p if words[i].word in ("'s", "'") and i > p.start]
    for span in phrases + owners:
        head, kind, agreement = _described(tuple(words[span.start : span.stop]), grammar)
        at, before = span.start + head, words[max(span.start - 1, 0)]
        is_leading = span.start == subject.start and bool(subject)
        if at not in nouns or (before.word in grammar.copulas and subject and not is_leading):
            continue  # in "Darwin was a scientist" there is only one man
        link = words[span.start - 2] if before.word == "a" and span.start > 1 else before  # "vio a Ana"
        if words[at].pos == "PROPN" and agreement == "mfn" and link.word in lexicon_of(grammar.code).meeting:
            kind = PERSON
        rank = SUBJECT if is_leading else ASIDE if span.start and before.pos == "ADP" else OBJECT
        is_pair = is_leading and any(t.word == grammar.language.conjunction for t in words[span.stop :][:1])
        found[at] = replace(nouns[at], agreement=agreement + "p" * is_pair, kind=kind, rank=rank)
    return found


@lru_cache(50_000)
def _described(phrase: tuple[Token, ...], grammar: Grammar) -> tuple[int, str, str]:
    """A noun phrase's head, kind and agreement. A class uses the same phrases again and again."""
    words = list(phrase)
    return (
        pronouns.head_of(words, grammar),
        pronouns.kind_of(words, grammar),
        pronouns.offered(words, grammar),
    )


@lru_cache(100_000)
def _is_concept(noun: Token, grammar: Grammar) -> bool:
    word = noun.word
    spelled = len(word) > 1 and word[-1].isalnum() and any(map(str.isalpha, word)) and "'" not in word
    language = grammar.language  # an auxiliary can be a noun too: "el ser", "l'été"
    is_small = word in language.stop_words and not (grammar.is_romance and word in language.auxiliaries)
    if not spelled or is_small:
        return False
    return lexicon_of(grammar.code).not_concepts.isdisjoint([word, lemma(noun, grammar)])


def _in_idioms(words: Words, grammar: Grammar) -> set[int]:
    """Two sentences are not linked by both giving an example."""
    idioms, first_words = _idioms(grammar)
    starts = (at for at, token in enumerate(words) if token.word.partition("_")[0] in first_words)
    return {at + i for at in starts for i in range(phrase_at(words, at, idioms))}


@cache
def _idioms(grammar: Grammar) -> tuple[frozenset[str], frozenset[str]]:
    """The set phrases, and the words that they start with."""
    idioms = grammar.language.idioms | lexicon_of(grammar.code).idioms
    return idioms, frozenset(idiom.partition("_")[0] for idiom in idioms)
