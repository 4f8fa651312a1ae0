"""What a pronoun agrees with, and what a noun offers it.

Agreement is a string of the letters m, f and n (the singular, by gender) and p (the plural), which says what
a word could be. A pronoun and a noun agree if they share a letter.
"""

import re
from itertools import dropwhile, takewhile

from rubricspace.grammar.lexicon import lexicon_of, listed
from rubricspace.grammar.phrases import is_time, main_verb, noun_phrases
from rubricspace.grammar.tagging import lemma
from rubricspace.grammar.tokens import NOTHING, Grammar, Token, Words

PERSON, ANIMAL = "person", "animal"
_PLURAL_VERB = ("n", "m", "ão", "no")
_EMPTY_IT = re.compile(
    r"it (?:is|was|'s|seems|seemed|became|becomes|\w+ be) (?:\w+ ){0,3}(?:that|to(?! an? | the )|whether) "
    r"|it (?:takes|took) (?:\w+ ){1,3}to |it turn(?:s|ed) out |it (?:\w+ ){0,2}(?:rain|snow)(?:s|ed|ing) "
    r"|it (?:is|was|got|grew) (?:\w+ )?(?:cold|hot|warm|dark|late|early|windy|sunny) (?:$|and |outside )"
    r"|il (?:y|faut|s'|fait) "
)


def agree(first: str, second: str) -> bool:
    return not set(first).isdisjoint(second)


def wanted(words: Words, at: int, grammar: Grammar) -> str:
    """The agreement of the word at `at`, if it is a pronoun or possessive that stands for something."""
    token = words[at]
    if token.pos not in ("PRON", "DET"):
        return ""
    ahead = [each.word for each in words[at : at + 8]]
    word, after = token.word, "".join(ahead[1:2])
    if _EMPTY_IT.match("".join(f"{each} " for each in ahead)):
        return ""
    if word in ("es", "il") and (
        after in grammar.impersonal or listed(after, grammar.code) in lexicon_of(grammar.code).weather
    ):
        return ""
    if token.pos == "DET":
        return grammar.possessives.get(word, "")
    found = grammar.pronouns.get(word) or grammar.objects.get(word) or grammar.possessives.get(word, "")
    if word == "lo" and after in grammar.language.subordinators:
        return ""
    if grammar.verb_second and found == "fp" and is_subject(words, at):  # the verb tells "she" from "they"
        verb = next((t.word for t in words[max(at - 1, 0) :] if t.is_finite), "")
        return "p" if verb.endswith(("n", "sind")) else "f"
    return found


def is_subject(words: Words, at: int) -> bool:
    """For a pronoun that could be a subject or an object."""
    follows_verb = main_verb(words) == at - 1 and words[0].pos not in ("DET", "NOUN", "PROPN", "PRON")
    is_governed = at > 0 and words[at - 1].pos == "ADP"
    ahead = takewhile(lambda token: token.pos not in ("CCONJ", "SCONJ"), words[at + 1 : at + 3])
    return not is_governed and (any(token.is_finite for token in ahead) or follows_verb)


def unsaid_subject(words: Words, grammar: Grammar) -> str:
    """The agreement of a subject that Spanish, Portuguese or Italian leaves out because it stays the same."""
    verb = main_verb(words)
    if not grammar.drops_subjects or verb is None or _opens_with_subject(words[:verb], grammar):
        return ""
    lexicon, word = lexicon_of(grammar.code), words[verb].word
    after = next((token for token in words[verb + 1 :] if token.pos != "ADV"), NOTHING)
    before = {token.word for token in words[max(verb - 2, 0) : verb]}
    infinitive, takes_noun = listed(word, grammar.code), after.pos in ("DET", "NOUN", "NUM", "PROPN")
    is_passive = bool(before & {"se", "si", "ci"}) and (takes_noun or after.pos in ("SCONJ", "VERB"))
    is_remark = (
        word in grammar.copulas
        and after.pos == "ADJ"
        and any(t.word in grammar.language.that or t.form == "infinitive" for t in words[verb : verb + 4])
    )
    is_plural = word.endswith(_PLURAL_VERB)
    if (
        is_passive
        or is_remark
        or word in grammar.impersonal
        or (infinitive in lexicon.weather and after.form != "participle")
        or subject_follows(words, grammar)
        or (word.endswith(lexicon.other_persons) and _is_other_person(word, infinitive, is_plural))
    ):
        return ""
    return "p" if is_plural else "mf"


def subject_follows(words: Words, grammar: Grammar) -> bool:
    """Whether the noun after the verb may be its subject: "llegó el invierno", "suben los precios"."""
    verb = main_verb(words)
    if verb is None or listed(words[verb].word, grammar.code) not in lexicon_of(grammar.code).presenting:
        return False
    rest = list(dropwhile(lambda token: token.pos == "ADV", words[verb + 1 :]))
    phrase = next((rest[: p.stop] for p in noun_phrases(rest, grammar) if not p.start), None)
    return bool(phrase and (offered(phrase, grammar) == "p") == words[verb].word.endswith(_PLURAL_VERB))


