"""Parts of speech and verb forms: from HanTa where it has a model, and else from endings and neighbours."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from rubricspace.grammar import hanta
from rubricspace.grammar.phrases import main_verb
from rubricspace.grammar.sentences import Sentence, split
from rubricspace.grammar.tokens import Form, Grammar, Token, Words, phrase_at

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
_MODALS = frozenset("can could may might must shall should will would to".split())
_LONGEST_WORD = 40  # letters; HanTa's time grows with the square of a word's length
_KNOWN_VERB = 2.0  # the least Zipf frequency of an infinitive that a word is taken to come from
_NOTHING = Token("", "PUNCT")


def tagged(text: str, grammar: Grammar) -> list[Words]:
    return [tag(text, sentence, grammar) for sentence in split(text, grammar.code)]


def tag(text: str, sentence: Sentence, grammar: Grammar, *, quickly: bool = False) -> Words:
    """One token for each word of a sentence of `text`. `quickly` only tells small words from the rest."""
    words = [_small(token, grammar) for token in _tokens(text, sentence)]
    if quickly:
        return words
    words = _by_endings(words, grammar) if grammar.is_romance else _by_hanta(words, grammar)
    return [_uncapitalised(words[0], grammar), *words[1:]]


def _tokens(text: str, sentence: Sentence) -> Iterator[Token]:
    spaced, depth = [True, *(a.end < b.start for a, b in pairwise(sentence)), True], 0
    for i, word in enumerate(sentence):
        depth += word.text in "([" and any(later.text in ")]" for later in sentence[i:])
        inside_number = word.text in ",.:" and not spaced[i + 1] and text[word.end].isdigit()
        yield Token(text[word.start : word.end], spaced=spaced[i], nested=depth > 0 or inside_number)
        depth -= word.text in ")]" and depth > 0


def _small(token: Token, grammar: Grammar) -> Token:
    language, word = grammar.language, token.word.rstrip("'")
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
    if not token.text[0].isalnum():
        return replace(token, pos="PUNCT")
    if word[0].isdigit() or grammar.numbers.get(word, 0) > 1:
        return replace(token, pos="NUM")
    return replace(token, pos=next((pos for pos, listed in classes if word in listed), "NOUN"))


def _uncapitalised(first: Token, grammar: Grammar) -> Token:
    """Without a capital that only opens the sentence."""
    is_name = first.pos == "PROPN" or (first.is_noun and grammar.code == "de") or first.text == "I"
    return (
        first
        if is_name or first.text[1:] != first.text[1:].lower()
        else replace(first, text=first.text.lower())
    )


def _by_hanta(words: Words, grammar: Grammar) -> Words:
    spellings = [(t.text.rpartition("-")[2] or t.text).replace("’", "'")[-_LONGEST_WORD:] for t in words]
    names, code = hanta.load(grammar.code).tag_sent(spellings, taglevel=0), grammar.code
    pairs, found = [pair.rsplit(":", 1) for pair in _TAGS[code].split()], list[Token]()
    for token, name in zip(words, names, strict=True):
        pos = next((pos for prefix, pos in pairs if name.startswith(prefix)), "X")
        if token.pos in ("PUNCT", "NUM") and name != "POS":
            pos = token.pos
        elif token.pos == "AUX" and pos == "VERB":
            pos = "AUX"
        elif code == "en" and token.word == "as":
            pos = "SCONJ" if any(tag.startswith("V") for tag in names[len(found) : len(found) + 4]) else "ADP"
        elif (
            not found
            and token.word in grammar.asking
            and words[1:2]
            and words[1].pos in ("NUM", "DET", "ADP", "SCONJ")
        ):
            pos, name = "VERB", "VVB" if code == "en" else "IMP"
        elif code == "en" and pos in ("NOUN", "ADJ") and found and token.text.istitle():
            pos = "PROPN"
        plural = name == "NN2" or token.word == "people" or ",mv" in name
        if code == "de" and pos == "NOUN":
            lemma = hanta.load(code).analyze(token.text[-_LONGEST_WORD:], "NN")[0]
            plural = not token.word.endswith((lemma.lower(), "s"))
        form = _form(name, code) if pos in ("VERB", "AUX") else ""
        found.append(replace(token, pos=pos, form=form, plural=plural))
    return _with_verb(
        _mended_english(found) if code == "en" else _mended_verb_second(found, grammar), grammar
    )


def _form(name: str, code: str) -> Form:
    if code == "en":
        return _ENGLISH_FORMS.get(name[-1], "finite")
    return next((form for form, signs in _FORMS.items() if any(sign in name for sign in signs)), "")


def _mended_english(words: Words) -> Words:
    """English forms look alike, and HanTa sees only two words back."""
    words, last_verb = list(words), Token("")
    for i, token in enumerate(words):
        before = next((t for t in reversed(words[:i]) if t.pos not in ("ADV", "X")), Token(""))
        after = words[i + 1] if i + 1 < len(words) else Token("", "PUNCT")
        if token.pos in ("NOUN", "ADJ", "PROPN") and before.word in _MODALS and after.pos == "DET":
            token = replace(token, pos="VERB", form="infinitive")
        elif (
            token.is_finite
            and token.word.endswith("ed")
            and after.word == "by"
            and before.is_noun
            and last_verb.form
        ):
            token = replace(token, form="participle")
        elif token.plural and before.is_noun and not before.plural and _lacks_verb(words, i):
            token = replace(token, pos="VERB", form="finite", plural=False)  # while the cell swells
        elif token.word == "once" and after.pos in ("NOUN", "PROPN", "DET", "PRON"):
            token = replace(token, pos="SCONJ")
        elif (
            token.pos == "VERB"
            and before.pos in ("DET", "ADJ")
            and before.word not in ("this", "that", "these", "both")
        ):
            token = replace(token, pos="ADJ" if after.is_noun else "NOUN", form="")
        elif token.pos == "VERB" and after.is_finite and before.is_noun and token.word.endswith("ed"):
            token = replace(token, form="participle")  # the quantity demanded rises
        elif token.pos == "VERB" and before.pos == "CCONJ" and token.form != "gerund" and last_verb.form:
            alike = token.word.endswith("ed") == (last_verb.form == "participle") and token.word[-1] != "s"
            token = replace(token, form=last_verb.form if alike and last_verb.form != "gerund" else "finite")
        elif token.form in ("infinitive", "participle") and (before.is_noun or before.pos == "PRON"):
            takes_object = after.pos in ("DET", "PRON", "NOUN", "ADJ", "NUM") or after.form == "infinitive"
            governed = last_verb.word in ("make", "makes", "made", "let", "lets", "help", "helps", "helped")
            token = replace(token, form="finite") if takes_object and not governed else token
        words[i], last_verb = token, token if token.is_verb else last_verb
    return words


def _lacks_verb(words: Words, at: int) -> bool:
    """Whether a word stands in a subordinate clause that seems to have no verb."""
    start = next((i for i in range(at, -1, -1) if words[i].pos in ("SCONJ", "PUNCT")), 0)
    end = next((i for i in range(at, len(words)) if words[i].pos in ("SCONJ", "PUNCT")), len(words))
    is_clause = words[start].word in ("while", "whereas", "because", "when", "if", "although")
    return (
        is_clause and words[start + 1].word != "of" and not any(token.is_verb for token in words[start:end])
    )


def _mended_verb_second(words: Words, grammar: Grammar) -> Words:
    """A plural verb at the end of its clause looks like an infinitive, and "wie" may compare or ask."""
    words, waiting = list(words), False
    for i, token in enumerate(words):
        before, after = words[i - 1] if i else _NOTHING, words[i + 1] if i + 1 < len(words) else _NOTHING
        if (
            token.word in grammar.questions
            and before.pos in ("PUNCT", "CCONJ")
            and after.pos in ("ADV", "ADJ", "PRON")
        ):
            token = replace(token, pos="SCONJ")
        elif waiting and token.form == "infinitive" and not after.is_verb and before.word not in ("zu", "te"):
            token = replace(token, form="finite")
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
        if grammar.is_romance:
            could = _verb_form(token.word, grammar)[0] == "finite" and after.word not in grammar.language.of
        else:
            could = token.form in ("infinitive", "participle") and after.word != "by" and after.pos != "PUNCT"
            could |= token.plural and after.word in grammar.language.articles and grammar.code != "de"
        if could and before.is_content and not token.nested and not token.is_finite:
            return [*words[:i], replace(token, pos="VERB", form="finite", plural=False), *words[i + 1 :]]
    return words


def _by_endings(words: Words, grammar: Grammar) -> Words:
    found, has_verb = list[Token](), False
    for i, token in enumerate(words):
        before, after = found[-1] if found else _NOTHING, words[i + 1] if i + 1 < len(words) else _NOTHING
        if token.pos == "AUX" or (token.pos == "ADV" and _is_infinitive(token.word, grammar)):
            form = _verb_form(token.word, grammar)[0] or "finite"
            is_noun = before.pos == "DET" and form != "finite"  # el poder
            token = replace(token, pos="NOUN") if is_noun else replace(token, pos="AUX", form=form)
        elif token.pos == "NOUN":
            token = _open_class(token, found, after, has_verb, grammar)
        if token.is_verb and before.pos == "DET":
            found[-1] = replace(before, pos="PRON")
        is_joint = token.pos in ("SCONJ", "CCONJ") or token.is_mark(",;:")
        has_verb = token.is_finite or (has_verb and not is_joint)
        found.append(token)
    return _with_verb(found, grammar)


def _open_class(token: Token, done: Words, after: Token, has_verb: bool, grammar: Grammar) -> Token:
    """A word of a Romance language that is on no list. `has_verb` says whether its clause has one yet."""
    from simplemma import is_known

    earlier, before = [_NOTHING, _NOTHING, *done][-2:]
    word, (form, _) = token.word, _verb_form(token.word, grammar)
    if token.text[0].isupper() and (done or not is_known(word, grammar.code)):
        return replace(token, pos="PROPN")
    if word.endswith(("mente", "amment", "emment")) and before.pos != "DET":
        return replace(token, pos="ADV")
    if form == "finite" and before.pos == "AUX" and _verb_form(word, grammar)[1]:
        form = "participle"  # an irregular one
    if before.pos == "AUX" and before.word not in grammar.copulas and word.endswith(grammar.infinitives):
        form = "infinitive"
    if form == "finite":
        is_verb = _is_finite(word, done, after, has_verb, grammar)
    elif form == "participle":
        is_verb = before.pos == "AUX" or (before.pos == "ADV" and earlier.pos == "AUX")
    else:  # French puts an object before its infinitive: "pour la combattre"
        is_verb = bool(form) and (
            before.pos not in ("DET", "NOUN")
            or (form == "gerund" and grammar.code != "fr")
            or (before.pos == "DET" and grammar.code == "fr" and earlier.pos == "ADP")
        )
    if is_verb:
        return replace(token, pos="VERB", form=form)
    describes = before.pos in ("NOUN", "ADJ", "PROPN") or (
        before.pos == "ADV" and earlier.pos in ("NOUN", "AUX")
    )
    describes |= after.pos != "NOUN" and before.word in grammar.copulas
    plural = word.endswith("i" if grammar.code == "it" else ("s", "x"))
    return replace(token, pos="ADJ" if describes else "NOUN", plural=plural)


def _is_finite(word: str, done: Words, after: Token, has_verb: bool, grammar: Grammar) -> bool:
    """Whether a word that could be a verb with a tense is one here."""
    earlier, before = [_NOTHING, _NOTHING, *done][-2:]
    sure, of = _verb_form(word, grammar)[1], after.word in grammar.language.of
    if before.pos == "DET":  # or an object: "los pesticidas las desorientan"
        return (
            sure
            and not has_verb
            and before.word in grammar.clitics
            and earlier.pos in ("NOUN", "ADJ", "PRON", "PROPN")
        )
    if before.word in {*grammar.clitics, *grammar.pronouns, "qui", "che"} and before.pos != "ADP":
        return True
    if before.pos in ("ADP", "NUM", "AUX", "VERB"):
        return False
    if has_verb:  # a relative clause has just ended
        return sure and after.pos == "DET"
    opens_rest = (
        after.pos == "DET"
        or after.word in ("al", "ao", "au")
        or after.word in grammar.language.that
        or _is_infinitive(after.word, grammar)
    )
    return opens_rest or (sure and (before.is_content or not of or after.word == "du"))


@lru_cache(50_000)
def _verb_form(word: str, grammar: Grammar) -> tuple[Form, bool]:
    """The form that a word has if it is a verb, and whether the dictionary takes it for one first."""
    from simplemma import lemmatize

    word = word.partition("-")[0] or word
    lemma = lemmatize(word, grammar.code).lower()
    is_conjugated = lemma.endswith(grammar.infinitives) and not word.startswith(
        lemma[:-2] + lemma[-2:].rstrip("e")
    )
    if _is_infinitive(lemma, grammar) or (is_conjugated and not lemma.endswith(("ier", "aire"))):
        if word.startswith(lemma[:-1] if grammar.code == "it" else lemma):
            return (
                "finite" if word.endswith(("ía", "ia", "ait", "ont", "án", "á", "à")) else "infinitive"
            ), True
        if word.endswith(grammar.gerunds):
            return "gerund", True
        is_present = word[:-1] == lemma[:-2] or (
            lemma.endswith("er") and grammar.code == "fr" and "é" not in word[-3:]
        )
        is_present &= not word.endswith("é")
        return ("participle" if word.endswith(grammar.participles) and not is_present else "finite"), True
    plurals = [word.removesuffix(one) + many for many, one in grammar.singular.items() if word.endswith(one)]
    stems = [word.removesuffix(ending) for ending in grammar.endings if word.endswith(ending)]
    verbs = [lemmatize(plural, grammar.code) for plural in plurals]
    verbs += [stem + ending for stem in stems if len(stem) > 2 for ending in grammar.infinitives]
    if any(_is_infinitive(verb, grammar) for verb in verbs):
        return "finite", False
    return ("participle" if word.endswith(grammar.participles) and len(word) > 5 else ""), False


@lru_cache(50_000)
def _is_infinitive(word: str, grammar: Grammar) -> bool:
    """Many adjectives end like one ("solar", "premier"), but only a verb has tenses."""
    from simplemma import lemmatize

    ending = next((ending for ending in grammar.infinitives if word.endswith(ending)), None)
    if ending is None or len(word) < 3 or grammar.language.zipf([word])[0] < _KNOWN_VERB:
        return False
    stem, ends = word.removesuffix(ending), (*grammar.endings, *grammar.participles, *grammar.gerunds, "t")
    return any(lemmatize(stem + end, grammar.code) == word for end in ends if stem + end != word)


def telling(words: Words, grammar: Grammar) -> list[bool]:
    """For each word, whether it can tell one idea from another."""
    found = [token.is_content and token.word not in grammar.language.stop_words for token in words]
    void = grammar.empty | grammar.naming | grammar.language.idioms | grammar.language.vague
    for at in range(len(words)):
        opener = phrase_at(words, at, grammar.openers)
        length = max(phrase_at(words, at, void), opener * (opener > 1 or not at))
        found[at : at + length] = [False] * length
    return found
