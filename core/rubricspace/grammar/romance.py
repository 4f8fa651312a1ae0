"""Word classes in Spanish, Portuguese, French and Italian, for which there is no trained tagger.

Each word has some possible classes, each at a cost, and so has each class after another. A sentence also
wants one verb with a tense for each clause. The cheapest reading of the whole sentence is found by Viterbi's
method, so "forma" is a verb in "El vapor forma nubes" and a noun in "La forma cambia". Costs are set by
hand: 1 is a little odd, 3 is rare and 8 is all but impossible.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from rubricspace.grammar.lexicon import RARE, is_known, lexicon_of, listed, singular, zipf
from rubricspace.grammar.phrases import COMPARING
from rubricspace.grammar.tokens import Form, Grammar, Token, Words
from rubricspace.text import fold

Costs = dict[str, float]

# Classes that are finer than a part of speech. LEADING is an adjective before its noun, and LINK a verb
# that takes an adjective.
_FINE: dict[str, tuple[str, Form]] = {
    "FINITE": ("VERB", "finite"),
    "LINK": ("VERB", "finite"),
    "INFINITIVE": ("VERB", "infinitive"),
    "PARTICIPLE": ("VERB", "participle"),
    "GERUND": ("VERB", "gerund"),
    "COPULA": ("AUX", "finite"),
    "AUX": ("AUX", "finite"),
    "BE": ("AUX", "infinitive"),
    "BEEN": ("AUX", "participle"),
    "LEADING": ("ADJ", ""),
    "DEGREE": ("ADV", ""),
    "CLITIC": ("PRON", ""),
    "COMMA": ("PUNCT", ""),
}
_TENSED = frozenset(["FINITE", "LINK", "COPULA", "AUX"])
# After the classes on the left, what each class costs. "TENSED" is any of those above, and "*" any other.
_AFTER = {
    "START SCONJ PUNCT": "ADJ 2.5 NOUN 1 PARTICIPLE 2 TENSED .3",
    "DET": "NOUN 0 PROPN 0 LEADING 0 NUM 0 DET 1 DEGREE 1 ADJ 3 TENSED 8 * 4",
    "LEADING": "NOUN 0 PROPN 0 LEADING 1 * 8",
    "NUM": "ADJ 1.5 TENSED 1",
    "ADP": "TENSED 8 ADJ 2.5 PARTICIPLE 3 CLITIC 2 PUNCT 3 COMMA 3",
    "CLITIC": "TENSED 0 CLITIC 0 INFINITIVE .5 BE .5 * 8",
    "PRON": "NOUN 3 ADJ 2 LEADING 3 PARTICIPLE 3",
    "NOUN ADJ": "NOUN 3.5 DET 1.5 LEADING 3 INFINITIVE 1.5 PARTICIPLE 2",
    "PROPN": "NOUN 3.5 ADJ 1.5 DET 1.5 LEADING 3 INFINITIVE 3 PARTICIPLE 2",
    "FINITE INFINITIVE GERUND PARTICIPLE": "TENSED 5 ADJ 1.2 PARTICIPLE 2",
    "COPULA LINK BE BEEN": "TENSED 6 NOUN 1 ADJ .1",
    "AUX": "TENSED 6 NOUN .5 ADJ 1.5",
    "DEGREE": "NOUN 1.2 TENSED 2 PARTICIPLE 1",
    "CCONJ COMMA": "ADJ 1.5 PARTICIPLE 1.5 NOUN .3",
    "ADJ&": "NOUN .6 PARTICIPLE 1.5",  # an adjective, and then "and" or a comma
}
_NO_VERB, _SPARE_VERB, _NEXT_VERB, _DISAGREEING = 3.0, 3.0, 0.6, 2.5
_AFTER_INFINITIVE = tuple("ía ían ia iam ait ont án á à ra ram ron".split())  # in a tense: "comería"


class _State(NamedTuple):
    last: str  # the class of the last word that is no adverb
    awaited: int  # clauses that still lack their verb
    joined: bool  # whether "and" or a comma has come since the last verb


def tagged(words: Words, grammar: Grammar) -> Words:
    """For words whose small ones have their class, while the rest are nouns."""
    paths: dict[_State, tuple[float, tuple[str, ...]]] = {_State("START", 1, False): (0.0, ())}
    for i, token in enumerate(words):
        options, reached = _options(words, i, grammar), dict[_State, tuple[float, tuple[str, ...]]]()
        clashes = i > 0 and _is_plural(words[i - 1].word, grammar) != _is_plural(token.word, grammar)
        for state, (spent, path) in paths.items():
            for name, cost in options.items():
                following, step = _step(state, name, token.word)
                cost += spent + step + _DISAGREEING * (clashes and _must_agree(path[-1], name))
                if following not in reached or cost < reached[following][0]:
                    reached[following] = cost, (*path, name)
        paths = reached
    _, best = min((cost + _NO_VERB * bool(state.awaited), path) for state, (cost, path) in paths.items())
    return _with_name([_classed(token, name, grammar) for token, name in zip(words, best, strict=True)])


def _must_agree(before: str, name: str) -> bool:
    return (before, name) in (("NOUN", "ADJ"), ("LEADING", "NOUN"))


@lru_cache(50_000)
def _step(state: _State, name: str, word: str) -> tuple[_State, float]:
    if name == "ADV":
        return state, 2.0 * (state.last in ("DET", "LEADING", "CLITIC"))
    costs, (_, awaited, joined) = _transitions()[state.last], state
    cost = costs.get("TENSED" if name in _TENSED else name, costs.get("*", 0.0))
    if name in _TENSED:
        cost += 0 if awaited else _NEXT_VERB if joined else _SPARE_VERB
        return _State(name, max(awaited - 1, 0), False), cost
    is_joint = name in ("CCONJ", "COMMA")
    awaited = min(awaited + (name == "SCONJ" != state.last and word not in COMPARING), 2)
    last = "ADJ&" if is_joint and state.last == "ADJ" else name
    return _State(last, awaited, joined or is_joint or name in ("PUNCT", "SCONJ")), cost


@cache
def _transitions() -> dict[str, Costs]:
    rows = ((names.split(), row.split()) for names, row in _AFTER.items())
    return {
        name: dict(zip(row[::2], map(float, row[1::2]), strict=True)) for names, row in rows for name in names
    }


def _classed(token: Token, name: str, grammar: Grammar) -> Token:
    pos, form = _FINE.get(name, (name, ""))
    if pos in ("VERB", "AUX") and name != "COPULA":
        pos = "AUX" if token.pos == "AUX" else "VERB"
    return replace(
        token, pos=pos, form=form, plural=pos in ("NOUN", "ADJ") and _is_plural(token.word, grammar)
    )


def _with_name(words: Words) -> Words:
    """A first capital says nothing, but a subject in the singular has an article unless it is a name."""
    first, after = words[0], words[1:2]
    is_bare = first.pos == "NOUN" and not first.plural and first.text.istitle()
    if is_bare and any(t.is_finite or t.pos in ("PROPN", "PRON") for t in after):
        return [replace(first, pos="PROPN"), *words[1:]]
    return words


def _is_plural(word: str, grammar: Grammar) -> bool:
    return singular(word, grammar.code) != word


def _options(words: Words, at: int, grammar: Grammar) -> Costs:
    token = words[at]
    if token.pos in ("PUNCT", "NUM", "PROPN"):
        return {"COMMA" if token.text == "," else token.pos: 0}
    if token.pos == "NOUN" and token.text[0].isupper():
        is_shouted = (
            token.text.isupper() and sum(t.text.isupper() for t in words[max(at - 1, 0) : at + 2]) > 1
        )
        opens = not at or words[at - 1].text in '¿¡"«“:-–—•'
        is_name = not is_known(token.word, grammar.code) or listed(token.word, grammar.code).istitle()
        if not is_shouted and (not opens or is_name):
            return {"PROPN": 1.5 * opens} | (_readings(token.word, token.pos, grammar) if opens else {})
    costs = _readings(token.word, token.pos, grammar)
    is_item = at > 0 and words[at - 1].text in ":," and any(t.word == "de" for t in words[at + 1 : at + 2])
    return costs | {"FINITE": costs["FINITE"] + 3} if is_item and "FINITE" in costs else costs  # ": falta de"


@lru_cache(50_000)
def _readings(word: str, pos: str, grammar: Grammar) -> Costs:
    lexicon, bare = lexicon_of(grammar.code), word.rstrip("'")
    if word.partition("-")[0] in lexicon.numbers:
        return {"NUM": 0}
    if word in lexicon.verbs:
        return {"FINITE": 0, "NOUN": 0.5, "PARTICIPLE": 0.5}
    costs: Costs = {}
    if pos == "NOUN" or (pos == "ADV" and is_infinitive(word, grammar)):
        costs = _open_classes(_accented(word, grammar), grammar)
    elif pos == "AUX":
        costs = _auxiliary(word, grammar)
    elif pos == "DET" and bare not in grammar.language.articles:
        costs = {"DET": 0, "PRON": 1.5}
    else:
        costs = {pos: 0}
    unaccented = _unaccented(grammar.language.fillers | lexicon.adverbs) - grammar.language.stop_words
    if word in lexicon.adverbs | unaccented or (
        word.endswith(("mente", "amment", "emment")) and len(word) > 6
    ):
        costs = {"ADV": 0, "NOUN": 4}
    extra = (
        ("DEGREE", 0, word in lexicon.degrees),
        ("DET", 0, word in lexicon.determiners),
        ("CLITIC", 0.5 * (pos == "DET"), word in grammar.clitics and word not in grammar.language.negators),
        ("LEADING", 0, _masculine(word, grammar) in lexicon.leading),
        ("ADJ", 1, pos == "ADV" and _masculine(word, grammar) in lexicon.leading),
        ("COPULA", 1.5, word in _unaccented(grammar.language.auxiliaries)),
        ("PRON", 3, word in _unaccented(frozenset(grammar.pronouns))),
    )
    return {name: cost for name, cost, applies in extra if applies} | costs


@cache
def _unaccented(words: frozenset[str]) -> frozenset[str]:
    """As a hurried writer spells them: "esta" for "está"."""
    return frozenset(map(fold, words)) - words


def _accented(word: str, grammar: Grammar) -> str:
    """The verb that a word is if its accent was left out: "invadio", "tenia"."""
    endings = {"o": "ó", "ia": "ía", "ian": "ían"} if grammar.code == "es" else {}
    forms = [word.removesuffix(plain) + marked for plain, marked in endings.items() if word.endswith(plain)]
    return next((f for f in forms if zipf(f, grammar.code) > zipf(word, grammar.code) + 0.5), word)


def _auxiliary(word: str, grammar: Grammar) -> Costs:
    form, lemma = _verb_form(word, grammar), listed(word, grammar.code)
    if form in ("infinitive", "gerund"):
        return {"BE": 0, "NOUN": 2}
    if form == "participle":
        return {"BEEN": 0, "NOUN": 2}
    is_copula = word in grammar.copulas or lemma in lexicon_of(grammar.code).linking
    return {"COPULA" if is_copula else "AUX": 0, "NOUN": 5}


def _open_classes(word: str, grammar: Grammar) -> Costs:
    code, form = grammar.code, _verb_form(word, grammar)
    lexicon, lemma = lexicon_of(code), listed(word.partition("-")[0], code)
    nominal = {"NOUN": 0.4, "ADJ": 0.0} if _is_adjective(word, grammar) else {"NOUN": 0.0, "ADJ": 2.2}
    if _masculine(word, grammar) in lexicon.leading | lexicon.adjectives:
        nominal["NOUN"] = 1.2
    as_noun = max((zipf(other, code) for other in _other_numbers(word, grammar)), default=0.0)
    if form == "participle":
        return {"PARTICIPLE": 0, "ADJ": 0.2, "NOUN": 0.6}
    if not form:
        return nominal | {"FINITE": 4.5, "PARTICIPLE": 0.5 if word.endswith(grammar.participles) else 4.0}
    if form != "finite":
        unlikely = 1.5 if as_noun > zipf(word, code) - 1.3 else 4.0
        return {"BE" if word in lexicon.linking else form.upper(): 0} | {
            name: cost + unlikely for name, cost in nominal.items()
        }
    if _is_plural(word, grammar) and word.endswith("s") and not word.endswith(("mos", "ons")):
        return nominal | {"FINITE": 3.5, "PARTICIPLE": 2.5}  # "ratones" could be "that you gnaw"
    as_verb = max((zipf(other, code) for other in _plural_verbs(word, grammar)), default=zipf(word, code))
    lead = as_verb - as_noun + is_infinitive(lemma, grammar)
    verb = "LINK" if lemma in lexicon.linking else "FINITE"
    costs = {name: cost + min(max(lead + 0.5, 0), 4) for name, cost in nominal.items()}
    return costs | {verb: min(max(-lead, 0), 2.5), "PARTICIPLE": 2}


def _other_numbers(word: str, grammar: Grammar) -> Iterator[str]:
    """The singular or the plurals that a word has if it is a noun."""
    if _is_plural(word, grammar):
        yield singular(word, grammar.code)
    for many, ones in lexicon_of(grammar.code).plurals.items():
        yield from (word.removesuffix(one) + many for one in ones.split(" ") if word.endswith(one))


def _plural_verbs(word: str, grammar: Grammar) -> list[str]:
    return [word.removesuffix(one) + many for many, one in grammar.singular.items() if word.endswith(one)]


def _masculine(word: str, grammar: Grammar) -> str:
    """An adjective's dictionary form."""
    one, lemma = singular(word, grammar.code), listed(word, grammar.code)
    if grammar.code == "fr":
        return one if lemma.endswith(grammar.infinitives) and len(lemma) > len(word) else lemma
    return one[:-1] + "o" if one.endswith("a") and one not in ("boa", "cinza") else one


