"""Parts of speech and verb forms: from HanTa where it has a model, and else from `romance`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise

from rubricspace.grammar import english, hanta, romance
from rubricspace.grammar.lexicon import listed, singular, zipf
from rubricspace.grammar.phrases import main_verb
from rubricspace.grammar.sentences import Sentence, split
from rubricspace.grammar.tokens import NOTHING, Form, Grammar, Token, Words, phrase_at, shared_token

# The beginnings of HanTa's tags, tried in order, and what each means.
_TAGS = {
    "en": "NN:NOUN NP:PROPN PNQ:SCONJ DTQ:SCONJ AVQ:SCONJ PN:PRON EX:PRON DPS:DET AT:DET DT:DET AJ:ADJ "
    "AV:ADV CJC:CCONJ CJ:SCONJ PR:ADP VV:VERB V:AUX CRD:NUM ORD:ADJ "
    "POS:PART TO:PART UNC:NOUN ZZ:NOUN",
    "de": "NN:NOUN NE:PROPN FM:NOUN PREL:SCONJ PW:SCONJ PPOSAT:DET PDAT:DET PIAT:DET PROAV:ADV PTK:PART "
    "P:PRON ART:DET ADJ(A):ADJ ADJ:ADJ ADV:ADV KON:CCONJ KOU:SCONJ APP:ADP KOKOM:ADP VV:VERB "
    "V:AUX CARD:NUM",
    "nl": "N(eigen:PROPN SPEC:PROPN N(:NOUN LID:DET VNW(betr:SCONJ VNW(vb:SCONJ VNW(bez:DET VNW(aanw,det:DET "
    "VNW(onbep,det:DET VNW:PRON ADJ:ADJ BW:ADV VG(neven:CCONJ VG:SCONJ VZ:ADP WW(vd,prenom:ADJ WW(od:ADJ "
    "WW(inf,nom:NOUN WW:VERB TW:NUM",
}
_FORMS: dict[Form, tuple[str, ...]] = {
    "finite": ("FIN", "IMP", "(pv"),
    "infinitive": ("INF", "IZU", "(inf"),
    "participle": ("PP", "(vd"),
}
_ENGLISH_FORMS: dict[str, Form] = {"I": "infinitive", "N": "participle", "G": "gerund"}


def tagged(text: str, grammar: Grammar) -> list[Words]:
    return [tag(text, sentence, grammar) for sentence in split(text, grammar.code)]


def tag(text: str, sentence: Sentence, grammar: Grammar, *, quickly: bool = False) -> Words:
    """One token for each word of a sentence of `text`. `quickly` only tells small words from the rest."""
    words = list(_tokens(text, sentence, grammar))
    if quickly:
        return words
    if grammar.code != "de" and words[0].pos == "NOUN" and words[0].text in _names_in(text):
        words[0] = replace(words[0], pos="PROPN")
    words = romance.tagged(words, grammar) if grammar.is_romance else _by_hanta(words, grammar)
    return [_uncapitalised(words[0], grammar), *words[1:]]


@lru_cache(maxsize=4)
def _names_in(text: str) -> frozenset[str]:
    """The words that have a capital in mid-sentence, and never lack it."""
    words = set(re.findall(r"\w+", text))
    inner = re.findall(r"(?<=[^\W\d] |\w,)\s?(\w+)", text)
    return frozenset(word for word in inner if word.istitle() and word.lower() not in words)


def _tokens(text: str, sentence: Sentence, grammar: Grammar) -> Iterator[Token]:
    spaced, depth = [True, *(a.end < b.start for a, b in pairwise(sentence)), True], 0
    for i, word in enumerate(sentence):
        depth += word.text in "([" and any(later.text in ")]" for later in sentence[i:])
        inside_number = word.text in ",.:" and not spaced[i + 1] and text[word.end].isdigit()
        written, nested = text[word.start : word.end], depth > 0 or inside_number
        yield shared_token(written, _listed_class(written, grammar), "", False, spaced[i], nested)
        depth -= word.text in ")]" and depth > 0


@lru_cache(100_000)
def _listed_class(written: str, grammar: Grammar) -> str:
    """The class of a mark, a number or a small word. Any other word counts as a noun."""
    language, word = grammar.language, Token(written).word.rstrip("'")
    classes = (
        ("DET", language.articles),
        ("ADP", language.prepositions),
        ("CCONJ", language.coordinators),
        ("SCONJ", language.subordinators | grammar.questions),
        ("DET", grammar.determiners.union(grammar.demonstratives)),
        ("AUX", language.auxiliaries),
        ("PRON", language.pronouns),
        ("ADV", language.stop_words | language.vague),
    )
    if not word[:1].isalnum():
        return "PUNCT"
    if word[0].isdigit() or grammar.numbers.get(word, 0) > 1:
        return "NUM"
    return next((pos for pos, listed in classes if word in listed), "NOUN")


def _uncapitalised(first: Token, grammar: Grammar) -> Token:
    """Without a capital that only opens the sentence."""
    is_name = first.pos == "PROPN" or (first.is_noun and grammar.code == "de") or first.text == "I"
    return (
        first
        if is_name or first.text[1:] != first.text[1:].lower()
        else replace(first, text=first.text.lower())
    )


def _by_hanta(words: Words, grammar: Grammar) -> Words:
    names, code = hanta.tags([token.spelling for token in words], grammar.code), grammar.code
    found: Words = []
    for token, name in zip(words, names, strict=True):
        pos = _class(name, code)
        if token.pos in ("PUNCT", "NUM", "PROPN") and name != "POS":
            pos = token.pos
        elif token.pos == "AUX" and pos == "VERB":
            pos = "AUX"
        elif code == "en" and token.word == "as":
            pos = "SCONJ" if any(tag.startswith("V") for tag in names[len(found) : len(found) + 4]) else "ADP"
        elif code == "en" and token.word in ("first", "last") and found and found[-1].word == "at":
            pos = "ADV"
        elif (
            code == "de"
            and pos == "ADJ"
            and found
            and token.text.istitle()
            and token.word.endswith(("e", "g", "t"))
            and "sch" not in token.word[-5:]
        ):
            pos = "NOUN"  # a long compound that HanTa does not know
        elif (
            not found
            and token.word in grammar.asking
            and words[1:2]
            and words[1].pos in ("NUM", "DET", "ADP", "SCONJ")
        ):
            pos, name = "VERB", "VVB" if code == "en" else "IMP"
        elif name == "XY" and token.text.istitle():  # a German word that HanTa cannot place
            pos = "NOUN"
        plural = name == "NN2" or token.word == "people" or ",mv" in name
        if code == "de" and pos == "NOUN":
            lemma = hanta.lemma(token.spelling, "NN", code)
            plural = not token.word.endswith((lemma.lower(), "s"))
        form = _form(name, code) if pos in ("VERB", "AUX") else ""
        found.append(shared_token(token.text, pos, form, plural, token.spaced, token.nested))
    return _with_verb(english.mended(found) if code == "en" else _mended_verb_second(found, grammar), grammar)


@cache
def _class(name: str, code: str) -> str:
    pairs = (pair.rsplit(":", 1) for pair in _TAGS[code].split())
    return next((pos for prefix, pos in pairs if name.startswith(prefix)), "X")


@cache
def _form(name: str, code: str) -> Form:
    if code == "en":
        return _ENGLISH_FORMS.get(name[-1], "finite")
    return next((form for form, signs in _FORMS.items() if any(sign in name for sign in signs)), "")


def _mended_verb_second(words: Words, grammar: Grammar) -> Words:
    """A plural verb at the end of its clause looks like an infinitive, and "wie" may compare or ask."""
    words, waiting = list(words), False
    for i, token in enumerate(words):
        before, after = words[i - 1] if i else NOTHING, words[i + 1] if i + 1 < len(words) else NOTHING
        if (
            token.word in grammar.questions
            and before.pos in ("PUNCT", "CCONJ")
            and after.pos in ("ADV", "ADJ", "PRON")
        ):
            token = replace(token, pos="SCONJ")
        elif waiting and token.form == "infinitive" and not after.is_verb and before.word not in ("zu", "te"):
            token = replace(token, form="finite")
        elif not i and token.pos == "PROPN" and after.is_finite and after.word.endswith(("en", "ern", "eln")):
            token = replace(token, pos="NOUN", plural=True)  # "Moore speichern"
        elif token.pos in ("PRON", "ADV") and token.word in grammar.determiners and after.pos == "NOUN":
            token = replace(token, pos="DET")
        elif i == 1 and before.word in grammar.pronouns and token.pos in ("ADJ", "VERB"):
            token = replace(token, pos="VERB", form="finite")
        words[i], waiting = token, token.pos == "SCONJ" or (waiting and not token.is_finite)
    return words


def _with_verb(words: Words, grammar: Grammar) -> Words:
    """If the sentence seems to have no main verb, the first word that could be one is taken for it."""
    if main_verb(words) is not None:
        return words
    for i, (before, token, after) in enumerate(zip(words, words[1:], words[2:], strict=False), 1):
        if token.pos == "SCONJ" or token.is_mark(":"):
            break
        could = token.form in ("infinitive", "participle") and after.word != "by" and after.pos != "PUNCT"
        could |= token.plural and after.word in grammar.language.articles and grammar.code != "de"
        if could and before.is_content and not token.nested and not token.is_finite:
            return [*words[:i], replace(token, pos="VERB", form="finite", plural=False), *words[i + 1 :]]
    return words


def telling(words: Words, grammar: Grammar) -> list[bool]:
    """For each word, whether it can tell one idea from another."""
    found = [token.is_content and token.word not in grammar.language.stop_words for token in words]
    void = grammar.empty | grammar.naming | grammar.language.idioms | grammar.language.vague
    for at in range(len(words)):
        opener = phrase_at(words, at, grammar.openers)
        length = max(phrase_at(words, at, void), opener * (opener > 1 or not at))
        found[at : at + length] = [False] * length
    return found


@lru_cache(100_000)
def lemma(noun: Token, grammar: Grammar) -> str:
    """A noun's singular, with a capital only if it always has one."""
    spelling, code = noun.spelling, grammar.code
    if code == "de":
        return hanta.lemma(spelling, "NE" if noun.pos == "PROPN" else "NN", code)
    if noun.pos == "PROPN" and not noun.plural:
        return spelling
    if grammar.is_romance:
        found = singular(noun.word, code)
    elif code == "en":
        found = _english_singular(noun)
    else:
        found = hanta.lemma(noun.word, "N(soort,mv,basis)", code) if noun.plural else noun.word
    keeps_capitals = noun.pos == "PROPN" or not spelling[1:].islower()  # Romans, mRNA
    return spelling[: len(found)] if keeps_capitals and noun.word.startswith(found) else found


def _english_singular(noun: Token) -> str:
    word = noun.word
    if english.is_foreign_plural(word):
        return listed(word, "en")
    if word.endswith("ves") and word != "lives" and zipf(word[:-3] + "f", "en") > zipf(word, "en") - 1:
        return word[:-3] + "f"
    is_plural = noun.plural or (word.endswith("s") and not word.endswith(("ss", "is", "us", "ics")))
    return hanta.lemma(word, "NN2", "en") if is_plural else word
