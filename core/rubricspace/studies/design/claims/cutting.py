"""Cut a sentence into its ideas, each a sentence of its own.

A cause and its effect are one idea. Two claims side by side are two, and each listed reason is one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rubricspace.grammar.phrases import (
    as_main_clause,
    has_own_subject,
    main_verb,
    noun_phrases,
    subject_of,
    without_openers,
)
from rubricspace.grammar.pronouns import subject_follows
from rubricspace.grammar.tokens import Grammar, Token, Words, content, phrase_at, size, trimmed

LONG = 28  # words; a longer sentence is cut even between a cause and its effect
# How readily a sentence is cut: lists that say they are lists, every list of three, or pairs as well.
PLAIN, LISTS, PAIRS = range(3)


def ideas_in(words: Words, grammar: Grammar, zeal: int = PLAIN) -> list[Words]:
    words = trimmed(without_openers(trimmed(words), grammar))
    for cut in (_parallel, _listed_clauses, _listed_subjects, _series, _side_by_side, _overlong):
        pieces = cut(words, grammar, zeal) if words else []
        if len(pieces) > 1 and all(len(piece) < len(words) for piece in pieces):
            again = zeal if cut in (_side_by_side, _overlong) else PLAIN
            return [idea for piece in pieces for idea in ideas_in(piece, grammar, again)]
    return [words] if words else []


def cut_after(words: Words, ends: Sequence[int], grammar: Grammar) -> list[Words]:
    """A sentence for each part of "A (1 mark) and B (1 mark)". `ends` are the places of the notes."""
    cuts = []
    for end, following in pairwise(ends):
        pauses = (i for i in range(end, following) if words[i].pos == "CCONJ" or words[i].is_mark(",;"))
        cuts.append(next(pauses, end))
    parts = [trimmed(words[start:stop]) for start, stop in pairwise([0, *cuts, len(words)])]
    first, *others = (trimmed(part[1:]) if part and part[0].pos == "CCONJ" else part for part in parts)
    if not all([first, *others]):
        return [words]
    found = [first, *(_stem(first, item, grammar) + item for item in others)]
    if grammar.verb_second and found[-1][-1].pos == "AUX":  # "muss A getankt und B gekauft werden"
        return [part + found[-1][-1:] * (part[-1].form == "participle") for part in found]
    return found


def _stem(first: Words, item: Words, grammar: Grammar) -> Words:
    """The words of a sentence's first part that a later part leaves out."""
    verb = main_verb(first)
    if verb is None or _kind(item, grammar) in ("clause", "other"):
        return []
    start = None if grammar.verb_second and not item[0].is_finite else _first_item(first, item, grammar)
    return first[: verb + (not item[0].is_finite) if start is None else start]


def _joints(words: Words, grammar: Grammar) -> list[range]:
    """Each comma, semicolon or "and", with those next to it."""
    found: list[range] = []
    for i, token in enumerate(words):
        is_and = token.pos == "CCONJ" and token.word in _ands(grammar) and not token.nested
        if token.is_mark(",;") or is_and:
            start = found.pop().start if found and found[-1].stop == i else i
            found.append(range(start, i + 1))
    return [joint for joint in found if joint.start and joint.stop < len(words)]


def _ands(grammar: Grammar) -> set[str]:
    return {grammar.language.conjunction, "e", "ed", "sowie"}


def _between(words: Words, start: int, joints: list[range]) -> list[Words]:
    edges = [range(start, start), *joints, range(len(words), len(words))]
    return [words[a.stop : b.start] for a, b in pairwise(edges)]


def _parallel(words: Words, grammar: Grammar, _zeal: int) -> list[Words]:
    """ "X because A and because B", or "You need to know how A, what B and how C"."""
    for openers in (grammar.causes - {"as"}, grammar.questions):

        def opens(at: int, openers: frozenset[str] = openers) -> bool:
            at += words[at].pos == "ADP" and openers is grammar.questions
            return bool(phrase_at(words, at, openers)) and not words[at].nested

        first = next((at for at in range(len(words)) if opens(at)), len(words))
        asks = openers is grammar.questions
        joints = [
            joint
            for joint in _joints(words, grammar)
            if joint.start > first and (opens(joint.stop) or (asks and _is_next_item(words, joint)))
        ]
        if joints and words[joints[-1].stop - 1].pos == "CCONJ" and (first or asks):
            items = _between(words, first, joints)
            return [words[:first] + item for item in (_completed(items, grammar) if asks else items)]
    return []


