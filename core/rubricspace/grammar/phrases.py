"""Noun phrases, subjects and clauses in tagged words."""

from dataclasses import replace

from rubricspace.grammar.tokens import Grammar, Token, Words, phrase_at

COMPARING = frozenset("than como comme come als".split())  # conjunctions that open no clause
GENITIVE = frozenset("des der eines einer del du d' dos das dello degli dell'".split())
_SEPARABLE = {
    "de": "ab an auf aus bei dar ein fest frei her heraus hervor hin los mit nach "
    "statt vor weg weiter zu zurück zusammen",
    "nl": "aan af bij door in mee na neer op plaats samen tegen terug toe uit vast vrij weg",
}


def noun_phrases(words: Words, grammar: Grammar) -> list[range]:
    """Each noun with its determiners and adjectives."""
    found, at = [], 0
    while at < len(words):
        stop = at
        while stop < len(words) and words[stop].pos == "DET":
            stop += 1
        body = stop
        while stop < len(words) and _continues(words, stop, body, grammar):
            stop += 1
        while stop > body and not (
            words[stop - 1].is_noun or (grammar.is_romance and words[stop - 1].pos == "ADJ")
        ):
            stop -= 1
        if any(token.is_noun for token in words[body:stop]):
            found.append(range(at, stop))
        at = max(stop, at + 1)
    return found


def _continues(words: Words, at: int, start: int, grammar: Grammar) -> bool:
    token, after_noun = words[at], at > start and words[at - 1].is_noun
    if token.word in ("'s", "'"):
        return after_noun and token.pos != "AUX" and grammar.code == "en"
    if token.text == "/" or (token.nested and token.text in ",."):
        return at > start and not token.spaced
    if token.pos == "ADV":  # only within: "salarios más altos"
        return (
            at > start
            and (grammar.is_romance or not after_noun)
            and any(t.pos == "ADJ" for t in words[at + 1 : at + 2])
        )
    if token.pos == "PROPN" and any(t.word in grammar.times and t.pos == "NOUN" for t in words[start:at]):
        return False  # "One day Anna left"
    if (
        after_noun
        and token.pos == "PROPN"
        and words[at - 1].pos == "NOUN"
        and start <= 2
        and words[0].pos == "ADP"
    ):
        return grammar.is_romance  # "After the war Churchill wrote"
    if after_noun and not grammar.is_romance:  # German and Dutch write a compound as one word
        is_name = token.pos == words[at - 1].pos == "PROPN" and not (start and words[start - 1].pos == "DET")
        return token.is_noun and (grammar.code == "en" or is_name)
    return token.pos in ("NOUN", "PROPN", "ADJ", "NUM")


def with_complement(words: Words, phrase: range, grammar: Grammar) -> range:
    """The phrase with an "of ..." that follows it."""
    link = words[phrase.stop].word if phrase.stop < len(words) else ""
    if link in grammar.language.of or link in GENITIVE:
        for other in noun_phrases(words, grammar):
            if other.start in (phrase.stop, phrase.stop + 1):
                return range(phrase.start, other.stop)
        if any(
            token.pos == "NUM" and len(token.text) == 4 for token in words[phrase.stop + 1 : phrase.stop + 2]
        ):
            return range(phrase.start, phrase.stop + 2)
    return phrase


def main_verb(words: Words) -> int | None:
    """The first finite verb that no subordinate clause takes."""
    waiting = 0
    for i, token in enumerate(words):
        if token.pos == "SCONJ" and not token.nested and token.word not in COMPARING:
            waiting += not (i and words[i - 1].pos == "SCONJ")
        elif token.is_finite and not waiting:
            return i
        elif token.is_finite:
            waiting -= 1
    return None


def subject_of(words: Words, grammar: Grammar) -> range | None:
    """The main clause's subject, if it is a noun phrase."""
    verb = main_verb(words)
    if verb is None:
        return None
    free = [
        p
        for p in noun_phrases(words, grammar)
        if not p.start or words[p.start - 1].pos not in ("ADP", "VERB", "SCONJ")
    ]
    before = [p for p in free if p.stop <= verb and not words[p.start].nested]
    if (
        len(before) > 1
        and is_time(words[before[0].start : before[0].stop], grammar)
        and not grammar.verb_second
    ):
        before = [p for p in before[1:] if words[p.start - 1].pos != "CCONJ"] or before
    if grammar.verb_second and not (before and before[0].start == 0):
        before = [p for p in noun_phrases(words, grammar) if p.start == verb + 1]
    elif before and words[0].pos in ("SCONJ", "ADP", "PART"):
        before = [p for p in before if words[p.start - 1].is_mark(",")][-1:] or before[-1:]
    if before and before[0].stop == verb - 1 and words[verb - 1].form == "gerund":
        return range(before[0].start, verb)  # "frame bursting"
    return with_complement(words, before[0], grammar) if before else None