def _is_adjective(word: str, grammar: Grammar) -> bool:
    """Whether it has an adjective's ending, an adverb, or both genders."""
    code, lexicon, base = grammar.code, lexicon_of(grammar.code), _masculine(word, grammar)
    if base in lexicon.leading | lexicon.adjectives:
        return True
    feminine = base.removesuffix("e") + "e" if code == "fr" else base[:-1] + "a" if base[-1:] == "o" else base
    if zipf(feminine + ("ment" if code == "fr" else "mente"), code) >= RARE:
        return True
    has_genders = feminine != base and abs(zipf(base, code) - zipf(feminine, code)) < 0.8
    has_ending = any(form.endswith(lexicon.adjective_endings) for form in (base, singular(word, code)))
    return has_ending or (has_genders and zipf(base, code) > 0)


@lru_cache(50_000)
def _verb_form(word: str, grammar: Grammar) -> Form:
    """The form that a word has if it is a verb."""
    word = word.partition("-")[0] or word
    if word.endswith(("ar", "er")) and grammar.code != "fr" and not set(word).isdisjoint("áéíóú"):
        return ""  # an infinitive is stressed on its ending, unlike "azúcar"
    lemma = listed(word, grammar.code).lower()
    stem = lemma[:-2] + lemma[-2:].rstrip("e")
    is_conjugated = lemma.endswith(grammar.infinitives) and not word.startswith(stem)
    if is_infinitive(lemma, grammar) or (is_conjugated and not lemma.endswith(("ier", "aire"))):
        if word in (lemma + "es", lemma + "s"):
            return ""  # "seres", "pouvoirs"
        if word.startswith(lemma[:-1] if grammar.code == "it" else lemma):
            return "finite" if word.endswith(_AFTER_INFINITIVE) else "infinitive"
        if word.endswith(grammar.gerunds):
            return "gerund"
        is_present = word[:-1] == lemma[:-2] or (
            lemma.endswith("er") and grammar.code == "fr" and "é" not in word[-3:]
        )
        is_present &= not word.endswith("é")
        return "participle" if word.endswith(grammar.participles) and not is_present else "finite"
    stems = [word.removesuffix(ending) for ending in grammar.endings if word.endswith(ending)]
    verbs = [listed(plural, grammar.code) for plural in _plural_verbs(word, grammar)]
    verbs += [stem + ending for stem in stems if len(stem) > 2 for ending in grammar.infinitives]
    return "finite" if any(is_infinitive(verb, grammar) for verb in verbs) else ""


@lru_cache(50_000)
def is_infinitive(word: str, grammar: Grammar) -> bool:
    """Many adjectives end like one ("solar", "premier"), but only a verb has tenses."""
    ending = next((ending for ending in grammar.infinitives if word.endswith(ending)), None)
    if word == "ir" or ending is None or len(word) < 3 or zipf(word, grammar.code) < RARE:
        return word == "ir"
    stem, ends = word.removesuffix(ending), (*grammar.endings, *grammar.participles, *grammar.gerunds, "t")
    return any(listed(stem + end, grammar.code) == word for end in ends if stem + end != word)
