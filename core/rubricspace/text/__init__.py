"""Words, sentences and what is known of each language."""

from rubricspace.text.languages import LANGUAGES, Language, LanguageCode, get_language, language_of
from rubricspace.text.spans import Span
from rubricspace.text.tokens import MAX_WORDS, Gap, Tokens, batches, is_too_long, sentences, tokenize
from rubricspace.text.words import fold

__all__ = [
    "LANGUAGES",
    "MAX_WORDS",
    "Gap",
    "Language",
    "LanguageCode",
    "Span",
    "Tokens",
    "batches",
    "fold",
    "get_language",
    "is_too_long",
    "language_of",
    "sentences",
    "tokenize",
]
