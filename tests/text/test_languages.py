import numpy as np
import pytest
import wordfreq

from rubricspace import cohesion
from rubricspace.reports import advice
from rubricspace.text import LANGUAGES, get_language, language_of
from rubricspace.text.languages import frequencies
from rubricspace.text.spelling import Speller

PORTUGUESE = "Os animais que se adaptam ao meio têm mais filhos, e por isso a espécie muda com o tempo."


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_listed_language_has_a_stemmer_frequencies_and_phrases(code):
    language = get_language(code)
    assert language.stems([language.conjunction]) and language.zipf([language.conjunction])[0] > 6
    assert cohesion.phrases(code).keys() == cohesion.phrases("en").keys()
    assert advice.phrases(code).keys() == advice.phrases("en").keys()


@pytest.mark.parametrize(("code", "size"), [*((code, "small") for code in LANGUAGES), ("en", "large")])
def test_frequencies_are_those_that_wordfreq_gives(code, size):
    """Its files are read without it, so a change of their format must show here."""
    found, expected = frequencies(code, size), wordfreq.get_frequency_dict(code, size)
    assert list(found) == list(expected)
    assert np.allclose(list(found.values()), np.log10(list(expected.values())) + 9)


@pytest.mark.parametrize(
    ("text", "expected", "found"),
    [
        (PORTUGUESE, None, "pt"),
        (PORTUGUESE, "es", "pt"),
        ("Der Hund bellt.", None, "de"),
        ("Der Hund bellt.", "fr", "fr"),
        ("sea lion, coral reef, tide pool, kelp forest, whale shark", None, "en"),
        ("sea lion, coral reef, tide pool, kelp forest, whale shark", "de", "de"),
        ("", "es", "es"),
    ],
)
def test_only_clear_evidence_overrules_the_expected_language(text, expected, found):
    assert language_of([None, text], expected) == found


def test_a_speller_mends_misspellings_and_leaves_real_words():
    english = get_language("en")
    speller, typed = Speller(["geologists", "alkene", "café"], english), ["geolgists", "alkane", "cafe"]
    assert list(map(speller.mend, typed, english.zipf(typed))) == ["geologists", "alkane", "café"]
