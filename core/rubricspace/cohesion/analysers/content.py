"""Rough tags for a language with no tagger: small words from their lists, and content words for nouns."""

from rubricspace.grammar.sentences import Sentence, lemma
from rubricspace.text import get_language

_INFINITIVE = {"nl": ("en",)}
_ROMANCE_INFINITIVE = ("ar", "er", "ir", "re")


def tag(sentence: Sentence, code: str) -> None:
    language, previous = get_language(code), ""
    infinitive = _INFINITIVE.get(code, _ROMANCE_INFINITIVE)
    classes = {
        "DET": language.articles,
        "ADP": language.prepositions,
        "CCONJ": language.coordinators,
        "SCONJ": language.subordinators,
        "AUX": language.auxiliaries,
        "X": language.stop_words,
    }
    for word in sentence:
        spelling = word.text.lower().rstrip("'")
        if not word.text[0].isalnum():
            word.pos = "PUNCT"
        elif small := next((pos for pos, words in classes.items() if spelling in words), None):
            word.pos = small
        else:
            word.lemma = lemma(spelling, spelling, code)
            conjugated = word.lemma.endswith(infinitive) and not spelling.startswith(word.lemma)
            word.pos = "VERB" if conjugated and previous not in ("DET", "ADP") else "NOUN"
            word.pos = "X" if word.lemma in language.vague else word.pos
            word.lemma = spelling if conjugated else word.lemma
        previous = word.pos
