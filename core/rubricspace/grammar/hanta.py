"""Parts of speech and lemmas for English and German from HanTa."""

from functools import cache, lru_cache
from typing import Any

from rubricspace.bundled import package_file
from rubricspace.grammar.sentences import Sentence, Word, lemma

_FILES = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
MODELS = ("en", "de")  # the languages whose tags `tag` knows
_LONGEST_WORD = 40  # letters; HanTa's time grows with the square of a word's length
# The beginnings of CLAWS5 and STTS tags, tried in order.
_TAGS = {
    "en": "NN:NOUN NP:PROPN PN:PRON DPS:PRON AT:DET DT:DET AJ:ADJ AV:ADV CJC:CCONJ CJ:SCONJ PR:ADP "
    "VV:VERB V:AUX CRD:NUM ORD:ADJ PU:PUNCT POS:PART",
    "de": "NN:NOUN NE:PROPN PPER:PRON PPOS:PRON PDS:PRON PIS:PRON PRELS:PRON PROAV:ADV ART:DET PDAT:DET "
    "PIAT:DET ADJ:ADJ ADV:ADV KON:CCONJ KOU:SCONJ APP:ADP KOKOM:ADP VV:VERB V:AUX CARD:NUM $:PUNCT",
}
_RELATIVES = ("PNQ", "DTQ", "PRELS", "PRELAT")
_FEMININE = ("ung", "heit", "keit", "ion", "schaft", "tät", "enz", "anz", "ik", "ie", "ur")
# The singular genders that a German article, or a word declined like one, can stand before.
_GENDERS = {"die": "f", "eine": "f", "einer": "f", "zur": "f", "das": "n", "ins": "n", "der": "mf"}
_GENDERS |= dict.fromkeys(["den", "einen"], "m") | dict.fromkeys(["diese", "jede", "keine"], "f")
_GENDERS |= dict.fromkeys("ein dem des einem eines im am vom zum beim dieses diesem".split(), "mn")


@cache
def load(language: str) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # The path is absolute because HanTa would first unpickle a file of that name in the working folder.
    tagger = HanoverTagger(str(package_file("HanTa", _FILES[language])))
    tagger.analyze_forward = lru_cache(50_000)(tagger.analyze_forward)
    return tagger


def tag(sentence: Sentence, language: str) -> None:
    """Fill in each word's part of speech, and each noun's lemma and agreement."""
    tags = load(language).tag_sent([_last_part(word.text) for word in sentence], taglevel=0)
    for i, (word, name, following) in enumerate(zip(sentence, tags, [*tags[1:], ""], strict=True)):
        word.pos = _universal(name, language)
        if word.pos == "ADJ" and following == "POS":  # giraffe's
            word.pos, name = "NOUN", "NN1"
        elif name == "DT0" and following.startswith(("V", "AV")):  # this shows
            word.pos = "PRON"
        if word.is_noun:
            word.lemma = _lemma(word.text, name, language)
            english = {"NN2": "p", "NN0": "np"}.get(name, "mfn")
            word.agreement = _german(word, sentence[max(i - 3, 0) : i]) if language == "de" else english
        elif name in _RELATIVES:
            word.lemma = "<relative>"


def _last_part(word: str) -> str:
    """The part of a hyphenated word that decides its class and takes its ending."""
    return (word.rpartition("-")[2] or word)[-_LONGEST_WORD:]


@cache
def _universal(name: str, language: str) -> str:
    pairs = (pair.split(":") for pair in _TAGS[language].split())
    return next((pos for prefix, pos in pairs if name.startswith(prefix)), "X")


@lru_cache(50_000)
def _lemma(noun: str, name: str, language: str) -> str:
    """The dictionary form of a noun with the tag `name`."""
    part = _last_part(noun)
    base: str = load(language).analyze(part, name)[0]
    base = part[0] + base[1:] if part[0].lower() == base[0].lower() else base
    return noun[: -len(part)] + lemma(part, base, language)


def _german(noun: Word, before: list[Word]) -> str:
    if noun.text.casefold() != noun.lemma.casefold() and not noun.text.endswith("s"):
        return "p"
    if noun.lemma.endswith(_FEMININE):
        return "f"
    lead = [word.text.lower() for word in before if word.pos not in ("ADJ", "ADV")]
    genders = _GENDERS.get(lead[-1], "mfn") if lead else "mfn"
    return genders + "p" * (noun.lemma.endswith(("er", "el", "en")) and "f" in genders)
