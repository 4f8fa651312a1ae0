"""What can be counted in an answer without knowing its subject."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rubricspace.text import Gap, Language, Tokens

_MARKS = {"capitals": r"\p{Lu}", "commas": "[,،，、]", "periods": "[.。।]", "digits": r"\p{Nd}"}


def sizes(tokens: Tokens) -> pd.DataFrame:
    """Each text's words (tokens), different words (types) and sentences."""
    sentences = np.bincount(tokens.owners[tokens.gaps == Gap.SENTENCE], minlength=len(tokens))
    types = np.diff(tokens.counts().indptr)
    return pd.DataFrame({"words": tokens.lengths, "types": types, "sentences": sentences})


def diversity(tokens: Tokens) -> pd.DataFrame:
    """Four ratios of V types to N tokens, for texts of three types or more. U is NaN if V = N.

    TTR = V / N, Herdan's C = ln V / ln N, Summer's S = ln ln V / ln ln N, and
    Dugast's U = (ln N)² / (ln N - ln V).
    """
    types, words = np.diff(tokens.counts().indptr), tokens.lengths
    log_v, log_n = np.log(types), np.log(words)
    return pd.DataFrame(
        {
            "TTR": types / words,
            "Herdan's C": log_v / log_n,
            "Summer's S": np.log(log_v) / np.log(log_n),
            "Dugast's U": log_n**2 / np.where(types < words, log_n - log_v, np.nan),
        }
    )


def structure(texts: Sequence[str], tokens: Tokens, language: Language) -> pd.DataFrame:
    """Counts of words, capital letters, commas, periods, digits and prepositions."""
    column = pd.Series([text.encode(errors="replace").decode() for text in texts], dtype="string[pyarrow]")
    marks = {name: column.str.count(pattern).to_numpy(int) for name, pattern in _MARKS.items()}
    prepositions = (tokens.counts() @ tokens.among(language.prepositions)).astype(int)
    return pd.DataFrame({"words": tokens.lengths, **marks, "prepositions": prepositions})


def frequent_words(tokens: Tokens, language: Language) -> pd.DataFrame:
    """The content words, commonest first, with their uses and the number of answers that hold them."""
    counts = tokens.counts()
    table = pd.DataFrame(
        {"word": tokens.words, "uses": counts.sum(0).astype(int), "answers": (counts > 0).sum(0)}
    )
    table = table[~tokens.among(language.stop_words)]
    return table.sort_values(["uses", "word"], ascending=[False, True], ignore_index=True)
