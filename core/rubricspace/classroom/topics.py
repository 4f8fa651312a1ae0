"""Topics: named sets of word lists, taken from a rubric, typed in, or suggested by LDA."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from rubricspace.arrays import Bools
from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.text import Language, Span, Tokens, get_language, tokenize

Topics = Mapping[str, Sequence[str]]  # a name, and its word lists, each one text: "giraffe, neck"
MAX_TOPICS = 12
_LISTS = 3  # in a topic, unless its author divides it
_MAX_LISTS = 10
_MAX_TYPED = 20_000  # characters
_LDA_WORDS = 15  # in a suggested topic
_LDA_ANSWERS = 120  # that LDA reads


def rubric_topics(rubric: Rubric) -> Topics:
    """A topic for each axis, or for each idea of the golden summaries if there are no axes."""
    axes = rubric.axes
    if not axes and rubric.golden:
        from rubricspace.scoring.ideas.golden_axes import ideas_of

        axes = tuple(ideas_of(rubric.golden, rubric.language))
    language = get_language(rubric.language)
    return {a.name: _deal(a.descriptors or _words(" ".join(a.examples), language)) for a in axes}


def parse_topics(typed: str) -> Topics:
    """Topics from lines like `Lamarck: giraffe, neck; acquired, inherited`. `;` divides the lists."""
    if len(typed) > _MAX_TYPED:
        raise InputError(f"The topics are longer than {_MAX_TYPED:,} characters. Keep the telling words.")
    topics: dict[str, list[str]] = {}
    for line in filter(str.strip, typed.splitlines()):
        name, _, words = (part.strip() for part in line.rpartition(":"))
        lists = _pieces(words, ";") if ";" in words else _deal(_pieces(words, "," if "," in words else r"\s"))
        if not _pieces(words, "[,;]"):
            raise InputError(f'The line "{line}" has no words. Write a topic as "Name: word, word".')
        name = name or _pieces(words, "[,;]")[0]
        if name in topics:
            raise InputError(f'Two topics are named "{name}". Rename one, or join their lines.')
        topics[name] = lists
    return topics


def write_topics(topics: Topics) -> str:
    """The lines that `parse_topics` reads."""
    return "\n".join(f"{name}: {'; '.join(lists)}" for name, lists in topics.items())


def suggest_topics(tokens: Tokens, language: Language, count: int = 3) -> Topics:
    """Topics that latent Dirichlet allocation finds among the words that several answers share."""
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    words, counts = _shared_words(tokens, language)
    if not words:
        return {}
    model = LdaModel(
        Sparse2Corpus(counts, documents_columns=False),
        num_topics=count,
        id2word=dict(enumerate(words)),
        passes=10,
        iterations=20,
        eval_every=None,
        random_state=0,
    )
    shares = model.get_topics()
    owners = shares.argmax(0)  # a word serves one topic only, so that the topics differ
    ranked = [[words[w] for w in np.argsort(-row) if owners[w] == t] for t, row in enumerate(shares)]
    return {", ".join(own[:2]).capitalize(): _deal(own[:_LDA_WORDS]) for own in ranked if own}


def count_lists(topics: Topics, tokens: Tokens, language: Language) -> dict[str, pd.DataFrame]:
    """For each topic, how often each text uses a word of each of its lists."""
    for name, lists in topics.items():
        if isinstance(lists, str) or len(lists) > _MAX_LISTS:
            raise InputError(f'Give the topic "{name}" as up to {_MAX_LISTS} word lists, each of any length.')
    counts, matches = tokens.counts(), _matcher(tokens, language)
    return {
        name: pd.DataFrame({words: (counts @ matches(words)).astype(int) for words in lists})
        for name, lists in topics.items()
    }


def topic_words(topics: Topics, text: str, language: Language) -> list[Span]:
    """The words of one text that count, each labelled with its topic."""
    tokens = tokenize([text])
    matches = _matcher(tokens, language)
    return [
        tokens.span(at, at + 1, name)
        for name, lists in topics.items()
        for at in np.flatnonzero(matches(",".join(lists))[tokens.ids]).tolist()
    ]


def _matcher(tokens: Tokens, language: Language) -> Callable[[str], Bools]:
    """A function that says which of the distinct words are in a word list, in any inflection."""
    stems, small = language.stems(tokens.words), tokens.among(language.stop_words)

    def matches(word_list: str) -> Bools:
        words = _words(word_list, language)
        wanted = set(language.stems(words))
        inflected: Bools = np.array([stem in wanted for stem in stems], bool) & ~small
        return inflected | tokens.among(words)

    return matches


def _words(word_list: str, language: Language) -> list[str]:
    """The words to count. A small word counts only where it is a whole entry, such as "because"."""
    entries = tokenize(word_list.split(","))
    found = (entries.of(i) for i in range(len(entries)))
    kept = (w for entry in found for w in entry if len(entry) == 1 or w not in language.stop_words)
    return list(dict.fromkeys(kept))


def _pieces(text: str, separator: str) -> list[str]:
    return [piece.strip() for piece in re.split(separator, text) if piece.strip()]


def _deal(entries: Sequence[str]) -> list[str]:
    """Deal entries out like cards, so that each list gets some of the most telling."""
    return [", ".join(entries[i::_LISTS]) for i in range(min(_LISTS, len(entries)))]


def _shared_words(tokens: Tokens, language: Language) -> tuple[list[str], object]:
    """The commonest form of each shared content stem, and its counts in a spread of the answers.

    Words and answers are sorted, so that the order of the upload does not change the topics.
    """
    table = pd.DataFrame({"word": tokens.words, "stem": language.stems(tokens.words)})
    table["uses"] = np.bincount(tokens.ids, minlength=len(table))
    table = table[~tokens.among(language.stop_words) & table["word"].str.len().between(3, 30)]
    forms = table.sort_values(["uses", "word"], ascending=[False, True]).drop_duplicates("stem")
    columns = np.full(len(tokens.words), -1)
    columns[table.index] = pd.Index(forms["stem"]).get_indexer(pd.Index(table["stem"]))
    answers = sorted(range(len(tokens)), key=lambda i: (tokens.lengths[i], tokens.of(i)[:50]))
    counts = tokens.counts(columns, len(forms))[answers[:: -(-len(answers) // _LDA_ANSWERS)]]
    shared = np.flatnonzero((counts > 0).sum(0) >= max(2, counts.shape[0] / 20))
    return forms["word"].iloc[shared].tolist(), counts[:, shared]