def is_time(phrase: Words, grammar: Grammar) -> bool:
    """As "the next morning" is, and "the morning star" is not."""
    nouns = [token for token in phrase if token.is_noun]
    return bool(nouns) and nouns[0 if grammar.is_romance else -1].word in grammar.times


def has_own_subject(words: Words, grammar: Grammar) -> bool:
    """Whether the words are a main clause, and not just a verb with what follows it."""
    verb = main_verb(words)
    if verb is None:
        return False
    leaning = grammar.clitics - {"on"}
    return any(
        t.is_noun or t.form == "gerund" or (t.pos in ("PRON", "DET", "NUM") and t.word not in leaning)
        for t in words[:verb]
    )


def as_main_clause(words: Words, grammar: Grammar) -> Words:
    """A German or Dutch clause with its verb moved from the end, or from the start, to the second place."""
    end = next((i for i, token in enumerate(words) if token.is_mark(",")), len(words))
    verb = next((i for i in range(end) if words[i].is_finite), None)
    if not grammar.verb_second or verb is None:
        return words
    before, (finite, *particle), after = words[:verb], _separated(words[verb], grammar), words[verb + 1 :]
    if verb and after and after[0].pos == "CCONJ":  # "... und Wasser verdunstet"
        after = [after[0], *_second_clause(after[1:], grammar)]
    rest = [*before, *particle, *after] if verb else after
    reflexive = rest[:1] if rest and rest[0].word in ("sich", "zich") else []
    rest = rest[len(reflexive) :]
    first = next(
        (p for p in noun_phrases(rest, grammar) if p.start == (verb > 0 and rest[0].pos == "ADP")), None
    )
    if first is None and not (rest and rest[0].pos == "PRON"):
        return words
    place = with_complement(rest, first, grammar).stop if first else 1
    return [*rest[:place], finite if verb else replace(words[verb], spaced=True), *reflexive, *rest[place:]]


def _second_clause(words: Words, grammar: Grammar) -> Words:
    """After "and", a clause with a subject of its own, or else more of what the same subject does."""
    verb = next((i for i, token in enumerate(words) if token.is_finite), None)
    if not verb:
        return words
    if words[0].pos == "DET" and words[0].word not in ("den", "dem", "einen", "einem"):
        return as_main_clause(words, grammar)
    finite, *particle = _separated(words[verb], grammar)
    return [finite, *words[:verb], *particle, *words[verb + 1 :]]


def _separated(verb: Token, grammar: Grammar) -> Words:
    """The verb, and the prefix that it leaves behind in a main clause: "aufnimmt" is "nimmt ... auf"."""
    from simplemma import lemmatize

    for prefix in sorted(_SEPARABLE[grammar.code].split(), key=len, reverse=True):
        stem = verb.word.removeprefix(prefix)
        is_word = stem != verb.word and len(stem) > 3 and grammar.language.zipf([stem])[0] > 2
        if is_word and lemmatize(stem, grammar.code).endswith("n"):
            return [replace(verb, text=stem, spaced=True), Token(prefix, "PART")]
    return [replace(verb, spaced=True)]


def _is_unclear(words: Words) -> bool:
    """Whether the subject after the verb may reach to the end: "steigt der Bedarf an Pflege"."""
    kinds = [token.pos for token in words[1:] if token.pos not in ("DET", "ADJ")]
    return words[0].is_finite and kinds == ["NOUN", "ADP", "NOUN"]


def without_openers(words: Words, grammar: Grammar) -> Words:
    """Without "However," and "also", which tie a claim to its neighbours."""
    while length := phrase_at(words, 0, grammar.openers):
        rest = words[length:]
        paused = bool(rest) and rest[0].is_mark(",:")
        rest = rest[paused:]
        is_opener = paused or length > 1 or words[0].pos in ("ADV", "CCONJ", "X")
        if words[0].pos == "SCONJ":  # "Because A." answers a question; "Because A, B" says more
            is_opener = main_verb(words) is None and main_verb(rest) is not None
        if not rest or not is_opener or rest[0].word in grammar.language.that | grammar.language.of:
            break
        if grammar.verb_second and (rest[0].is_finite or words[0].pos == "SCONJ"):
            rest = rest if _is_unclear(rest) else as_main_clause(rest, grammar)
            if rest[0].is_finite:
                break
        words = rest
    kept: Words = []
    for i, token in enumerate(words):
        after = words[i + 1] if i + 1 < len(words) else None
        grades = (
            after is not None
            and token.word in ("too", "aussi")
            and (after.pos in ("ADJ", "ADV") or after.word in ("much", "many", "few"))
        )
        grades |= token.word == "too" and words[i - 1].pos == "AUX"
        if (
            token.word in grammar.asides
            and i
            and not (grammar.verb_second and words[i - 1].is_mark(",") and after and after.is_finite)
            and not grades
            and not any(t.word in grammar.language.only for t in kept)
        ):
            if after and after.is_mark(",") and kept[-1].is_mark(","):
                kept[-1] = replace(after, text="")
            continue
        if kept and not kept[-1].text:
            kept.pop()
            continue
        kept.append(token)
    return kept
