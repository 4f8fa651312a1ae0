"""A sentence as a dependency tree."""

from dataclasses import dataclass

from rubricspace.grammar.tokens import Tagged, Token

ROOT = -1


@dataclass(slots=True)
class Node(Tagged):
    """A word in its tree. Concepts go by `token`, while `pos` is the class that the tree was built on."""

    start: int
    end: int
    token: Token
    pos: str  # a Universal Dependencies part of speech
    head: int = ROOT  # the index in its sentence of the word that it depends on
    role: str = ""  # towards its head: "subject", "conjunct", "modifier" or nothing special
    finite: bool = False  # a verb with a tense, which makes a clause

    @property
    def text(self) -> str:
        return self.token.spelling


Sentence = list[Node]
