"""A name for each idea, as it would stand on a feedback sheet: its key phrase, or a very short clause."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from rubricspace.grammar.phrases import (
    as_main_clause,
    main_verb,
    noun_phrases,
    subject_of,
    with_complement,
)
from rubricspace.grammar.tagging import telling
from rubricspace.grammar.tokens import (
    Grammar,
    Token,
    Words,
    capitalised,
    phrase_at,
    size,
    trimmed,
    written,
)
from rubricspace.spaces.word_features import rarity
from rubricspace.studies.design.claims import Claim
from rubricspace.text.languages import content_stems

_MOST_WORDS = 6
_WORD_COST = 0.13  # of each word more or less than two or three
_LESSER_WORD = 0.45  # what a word counts beside the most telling one
_FRAME = -0.2  # the merit of a word that most statements have, or of an empty noun
_RARE = 0.85  # words rarer than this are alike
_FEW_WORDS = 6  # a question with fewer only names the topic, and not the ideas
# What a name gains by its place in the statement.
_NAMED, _CLAUSE, _SUBJECT, _OBJECT, _LAST, _ASIDE = 1.0, 0.1, 0.05, 0.1, 0.05, -0.2


def names_for(claims: Sequence[Claim], question: str = "", taken: Sequence[str] = ()) -> list[str]:
    """Distinct names, from the words that tell each claim from the others."""
    if not claims:
        return []
    grammar = claims[0].grammar
    uses = Counter(stem for claim in claims for stem in content_stems(claim.text, grammar.code))
    asked, used, names = content_stems(question, grammar.code), {name.casefold() for name in taken}, []
    for claim in claims:
        ranked = [claim.label] * bool(claim.label) + _ranked(claim, uses, len(claims), asked)
        numbered = (f"{ranked[0]} {number}" for number in count(2))
        names.append(
            next(name for some in (ranked, numbered) for name in some if name.casefold() not in used)
        )
        used.add(names[-1].casefold())
    return names


def _ranked(claim: Claim, uses: Counter[str], ideas: int, asked: frozenset[str]) -> list[str]:
    words, grammar = claim.words, claim.grammar
    merits, empty = {}, set[str]()
    for token, tells in zip(words, telling(words, grammar), strict=True):
        stems = content_stems(token.text, grammar.code)
        shared = max(min((uses[stem] for stem in stems), default=1), 1)
        rare = min(float(rarity([token.word], grammar.code)[0]), _RARE) if token.pos != "NUM" else 0
        is_topic = stems & asked and (shared > 1 or len(asked) < _FEW_WORDS)
        merit = tells * (1 + rare) / 2 / shared**0.7 / (2 if is_topic else 1)
        is_frame = token.is_content and (
            (shared >= 3 and 2 * shared > ideas) or (token.is_noun and not tells)
        )
        empty.update([token.text] * (not tells))
        merits[token.text] = _FRAME if is_frame else merit

    def worth(name: Words, bonus: float) -> float:
        bonus -= name[0].is_noun and name[0].text in empty  # "ciento de sus lagunas"
        best, *rest = sorted((merits.get(token.text, 0) for token in name), reverse=True)
        return (
            best
            + _LESSER_WORD * sum(rest[:2] + [each for each in rest[2:] if each < 0])
            + bonus
            - _WORD_COST * (abs(size(name) - 2.5) - 0.5)
            - (best <= 0)
        )

    names = [
        (_bare(name, grammar), bonus)
        for finder in (_phrases, _questions, _clauses)
        for name, bonus in finder(words, grammar)
    ]
    fitting = sorted(
        (pair for pair in names if 0 < size(pair[0]) <= _MOST_WORDS), key=lambda pair: -worth(*pair)
    )
    return [
        capitalised(written(name))
        for name in (*(name for name, _ in fitting), trimmed(words[: _MOST_WORDS + 2]))
    ]


def _phrases(words: Words, grammar: Grammar) -> Iterator[tuple[Words, float]]:
    """Noun phrases, alone and with what follows them."""
    phrases = noun_phrases(words, grammar)
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
        whole, bonus = with_complement(words, phrase, grammar), _prominence(words, phrase, grammar)
        yield words[whole.start : whole.stop], bonus + _LAST * (whole.stop == len(words))
        yield words[phrase.start : phrase.stop], bonus + _ASIDE * (words[phrase.stop - 1].pos != "ADJ")
        if following and phrase == whole and _belong_together(words, phrase, following):
            stop = with_complement(words, following, grammar).stop
            yield words[phrase.start : stop], bonus + _ASIDE * (words[phrase.stop].pos == "CCONJ")


def _belong_together(words: Words, first: range, second: range) -> bool:
    """As in "pity and fear", "laws to freeze wages" and "trade on the Baltic"."""
    between = [token.form or token.pos for token in words[first.stop : second.start]]
    if between == ["CCONJ"]:
        return not any(token.is_finite for token in words[second.stop : second.stop + 1]) or not first.start
    if between == ["ADP"]:
        return not first.start or (words[first.start - 1].pos == "ADP" and second.stop == len(words))
    return between == ["PART", "infinitive"] and words[first.start - 1].pos == "ADP"


def _prominence(words: Words, phrase: range, grammar: Grammar) -> float:
    language, subject = grammar.language, subject_of(words, grammar)
    before = words[phrase.start - 1] if phrase.start else Token("")
    denying = language.negators | language.without | language.refuters
    is_denied = any(token.word in denying for token in words[max(phrase.start - 2, 0) : phrase.start])
    is_declined = grammar.code == "de" and before.pos == "ADP" and any(words[i].pos == "ADJ" for i in phrase)
    is_setting = phrase.start == 1 and before.pos == "ADP" and (len(phrase) < 3 or phrase.stop > 4)
    asides = 3 * (is_denied or words[phrase.start].nested) + 2 * is_declined + is_setting
    asides += before.word in language.of | {"as", "than", "like"}
    bonus = _NAMED * (before.word in grammar.naming) + _OBJECT * before.is_verb + _ASIDE * asides
    return (
        bonus
        + _SUBJECT * bool(subject and subject.start == phrase.start)
        + _place(words, phrase.start, grammar)
    )


def _questions(words: Words, grammar: Grammar) -> Iterator[tuple[Words, float]]:
    """What is to be known: "how much vinegar", "how long each sample was rinsed"."""
    for at, token in enumerate(words[:-1]):
        if token.word not in grammar.language.interrogatives or main_verb(words[:at]) is None:
            continue
        bonus = _CLAUSE * (words[at + 1].pos in ("ADV", "DET", "ADJ"))
        for end in range(at + 2, len(words) + 1):
            after = words[end] if end < len(words) else Token("", "PUNCT")
            stops = after.pos == "PUNCT" or (
                after.pos in ("ADP", "AUX") and after.word not in grammar.language.of
            )
            if (stops and words[end - 1].pos == "NOUN") or (
                stops and words[end - 1].is_verb and (after.pos == "PUNCT" or not grammar.verb_second)
            ):
                yield words[at:end], bonus


def _clauses(words: Words, grammar: Grammar) -> Iterator[tuple[Words, float]]:
    """Whole clauses, and clauses as far as their object."""
    starts, links = [range(0)], grammar.causes | grammar.results
    for at, token in enumerate(words):
        joins = token.pos == "CCONJ" and at and words[at - 1].is_mark(",")
        if (length := phrase_at(words, at, links) or token.is_mark(",;:") or joins) and at >= starts[-1].stop:
            starts.append(range(at, at + length))
    for link, following in pairwise([*starts, range(len(words), len(words))]):
        clause = words[link.stop : following.start]
        clause = as_main_clause(clause, grammar) if link and words[link.start].pos == "SCONJ" else clause
        subject, verb = subject_of(clause, grammar), main_verb(clause)
        if (
            not subject
            or subject.start
            or verb is None
            or any(t.pos == "PRON" and t.word not in ("se", "si", "sich", "zich") for t in clause)
        ):
            continue
        is_cut_short = clause[-1].pos == "ADJ" and clause[-2].pos in ("DET", "ADP")
        if clause[-1].word not in grammar.language.reporting and not is_cut_short:
            yield clause, _CLAUSE + _place(words, link.stop, grammar)
        if grammar.drops_subjects and clause[verb].pos == "VERB" and clause[verb - 1].is_content and not link:
            yield clause[verb:], _ASIDE / 2
        objects = (
            with_complement(clause, p, grammar) for p in noun_phrases(clause, grammar) if p.start > verb
        )
        first = next(objects, None)
        if (
            first
            and not grammar.verb_second
            and first.stop < len(clause)
            and clause[first.start - 1].pos == "VERB"
        ):
            after = clause[first.stop]
            runs_on = any(token.form == "infinitive" for token in clause[first.stop : first.stop + 2])
            if (
                after.pos in ("ADP", "SCONJ") or after.word.endswith("ly") or after.form == "participle"
            ) and not runs_on:
                yield clause[: first.stop], _place(words, link.stop, grammar)


def _place(words: Words, at: int, grammar: Grammar) -> float:
    """What stands in a relative clause is seldom the point."""
    links = grammar.causes | grammar.results | grammar.questions - {"which", "who"}
    last = next((t for t in reversed(words[:at]) if t.pos == "SCONJ"), None)
    return _ASIDE * bool(last and last is not words[0] and last.word not in links)


def _bare(name: Words, grammar: Grammar) -> Words:
    """Without its article. "No" stays."""
    kept = (
        i for i, t in enumerate(name) if t.pos not in ("DET", "CCONJ") or t.word in grammar.language.negators
    )
    return name[next(kept, len(name)) :]