def _is_next_item(words: Words, joint: range) -> bool:
    """As in "which metals were tested and the size of each"."""
    rest = words[joint.stop :]
    return words[joint.start - 1].is_verb and rest[0].pos == "DET" and not any(t.is_verb for t in rest)


def _completed(items: list[Words], grammar: Grammar) -> Iterator[Words]:
    """After "how much acid was used", "what type" is "what type of acid"."""
    yield items[0]
    for before, item in pairwise(items):
        noun, of = (
            next((t for t in before[:3] if t.pos == "NOUN"), None),
            min(grammar.language.of, default=""),
        )
        body = item[item[0].word == of :]
        is_open = any(t.word + "s" in grammar.lists for t in body) and not any(
            t.is_verb or t.pos == "ADP" for t in body
        )
        yield [*body, Token(of, "ADP"), noun] if noun and of and is_open else item


def _listed_clauses(words: Words, grammar: Grammar, _zeal: int) -> list[Words]:
    """ "A, B, and C", where A and B are clauses. Then so is C, even if its verb was taken for a noun."""
    joints = _joints(words, grammar)
    if len(joints) < 2 or len(joints[-1]) < 2 or any(words[joint.start].pos == "CCONJ" for joint in joints):
        return []
    *first, last = _between(words, 0, joints)
    are_clauses = all(_kind(item, grammar) == "clause" and has_own_subject(item, grammar) for item in first)
    is_plain = not any(token.pos == "SCONJ" or token.is_mark(":") for token in words)
    return [*first, last] if are_clauses and is_plain and content(last) >= 3 and not last[0].is_finite else []


def _side_by_side(words: Words, grammar: Grammar, zeal: int) -> list[Words]:
    """ "A; B", "A, while B" and "A, and B"."""
    for left, right in _halves(words, grammar, zeal):
        if main_verb(left) is not None and min(content(left), content(right)) >= 2:
            return [left, right]
    return []


def _halves(words: Words, grammar: Grammar, zeal: int) -> Iterator[tuple[Words, Words]]:
    for at, token in enumerate(words):
        length = phrase_at(words, at, grammar.contrasts) * (not token.nested)
        right = as_main_clause(words[at + length :], grammar)
        is_contrast = at and (words[at - 1].is_mark(",") or token.word not in ("mientras", "während"))
        if length and is_contrast and has_own_subject(right, grammar):
            yield words[:at], right
        elif token.is_mark(";") and main_verb(words[at + 1 :]) is not None:
            yield words[:at], words[at + 1 :]
    for joint in _joints(words, grammar):
        left, right = words[: joint.start], words[joint.stop :]
        verb = main_verb(left)
        if words[joint.stop - 1].pos != "CCONJ" or verb is None or not _opens_clause(right, grammar):
            continue
        governed = any(t.pos == "SCONJ" or t.word in grammar.results or t.is_mark(":") for t in left)
        in_list = any(t.is_mark(",") for t in left[-4:])
        subject = [token.word for token in right[: main_verb(right)]]
        runs_on = left[-1].word in subject or subject[0] in {*grammar.pronouns, *grammar.possessives}
        if (
            not in_list
            and (len(joint) > 1 or not governed)
            and (zeal == PAIRS or (not runs_on and content(right) >= 3))
        ):
            yield left, right


def _opens_clause(words: Words, grammar: Grammar) -> bool:
    """Whether a subject and its verb come before any pause."""
    verb = main_verb(words)
    if verb is None or not has_own_subject(words, grammar):
        return False
    is_fronted = words[0].pos in ("ADP", "SCONJ")
    return not any(t.pos == "SCONJ" or t.is_mark(",;") for t in words[:verb]) or (
        is_fronted and words[verb - 1].pos != "SCONJ"
    )


def _overlong(words: Words, grammar: Grammar, _zeal: int) -> list[Words]:
    """The most even cut of a long sentence into two that can stand alone."""
    if size(words) <= LONG:
        return []
    cuts, subject = [], subject_of(words, grammar)
    for at, token in enumerate(words):
        length = phrase_at(
            words, at, grammar.results | grammar.causes - {"as"} | _ands(grammar)
        ) or token.is_mark(":")
        left, right = words[:at], words[at + length :]
        if not length or token.nested or main_verb(left) is None or min(size(left), size(right)) < 6:
            continue
        if any(t.pos == "SCONJ" and not any(u.is_finite for u in left[i:]) for i, t in enumerate(left)):
            continue  # "..., so A and B do C"
        if any(
            a.pos == "CCONJ" and b.pos == "SCONJ" and main_verb(left[i + 1 :]) is None
            for i, (a, b) in enumerate(pairwise(left))
        ):
            continue  # "..., but once A and B, C"
        right = as_main_clause(right, grammar) if token.pos == "SCONJ" else right
        if _opens_clause(right, grammar):
            cuts.append([left, right])
        elif subject and right[0].is_finite and sum(t.is_finite for t in left) == 1:
            cuts.append([left, words[subject.start : subject.stop] + right])
    return min(cuts, key=lambda pair: abs(size(pair[0]) - size(pair[1])), default=[])


