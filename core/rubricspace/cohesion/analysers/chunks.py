"""A rough dependency tree from parts of speech alone, for the analysers that have no parser."""

from rubricspace.cohesion.analysers.tree import ROOT, Node, Sentence

_PAUSES = frozenset(",;:()–—-")
_OF = frozenset("of von vom de del du des d' do da dos das di della van".split())
_RELATIVES = frozenset(
    "who whom whose which der die das den dem denen dessen deren welche que qui che".split()
)
_GENITIVE = frozenset("des der eines einer dieser dieses".split())


def attach(sentences: list[Sentence]) -> None:
    for sentence in sentences:
        _attach(sentence)


def _attach(sentence: Sentence) -> None:
    """Give every word a head. A noun's is the noun that it modifies or is listed with, or else its verb."""
    previous = ROOT
    for clause in _clauses(sentence):
        verb = next((i for i in clause if sentence[i].is_verb), clause[0])
        for i in clause:
            sentence[i].head = verb
        sentence[verb].head, sentence[verb].finite = _antecedent(sentence, clause[0], previous), True
        _attach_nouns(sentence, [i for i in clause if i != verb or not sentence[i].is_verb], verb)
        previous = verb


def _clauses(sentence: Sentence) -> list[range]:
    """Stretches with a verb each, cut at the last pause or conjunction before the next verb."""
    starts, cut, has_verb = [0], 0, False
    for i, word in enumerate(sentence):
        if word.is_verb:
            starts += [cut] if cut else []
            cut, has_verb = 0, True
        elif has_verb and (word.text in _PAUSES or word.pos in ("CCONJ", "SCONJ")):
            cut = cut if cut and sentence[cut].pos == "SCONJ" else i
    return [range(a, b) for a, b in zip(starts, [*starts[1:], len(sentence)], strict=True)]


def _antecedent(sentence: Sentence, start: int, otherwise: int) -> int:
    """The noun that a relative clause describes."""
    relative = any(
        word.pos == "SCONJ" and word.token.word in _RELATIVES for word in sentence[start : start + 3]
    )
    nouns = [i for i in range(max(start - 2, 0), start) if sentence[i].is_noun]
    return nouns[-1] if relative and nouns else otherwise


def _attach_nouns(sentence: Sentence, clause: list[int], verb: int) -> None:
    last, has_subject = ROOT, False
    for i in clause:
        word = sentence[i]
        if i == verb or not (word.is_noun or word.pos == "PRON"):
            last = i if word.is_noun else last
            continue
        before = sentence[max(last + 1, clause[0]) : i]
        lead = [w for w in before if w.pos not in ("ADJ", "ADV", "NUM", "X")]
        if last != ROOT and word.is_noun and (role := _role_after_noun(lead)):
            word.head, word.role = last, role
        elif not has_subject and all(w.pos != "ADP" for w in lead):
            word.role, has_subject = "subject", True
        last = i if word.is_noun else last


def _role_after_noun(between: list[Node]) -> str:
    if any(word.is_verb or word.pos == "PRON" for word in between):
        return ""
    if not between or between[0].text.lower() in _OF | _GENITIVE | {"'s", "(", ":"}:
        return "modifier"
    return "conjunct" if between[0].pos == "CCONJ" or between[0].text in ",/" else ""
