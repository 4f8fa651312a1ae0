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
_TERM = (
    3.3  # a Zipf frequency: a rarer word can name an idea by itself, as "Moraines" does and "Snow" does not
)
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
    merits, empty, own, known = {}, set[str](), set[str](), set[str]()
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
        own.update([token.text] * (token.is_content and shared == 1 and not stems & asked))
        known.update([token.text] * (not tells or bool(stems & asked) or 2 * shared > max(ideas, 2)))
        merits[token.text] = _FRAME if is_frame else merit

    def worth(name: Words, bonus: float) -> float:
        told = [token for token in name if token.is_content]
        if len(told) == 1 and told[0].pos != "PROPN" and grammar.language.zipf([told[0].word])[0] > _TERM:
            bonus += _ASIDE * min(max(len(own) - 1, 0), 2)
        bonus -= _is_broken(name, grammar)
        bonus -= name[0].is_noun and name[0].text in empty  # "ciento de sus lagunas"
        best, *rest = sorted((merits.get(token.text, 0) for token in name), reverse=True)
        return (
            best
            + _LESSER_WORD * sum(rest[:2] + [each for each in rest[2:] if each < 0])
            + bonus
            - _WORD_COST * (abs(size(name) - 2.5) - 0.5)
            - (best <= 0)
        )

    subject = subject_of(words, grammar) or range(0)
    is_known = all(words[at].text in known for at in subject)
    names = [
        (_bare(name, grammar), bonus)
        for finder in (_phrases, _questions, _clauses, *[_predicates] * is_known)
        for name, bonus in finder(words, grammar)
    ]
    fitting = sorted(
        (pair for pair in names if 0 < size(pair[0]) <= _MOST_WORDS), key=lambda pair: -worth(*pair)
    )
    return [
        capitalised(written(name))
        for name in (*(name for name, _ in fitting), trimmed(words[: _MOST_WORDS + 2]))
    ]


def _is_broken(name: Words, grammar: Grammar) -> bool:
    """Whether it stops short, as in "tragedy should" and "digère grâce"."""
    links = {phrase.partition("_")[0] for phrase in grammar.leads if "_" in phrase}
    is_open = sum(token.text == "(" for token in name) != sum(token.text == ")" for token in name)
    return (
        is_open
        or name[-1].pos in ("ADP", "DET", "CCONJ", "SCONJ")
        or name[-1].word in links
        or (name[-1].pos == "AUX" and name[0].pos != "SCONJ")
    )


def _phrases(words: Words, grammar: Grammar) -> Iterator[tuple[Words, float]]:
    """Noun phrases, alone and with what follows them."""
    phrases, subjects = noun_phrases(words, grammar), words[: main_verb(words) or 0]
    if any(token.pos == "CCONJ" for token in subjects) and not any(token.pos == "ADP" for token in subjects):
        yield subjects, _SUBJECT  # "asphalt, brick and concrete"
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
        whole, bonus = with_complement(words, phrase, grammar), _prominence(words, phrase, grammar)
        if [token.pos for token in words[max(phrase.start - 2, 0) : phrase.start + 1]] == [
            "ADJ",
            "CCONJ",
            "ADJ",
        ]:
            yield words[phrase.start - 2 : phrase.stop], bonus  # "old and sick people"
            bonus += _ASIDE
        is_paired = bool(following and phrase == whole and _belong_together(words, phrase, following))
        bonus += _ASIDE / 2 * (is_paired and words[phrase.stop].pos == "CCONJ")  # half of "roofs and roads"
        yield words[whole.start : whole.stop], bonus + _LAST * (whole.stop == len(words))
        yield words[phrase.start : phrase.stop], bonus + _ASIDE * (words[phrase.stop - 1].pos != "ADJ")
        if following and is_paired:
            stop = with_complement(words, following, grammar).stop
            yield words[phrase.start : stop], bonus + _ASIDE / 2 * (words[phrase.stop].pos == "CCONJ")


def _belong_together(words: Words, first: range, second: range) -> bool:
    """As in "pity and fear", "laws to freeze wages" and "trade on the Baltic"."""
    between = [token.form or token.pos for token in words[first.stop : second.start]]
    if between == ["CCONJ"] and not words[second.start].word.endswith("ed"):  # "fought wars and raised taxes"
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
    is_setting |= (
        words[0].pos in ("ADP", "ADV", "ADJ")
        and before.pos == "ADP"
        and 1 < phrase.start < (main_verb(words) or 0)
    )
    asides = 3 * (is_denied or words[phrase.start].nested) + 2 * is_declined + is_setting
    asides += (before.word in language.of | {"as", "than"}) + 3 * (before.word == "like")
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
            is_subject = grammar.verb_second and any(
                t.word in grammar.language.articles for t in words[at:end]
            )
            if (stops and words[end - 1].pos == "NOUN" and not is_subject) or (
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
        clause = _subject_first(words[link.stop : following.start], grammar)
        if link and words[link.start].pos == "SCONJ":  # "die Kans op ..." is hard to put in a new order
            is_simple = not grammar.verb_second or all(token.pos != "ADP" for token in clause)
            clause = as_main_clause(clause, grammar) if is_simple else []
        subject, verb = subject_of(clause, grammar), main_verb(clause)
        if verb is not None:
            clause = _first_half(clause, verb)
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
            if (after.pos == "ADP" or after.word in links or after.form == "participle") and not runs_on:
                yield clause[: first.stop], _place(words, link.stop, grammar)


def _first_half(clause: Words, verb: int) -> Words:
    """Of a long "A does B and does C", the part before the "and"."""
    ands = (at for at in range(verb + 2, len(clause)) if clause[at].pos == "CCONJ")
    end = next((at for at in ands if any(token.is_finite for token in clause[at + 1 : at + 4])), None)
    return clause[:end] if size(clause) > _MOST_WORDS else clause


def _subject_first(clause: Words, grammar: Grammar) -> Words:
    """Without the setting that opens it: "At night the fox hunts"."""
    subject, verb = subject_of(clause, grammar), main_verb(clause)
    if not subject or not subject.start or verb is None or any(t.pos == "SCONJ" for t in clause[:verb]):
        return clause
    return clause[subject.start :] if subject.start < verb else clause


def _predicates(words: Words, grammar: Grammar) -> Iterator[tuple[Words, float]]:
    """What is said of a subject that goes without saying: "Ambitious and ruthless", "Conducts heat"."""
    verb, subject = main_verb(words), subject_of(words, grammar)
    if verb is None or not subject or subject.start > verb or words[verb - 1].word in grammar.clitics:
        return
    is_denied = any(token.word in grammar.language.negators for token in words[:verb])
    start = verb + (words[verb].word in grammar.copulas)
    pauses = (at for at in range(start, len(words)) if words[at].pos in ("PUNCT", "SCONJ"))
    end = next(pauses, len(words))
    places = (at for at in range(start + 2, end) if words[at].pos == "ADP" and words[at - 1].is_noun)
    shorter = next((at for at in places if words[at].word not in grammar.language.of), end)
    ends = [end] if grammar.verb_second else [end, shorter]
    for stop in ends * (not is_denied):
        if stop - start > 1 and words[start].pos in ("VERB", "ADJ") and words[start].form != "participle":
            yield words[start:stop], _ASIDE / 4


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