def _series(words: Words, grammar: Grammar, zeal: int) -> list[Words]:
    """ "X because of A, B and C": each item in the sentence's frame."""
    joints = _joints(words, grammar)
    colon = next((i for i, token in enumerate(words) if token.is_mark(":")), None)
    ands = [joint for joint in joints if words[joint.stop - 1].pos == "CCONJ"]
    if not joints or (not ands and colon is None and main_verb(words) is not None):
        return []
    commas = [joint for joint in joints if joint not in ands]
    last = next((j for j in ands if len(j) > 1), None) or next(
        (j for j in ands if commas and j.start > commas[-1].start), (ands or joints)[-1]
    )
    tail = words[last.stop :]
    run = [joint for joint in commas if (colon or 0) < joint.start < last.start] + [last]
    while len(run) > 1 and not _alike(_between(words, run[0].stop, run[1:]), grammar):
        run.pop(0)
    second = _between(words, run[0].stop, run[1:])[0]
    start = _first_item(words[: run[0].start], second, grammar)
    if start is None or not _alike([second, tail], grammar):
        return []
    stem, items = words[:start], _between(words, start, run)
    kind = _kind(second, grammar)
    announced = any(t.is_mark(":") or t.word in grammar.lists for t in stem) or _ends_with(
        stem, grammar.leads | grammar.causes
    )
    asks = any(t.word in grammar.questions for t in items[0][:1])
    needed = PLAIN if announced or asks or (kind == "clause" and not stem) else LISTS
    if len(items) == 2:
        runs_on = any(token.word in grammar.pronouns for token in items[1])  # "absorb light and store it"
        are_deeds = kind == "verb" and min(map(content, items)) > 1 and not runs_on
        needed = LISTS if asks or are_deeds or any(t.word in grammar.lists for t in stem) else PAIRS
    if zeal < needed or not all(map(content, items)) or (kind == "clause" and stem and not announced):
        return []
    if kind == "clause" and stem and stem[-1].is_mark(":"):
        return items
    return [framed(stem, item, grammar) for item in items]


def _kind(item: Words, grammar: Grammar) -> str:
    first = next(
        (t for t in item if t.pos != "ADV" and not (t.pos == "PRON" and t.word in grammar.clitics)), item[0]
    )
    if first.is_verb and not subject_follows(item, grammar):
        return "verb" if first.form != "gerund" else "noun"
    if first.pos == "SCONJ" or first.word in grammar.results:
        return "other"
    if main_verb(item) is not None:
        return "clause"
    return "place" if first.pos in ("ADP", "PART") else "noun"


def _alike(items: list[Words], grammar: Grammar) -> bool:
    kinds = {_kind(item, grammar) for item in items}
    return (len(kinds) == 1 and kinds != {"other"}) or kinds == {"noun", "place"}


def _ends_with(words: Words, phrases: frozenset[str]) -> bool:
    """Perhaps but for a preposition after the phrase."""
    ends = {len(words), len(words) - (bool(words) and words[-1].pos == "ADP")}
    return any(
        (n := phrase_at(words, at, phrases)) and at + n in ends
        for at in range(max(len(words) - 5, 0), len(words))
    )


