"""A name for each idea, as it would stand on a feedback sheet: its key phrase, or a very short clause."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, takewhile

from rubricspace.grammar.phrases import (
    main_verb,
)
from rubricspace.grammar.tagging import telling
from rubricspace.grammar.tokens import (
    Grammar,
    Words,
    capitalised,
    content,
    size,
    trimmed,
    written,
)
from rubricspace.spaces.word_features import rarity
from rubricspace.studies.design.claims import Claim
from rubricspace.studies.design.name_candidates import ASIDE, candidates
from rubricspace.text.languages import content_stems

_MOST_WORDS = 10
_WORD_COST = 0.1  # of each word after the third, and twice that after the seventh
_LESSER_WORDS = (1, 0.5, 0.4, 0.25)  # what a name's words count, from the most telling one
_FRAME = -0.2  # the merit of a word that most statements have, or of an empty noun
_RARE = 0.85  # words rarer than this are alike
_ASKED = 0.6  # the share of its merit that a word keeps if the question has it


def names_for(claims: Sequence[Claim], question: str = "", taken: Sequence[str] = ()) -> list[str]:
    """Distinct names, from the words that tell each claim from the others."""
    if not claims:
        return []
    grammar = claims[0].grammar
    uses = Counter(stem for claim in claims for stem in content_stems(claim.text, grammar.code))
    asked, used, names = content_stems(question, grammar.code), {name.casefold() for name in taken}, []
    for claim in claims:
        ranked = [claim.label] * bool(claim.label) + _ranked(claim, uses, len(claims), asked)
        numbered = (f"{ranked[0]} {number}" for number in count(2))
        names.append(
            next(name for some in (ranked, numbered) for name in some if name.casefold() not in used)
        )
        used.add(names[-1].casefold())
    return names


def _ranked(claim: Claim, uses: Counter[str], ideas: int, asked: frozenset[str]) -> list[str]:
    words, grammar = _without_brackets(claim.words), claim.grammar
    merits, empty, known = dict[str, float](), set[str](), set[str]()
    for token, tells in zip(words, telling(words, grammar), strict=True):
        stems = content_stems(token.text, grammar.code)
        shared = max(min((uses[stem] for stem in stems), default=1), 1)
        rare = min(float(rarity([token.word], grammar.code)[0]), _RARE) if token.pos != "NUM" else 0
        merit = tells * (1 + rare) / 2 / shared**0.7 * (_ASKED if stems & asked else 1)
        is_frame = token.is_content and shared >= 3 and 2 * shared > ideas
        empty.update([token.text] * (not tells))
        known.update([token.text] * (not tells or bool(stems & asked) or 2 * shared > max(ideas, 2)))
        merits[token.text] = _FRAME if is_frame or (token.is_noun and not tells) else merit
    news, verb = merits.keys() - known, main_verb(words) or 0

    def worth(name: Words, bonus: float) -> float:
        texts = {token.text for token in name}
        own = sorted((merits.get(text, 0) for text in texts), reverse=True)
        gain = sum(share * merit for share, merit in zip(_LESSER_WORDS, own, strict=False) if merit > 0)
        gain += _LESSER_WORDS[1] * sum(merit for merit in own if merit < 0)
        is_topic = main_verb(name) is None and texts <= {token.text for token in words[:verb]}
        is_slight = is_topic or len(texts & news) < 2  # it will do only if the claim says little else
        gain += ASIDE * min(len(news - texts), 3) * (1 if is_slight else (main_verb(name) is None) / 4)
        faults = _is_broken(name, grammar) + (name[0].is_noun and name[0].text in empty) + (own[0] <= 0)
        return gain + bonus - faults - _WORD_COST * (max(size(name) - 3, 0) + max(size(name) - 7, 0))

    names = candidates(words, grammar, known)
    fitting = sorted(
        (
            pair
            for pair in names
            if 0 < size(pair[0]) <= _MOST_WORDS and not _is_belief(pair[0], words, grammar)
        ),
        key=lambda pair: -worth(*pair),
    )
    return [
        capitalised(written(name)) for name in (*(name for name, _ in fitting), trimmed(words[:_MOST_WORDS]))
    ]


def _is_belief(name: Words, words: Words, grammar: Grammar) -> bool:
    """Whether it gives as true what the claim only says that someone thought."""
    believing = (
        at for at, token in enumerate(words) if token.is_verb and token.word in grammar.language.believing
    )
    at = next(believing, len(words))
    believed = takewhile(lambda token: token.word not in grammar.contrasts, words[at + 1 :])
    return main_verb(name) is not None and {token.text for token in name} <= {
        token.text for token in believed
    }


def _without_brackets(words: Words) -> Words:
    """But for those of a formula, such as "O(log n)"."""
    kept, is_aside = [], False
    for token in words:
        is_aside = token.nested and (is_aside or (token.text in "([" and token.spaced))
        kept += [token] * (not is_aside)
    return kept if content(kept) else words


def _is_broken(name: Words, grammar: Grammar) -> bool:
    """Whether it stops short, as in "tragedy should" and "digère grâce"."""
    links = {phrase.partition("_")[0] for phrase in grammar.leads if "_" in phrase}
    is_open = sum(token.text == "(" for token in name) != sum(token.text == ")" for token in name)
    ends_clause = name[0].pos == "SCONJ" or (len(name) > 1 and name[-2].is_verb and grammar.verb_second)
    return (
        is_open
        or name[-1].pos in ("ADP", "DET", "CCONJ", "SCONJ")
        or name[-1].word in links
        or (name[-1].pos == "AUX" and not ends_clause)
    )