def _is_other_person(word: str, infinitive: str, is_plural: bool) -> bool:
    """ "Tengo" is of "I", but "tuvo", and "recogio" without its accent, are not."""
    is_past = word.endswith(("io", "uvo", "izo", "ijo", "ujo", "uso", "upo", "udo", "iso", "ino", "ajo"))
    return not is_plural and not (is_past and word[:-1] != infinitive[:-2]) and word != "é"


def _opens_with_subject(words: Words, grammar: Grammar) -> bool:
    """Whether the words before a main verb hold its subject. A clause that ends in a comma does not."""
    if words and words[0].pos == "SCONJ":
        words = words[max((i for i, token in enumerate(words) if token.is_mark(",")), default=0) :]
    governed = (
        p
        for p in noun_phrases(words, grammar)
        if (p.start and words[p.start - 1].pos == "ADP") or _is_when(words[p.start : p.stop], grammar)
    )
    inside = {i for phrase in governed for i in phrase}
    return any(
        (token.is_noun or token.pos == "PRON" or (token.form == "infinitive" and not i))
        and i not in inside
        and token.word not in grammar.clitics
        and not (i and words[i - 1].pos == "ADP")
        for i, token in enumerate(words)
    )


def _is_when(phrase: Words, grammar: Grammar) -> bool:
    """ "Un día" sets a scene, while "el día" may be a subject."""
    return is_time(phrase, grammar) and phrase[0].word.startswith(("un", "um"))


def takes_up_all(words: Words, grammar: Grammar) -> bool:
    """Whether it opens with a "this" that stands for the whole sentence before."""
    return (
        len(words) > 2
        and words[0].word in grammar.language.resumptive
        and main_verb(words) in (1, 2)
        and not words[1].is_noun
    )


def head_of(phrase: Words, grammar: Grammar) -> int:
    """The place of the noun that a phrase is about: "walls" in "the cell walls of plants"."""
    first = next(iter(noun_phrases(phrase, grammar)), range(len(phrase)))
    nouns = [i for i in first if phrase[i].is_noun] or [first[-1]]
    return nouns[0] if grammar.is_romance and phrase[nouns[0]].pos == "NOUN" else nouns[-1]


def kind_of(phrase: Words, grammar: Grammar) -> str:
    """`PERSON` or `ANIMAL`, if the words alone show it."""
    lexicon, head = lexicon_of(grammar.code), phrase[head_of(phrase, grammar)]
    nouns = _nouns(phrase, grammar)
    is_listed = any(nouns & words for words in (lexicon.men, lexicon.women, lexicon.people))
    if is_listed or (head.pos == "NOUN" and any(noun.endswith(lexicon.person_endings) for noun in nouns)):
        return PERSON
    return ANIMAL if nouns & lexicon.animals else ""


def _nouns(phrase: Words, grammar: Grammar) -> set[str]:
    """The head's singular, and with a name the words before it: "queen" and "victoria"."""
    at = head_of(phrase, grammar)
    own = max((i + 1 for i in range(at) if not phrase[i].is_noun), default=0)
    return {lemma(t, grammar).lower() for t in phrase[own if phrase[at].pos == "PROPN" else at : at + 1]}


def offered(phrase: Words, grammar: Grammar) -> str:
    """The agreement of a noun phrase."""
    lexicon, head = lexicon_of(grammar.code), phrase[head_of(phrase, grammar)]
    nouns, opener = _nouns(phrase, grammar), phrase[0].word
    shown = "".join(kind for kind, words in grammar.genders.items() if opener in words.split())
    if "p" in shown or (head.plural and not (shown and grammar.is_romance)):
        return "p"
    if sex := "m" * bool(nouns & lexicon.men) + "f" * bool(nouns & lexicon.women):
        return sex
    if head.pos == "PROPN" and phrase[0].pos != "DET":
        return "mfn"
    if grammar.code == "en":
        kind = kind_of(phrase, grammar)
        may_be_person = phrase[0].pos == "DET" and head.word.endswith(lexicon.agent_endings)
        return "mf" if kind == PERSON else "mfn" if kind == ANIMAL or may_be_person else "n"
    return _by_article(opener, head, grammar) if grammar.verb_second else shown or _by_ending(head, grammar)


def _by_ending(noun: Token, grammar: Grammar) -> str:
    lexicon = lexicon_of(grammar.code)
    if noun.word.endswith(lexicon.masculine_endings):
        return "m"
    return "f" if noun.word.endswith(lexicon.feminine_endings) else "mfn"


def _by_article(article: str, noun: Token, grammar: Grammar) -> str:
    """In German and Dutch. "Die Schüler" is a plural that looks like its singular."""
    if (ending := _by_ending(noun, grammar)) != "mfn":
        return ending
    shown = (kind for kind, words in lexicon_of(grammar.code).genders.items() if article in words.split())
    genders = next(shown, "mfn")
    is_alike = grammar.code == "de" and noun.word.endswith(("er", "el", "en")) and genders in ("f", "mfn")
    return genders + "p" * is_alike