def _first_item(head: Words, second: Words, grammar: Grammar) -> int | None:
    """Where the first item starts in `head`, which ends with it."""
    kind, places = _kind(second, grammar), range(len(head) - 1, -1, -1)
    if (colon := next((i for i in places if head[i].is_mark(":")), None)) is not None:
        return colon + 1
    if kind == "clause":
        outer = (i for i in places if i and not head[i].nested)
        cause = next((i + n for i in outer if (n := phrase_at(head, i, grammar.causes))), 0)
        return (
            cause
            if cause
            or (
                not any(t.pos == "SCONJ" or t.word in grammar.results for t in head)
                and _opens_clause(head, grammar)
            )
            else None
        )
    if kind == "verb" and second[0].form == "infinitive" and grammar.is_romance and main_verb(head) is None:
        return 0
    if kind == "verb":
        form = next(token.form for token in second if token.is_verb)
        verb = next((i for i in places if head[i].form == form), None)
        verb = (
            next((i for i in places if head[i].pos == "VERB"), None)
            if verb is None or (head[verb].pos == "AUX" and second[0].pos == "VERB" and grammar.code == "en")
            else verb
        )
        while verb and (head[verb - 1].word in grammar.clitics and head[verb - 1].pos != "DET"):
            verb -= 1
        return verb
    if kind == "place":
        verb = next((i for i in places if head[i].is_verb), 0)
        alike = (i for i in range(verb, len(head)) if head[i].pos == second[0].pos)
        return next((i for i in alike if head[i].word[0] == second[0].word[0]), None)
    if second[0].form == "gerund" and (gerund := next((i for i in places if head[i].form == "gerund"), None)):
        return gerund
    verb = next((i for i in places if head[i].is_verb), None)
    asking = next(
        (i for i in places if head[i].word in grammar.questions and i and head[i - 1].is_verb), None
    )
    if asking or verb is None:
        return asking or 0
    lead = next((i + n for i in range(verb, len(head)) if (n := phrase_at(head, i, grammar.leads))), verb + 1)
    start = lead + (lead < len(head) and head[lead].pos == "ADP")
    return start if start < len(head) and not any(t.is_mark(",") for t in head[start:]) else None


def framed(stem: Words, item: Words, grammar: Grammar) -> Words:
    """One item in the frame of a whole list: "The causes were A" would not agree."""
    if stem and item[0].pos == stem[-1].pos == "ADP":
        stem = stem[:-1]
    if len(stem) > 2 and stem[-1].is_mark(":") and stem[-2].word in grammar.copulas:
        stem = stem[:-1]
    enumerates = (
        len(stem) > 1
        and stem[-1].word in grammar.copulas & grammar.singular.keys()
        and stem[-2].pos != "PRON"
    )
    if enumerates and grammar.include and _kind(item, grammar) == "noun" and noun_phrases(item, grammar):
        return [
            *(t for t in stem[:-1] if t.word not in grammar.numbers or t.pos != "NUM"),
            Token(grammar.include, "AUX", "finite"),
            *item,
        ]
    kind = next(
        (p for p in noun_phrases(stem, grammar) if any(stem[i].word in grammar.lists for i in p)), None
    )
    if kind is None or not (stem[-1].is_mark(":") or stem[-1].word in grammar.copulas):
        return stem + item
    verb, link = main_verb(stem), [Token(":", "PUNCT", spaced=False)]
    if (
        verb is not None
        and verb + 1 == kind.start
        and kind.stop == len(stem) - 1
        and subject_of(stem, grammar)
    ):
        return stem[: kind.start] + item  # "It has these features: A"
    if verb is not None and verb < kind.start:
        link = [Token(word, "ADP") for word in grammar.such_as.split()]
    elif verb is not None and grammar.include:
        link, stem = [Token(grammar.include, "AUX", "finite")], stem[: verb + 1]
    return [
        *(token for i, token in enumerate(stem[:-1]) if i not in kind or token.pos != "NUM"),
        *link,
        *item,
    ]


def _listed_subjects(words: Words, grammar: Grammar, zeal: int) -> list[Words]:
    """ "A, B and C cause X"."""
    verb = main_verb(words)
    before = [joint for joint in _joints(words, grammar) if verb and joint.stop < verb]
    if verb is None or not before or zeal < (LISTS if len(before) > 1 else PAIRS):
        return []
    if words[before[-1].stop - 1].pos != "CCONJ" or any(token.word in grammar.causes for token in words):
        return []
    items = _between(words[:verb], 0, before)
    if not all(noun_phrases(item, grammar) and _kind(item, grammar) == "noun" for item in items):
        return []
    rest = [token for token in words[verb + 1 :] if token.word not in ("all", "both")]
    return [[*item, _agreeing(words[verb], item, grammar), *rest] for item in items]


def _agreeing(verb: Token, subject: Words, grammar: Grammar) -> Token:
    first = noun_phrases(subject, grammar)[0]
    if any(token.plural for token in subject[first.start : first.stop]):
        return verb
    forms = [
        verb.word.removesuffix(old) + new for old, new in grammar.singular.items() if verb.word.endswith(old)
    ]
    if grammar.code == "en" and verb.pos == "VERB":
        from simplemma import lemmatize

        is_present = lemmatize(verb.word, "en") == verb.word
        forms = [verb.word + "s", verb.word + "es", verb.word[:-1] + "ies"] * is_present
    return replace(
        verb, text=next((form for form in forms if grammar.language.zipf([form])[0] > 2), verb.text)
    )
