"""The stretches of a claim that could name it: phrases, questions and clauses. `names.py` chooses."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rubricspace.grammar.phrases import (
    COMPARING,
    GENITIVE,
    as_main_clause,
    has_own_subject,
    is_time,
    main_verb,
    noun_phrases,
    subject_of,
    with_complement,
)
from rubricspace.grammar.pronouns import subject_follows
from rubricspace.grammar.tokens import (
    NOTHING,
    Grammar,
    Token,
    Words,
    phrase_at,
)

Names = Iterator[tuple[Words, float]]  # each with what it gains by its form and its place

_NAMED, _CLAUSE, _OBJECT, ASIDE = 1.4, 0.2, 0.1, -0.2


def candidates(words: Words, grammar: Grammar, known: set[str]) -> list[tuple[Words, float]]:
    """As `Names`. The `known` words go without saying."""
    verb = main_verb(words) or 0
    names = [(_bare(name, grammar), bonus) for name, bonus in _phrases(words, grammar)]
    names += [*_questions(words, grammar), *_clauses(words, grammar, known), (words, 0)]
    pause = next((at for at, token in enumerate(words) if at > verb > 0 and token.is_mark(",;:")), 0)
    if words[pause + 1 :] and words[pause + 1].pos in ("CCONJ", "SCONJ") and not grammar.verb_second:
        names.append((words[:pause], 0))  # "Lamarck was right that species change"
    return names


def _phrases(words: Words, grammar: Grammar) -> Names:
    """Noun phrases, alone and with what follows them."""
    phrases, subjects = noun_phrases(words, grammar), words[: main_verb(words) or 0]
    if any(token.pos == "CCONJ" for token in subjects) and not any(token.pos == "ADP" for token in subjects):
        yield subjects, ASIDE  # "asphalt, brick and concrete"
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
        whole, bonus = with_complement(words, phrase, grammar), _prominence(words, phrase, grammar)
        start, before = phrase.start, [token.pos for token in words[max(phrase.start - 2, 0) : phrase.start]]
        if before == ["ADJ", "CCONJ"] and words[start].pos == "ADJ":
            start -= 2  # "old and sick people"
        elif grammar.code == "de" and before[-1:] == ["ADP"] and any(words[i].pos == "ADJ" for i in phrase):
            start -= 1  # "mit destilliertem Wasser", for the sake of its case
        is_paired = bool(
            following and phrase == whole and _belong_together(words, phrase, following, grammar)
        )
        yield words[start : whole.stop], bonus + ASIDE * is_paired
        yield words[start : phrase.stop], bonus + 2 * ASIDE
        if following and is_paired:
            yield words[start : with_complement(words, following, grammar).stop], bonus


def _belong_together(words: Words, first: range, second: range, grammar: Grammar) -> bool:
    """As in "pity and fear", "falta de espaço entre as células" and "trade on the Baltic"."""
    between = [token.pos for token in words[first.stop : second.start]]
    if between == ["CCONJ"] and not words[second.start].word.endswith("ed"):  # "fought wars and raised taxes"
        return not any(token.is_finite for token in words[second.stop : second.stop + 1]) or not first.start
    is_last = not any(token.is_content for token in words[second.stop :])
    is_governed = grammar.is_romance or words[first.start - 1].pos == "ADP"
    return between == ["ADP"] and (not first.start or (is_last and is_governed))


def _prominence(words: Words, phrase: range, grammar: Grammar) -> float:
    language, before = grammar.language, words[phrase.start - 1] if phrase.start else NOTHING
    denying = language.negators | language.without | language.refuters
    is_denied = any(token.word in denying for token in words[max(phrase.start - 2, 0) : phrase.start])
    asides = 3 * (is_denied or words[phrase.start].nested)
    asides += (before.word in language.of | {"as", "than"}) + 3 * (before.word == "like")
    asides += 2 * is_time(words[phrase.start : phrase.stop], grammar)
    asides += 2 * (before.pos == "ADV" and words[phrase.start].pos == "ADJ")  # "recently added item"
    bonus = _NAMED * (before.word in grammar.naming) + _OBJECT * before.is_verb + ASIDE * asides
    return bonus + _place(words, phrase.start, grammar)


def _questions(words: Words, grammar: Grammar) -> Names:
    """What is to be known: "how much vinegar", "how long each sample was rinsed"."""
    for at, token in enumerate(words[:-1]):
        if token.word not in grammar.language.interrogatives or main_verb(words[:at]) is None:
            continue
        bonus = _CLAUSE * (1 + (words[at + 1].pos in ("ADV", "DET", "ADJ")))
        for end in range(at + 2, len(words) + 1):
            after = words[end] if end < len(words) else NOTHING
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


def _clauses(words: Words, grammar: Grammar, known: set[str]) -> Names:
    """Each clause, whole and cut short, and without a subject that is a pronoun or is `known`."""
    subject: Words = []
    for span in _spans(words, grammar):
        clause, bonus = _in_order(words, span, grammar), _CLAUSE + _place(words, span.start, grammar)
        verb = main_verb(clause)
        if verb is None:
            continue
        while verb and (clause[verb - 1].word in grammar.clitics or clause[verb - 1].pos == "ADV"):
            verb -= 1
        is_joined = words[span.start - 1].word == grammar.language.conjunction
        if verb or not is_joined or subject_follows(clause, grammar):
            subject = _subject(clause, verb, grammar)
        for predicate, loss in _shortened(clause[verb:], grammar):
            if subject:
                yield [*subject, replace(predicate[0], spaced=True), *predicate[1:]], bonus + loss
            rest = predicate[predicate[0].word in grammar.copulas :]
            is_said = len(rest) > 1 and not grammar.verb_second and _can_open(rest[0], grammar)
            if not span.start + verb:
                yield predicate, bonus + loss  # an order
            elif is_said and all(token.text in known for token in subject or clause[:verb]):
                yield rest, bonus + loss + ASIDE  # "Conducts heat"


def _can_open(token: Token, grammar: Grammar) -> bool:
    """As "conducts", "ambitious" and "not" can open a name."""
    return token.pos in ("VERB", "ADJ") or token.word in grammar.language.negators


def _subject(clause: Words, verb: int, grammar: Grammar) -> Words:
    """Without the setting before it: "At night the fox hunts"."""
    own, anaphors = subject_of(clause, grammar), {*grammar.pronouns, *grammar.language.resumptive}
    if verb == 1 and clause[0].pos == "PRON" and clause[0].word not in anaphors:
        return clause[:1]
    if not own or own.stop > verb or (own.start and not _is_setting(clause[: own.start], grammar)):
        return []
    is_spare = (
        clause[own.start].word in {*grammar.language.articles, *grammar.possessives}
        and not grammar.is_romance
    )
    return clause[own.start + is_spare : verb]


def _is_setting(words: Words, grammar: Grammar) -> bool:
    return words[0].pos in ("ADP", "ADV") or is_time(words, grammar)


def _spans(words: Words, grammar: Grammar) -> list[range]:
    """The stretches between links, pauses, and each "and" that is followed by a verb of its own."""
    joints, links = [range(0)], grammar.causes - {"as"} | grammar.results | grammar.contrasts
    for at, token in enumerate(words):
        has_verb = any(each.is_finite for each in words[joints[-1].stop : at])
        is_joint = (
            token.pos == "CCONJ"
            and has_verb
            and token.word not in grammar.language.either
            and _opens_clause(words[at + 1 :], grammar)
        )
        is_joint |= token.pos == "CCONJ" and at == joints[-1].stop
        is_joint |= token.is_mark(",") and not _in_list(words, at)
        is_joint |= token.is_mark(";:") or (token.pos == "SCONJ" and token.word not in COMPARING)
        if at >= joints[-1].stop and (length := phrase_at(words, at, links) or is_joint):
            joints.append(range(at, at + length))
    spans = (range(a.stop, b.start) for a, b in pairwise([*joints, range(len(words), len(words))]))
    return [span for span in spans if span and not _is_partial(words, span, grammar)]


def _in_list(words: Words, comma: int) -> bool:
    """As in "mixes letters, digits and symbols"."""
    ahead = (
        token for token in words[comma + 1 :] if token.pos not in ("DET", "ADJ", "NOUN", "PROPN", "PUNCT")
    )
    is_followed = (
        words[comma + 1 :] and words[comma + 1].pos != "CCONJ" and next(ahead, NOTHING).pos == "CCONJ"
    )
    is_followed = is_followed or [t.pos for t in words[comma - 1 : comma + 2]] == ["ADJ", "PUNCT", "ADJ"]
    return bool(is_followed and any(token.is_finite for token in words[:comma]))


def _opens_clause(words: Words, grammar: Grammar) -> bool:
    verb = next((i for i, t in enumerate(words) if t.is_finite or t.pos in ("SCONJ", "PUNCT")), None)
    return verb is not None and words[verb].is_finite and (verb < 3 or has_own_subject(words, grammar))


def _is_partial(words: Words, span: range, grammar: Grammar) -> bool:
    """As in "He tells her that ...", in a question, and after the first items of a listed subject."""
    own, language = words[span.start : span.stop], grammar.language
    link, after, *_ = [token for token in words[span.stop :] if not token.is_mark(",")] + [NOTHING] * 2
    is_relative = own[-1].is_noun and (after.is_verb or after.word in grammar.clitics or grammar.verb_second)
    is_taken = link.word in language.that | language.interrogatives and not is_relative
    is_taken |= link.word in grammar.questions - {"when", "which"} and not own[-1].is_noun
    is_question = any(
        t.word in language.interrogatives for t in words[max(span.start - 1, 0) : span.start + 2]
    )
    is_listed = span.start and words[0].is_noun and not any(t.is_finite for t in words[: span.start])
    return bool(is_taken or is_question or is_listed or _defines(words, span.stop, grammar))


def _defines(words: Words, at: int, grammar: Grammar) -> bool:
    """Whether `at` is the "that" of "A queue is a structure that ...", after which comes the point."""
    verb, is_that = main_verb(words), any(t.word in grammar.language.that for t in words[at : at + 1])
    if verb is None or not is_that or words[verb].word not in grammar.copulas:
        return False
    return range(verb + 1, at) in noun_phrases(words, grammar)


def _in_order(words: Words, span: range, grammar: Grammar) -> Words:
    """A German or Dutch clause with its subject first and its verb second."""
    clause, before = words[span.start : span.stop], words[span.start - 1] if span.start else NOTHING
    verb, subject = main_verb(clause), subject_of(clause, grammar)
    if not grammar.verb_second or verb is None:
        return clause
    if before.pos == "SCONJ":
        return as_main_clause(clause, grammar) if clause[0].pos != "ADP" else []
    is_inverted = clause[0].pos in ("ADP", "ADV") or (not verb and before.is_mark(","))
    return as_main_clause(clause[verb:], grammar) if is_inverted and subject else clause


def _shortened(predicate: Words, grammar: Grammar) -> Names:
    """A verb with all that follows it, and with as much as makes sense."""
    if not any(token.word in grammar.objects and token.pos == "PRON" for token in predicate):
        yield predicate, 0
    needed = grammar.language.of | grammar.language.without | GENITIVE | {"into"}
    for at, (last, token) in enumerate(pairwise(predicate), 1):
        after = predicate[at + 1] if at + 1 < len(predicate) else NOTHING
        if last.pos == "PRON" and last.word not in grammar.clitics:
            return
        if grammar.verb_second:  # what matters may come last
            can_stop = at > 1 and last.is_verb and token.pos == "CCONJ"
        else:
            is_quality = last.pos in ("ADJ", "ADV") and token.word not in COMPARING
            is_link = token.pos in ("ADP", "PART") and token.word not in needed
            is_link |= token.form == "gerund" or (token.pos == "CCONJ" and after.is_verb)
            can_stop = is_link and (last.is_noun or (is_quality and predicate[at - 2].pos != "ADP"))
        if can_stop and token.spaced and not (after.form == "infinitive" and token.word in ("to", "a", "à")):
            yield predicate[:at], ASIDE / 2 * (1 + (last.pos != "NOUN" and not grammar.is_romance))


def _place(words: Words, at: int, grammar: Grammar) -> float:
    """A condition or a relative clause is seldom the point."""
    links = grammar.causes - {"as"} | grammar.results | grammar.language.interrogatives
    last = next((i for i in reversed(range(at)) if words[i].pos == "SCONJ" or words[i].is_mark(",;:")), None)
    if (
        last is None
        or words[last].pos != "SCONJ"
        or words[last].word in links
        or _defines(words, last, grammar)
    ):
        return 0
    return ASIDE * (1 if words[last].word in grammar.language.that else 2)


def _bare(name: Words, grammar: Grammar) -> Words:
    """Without its article. "No" stays."""
    kept = (
        i for i, t in enumerate(name) if t.pos not in ("DET", "CCONJ") or t.word in grammar.language.negators
    )
    return name[next(kept, len(name)) :]
