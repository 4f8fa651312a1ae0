"""The space that an assignment is scored in. Answers and descriptors never enter one.

The examples' background texts, spaces/darwin.txt and spaces/strangler_trees.txt, are model-written.
"""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from rubricspace.errors import InputError
from rubricspace.rubric import Rubric
from rubricspace.spaces.catalogue import BUILT_IN, JOINED, find_space
from rubricspace.spaces.explore import rubric_vocabulary
from rubricspace.spaces.lsa import build
from rubricspace.spaces.recipe import Recipe
from rubricspace.spaces.space import Space
from rubricspace.text import LANGUAGES

_LEAST_KNOWN = 1 / 3  # of the rubric's words, by a space that scores alone


def _material(rubric: Rubric) -> tuple[str, ...]:
    return (rubric.source, rubric.question, rubric.background, *rubric.golden)


@lru_cache(maxsize=16)
def _lsa(material: tuple[str, ...], language: str) -> Space | None:
    recipe = Recipe.load("default").replace(language=language, general=False)
    try:
        return replace(build(recipe, material, "lsa"), notes=())
    except InputError:
        return None


def lsa_space(rubric: Rubric) -> Space:
    """Pure LSA of the sentences of the source, question, background text and golden summaries."""
    space = _lsa(_material(rubric), rubric.language)
    if space is None:
        raise InputError("A pure LSA space needs material. Add a source, or choose the default space.")
    return space


def default_space(rubric: Rubric) -> Space:
    """The assignment's LSA, if it has any material, joined with general word vectors and spelling."""
    own = _lsa(_material(rubric), rubric.language)
    return Space("default", rubric.language, own.tables if own else (), general=True)


def resolve_space(
    rubric: Rubric, choice: Space | str | Path | None = None, folder: Path | None = None
) -> Space:
    """The space that `choice`, or else the rubric, names. Saved spaces are looked for in `folder`."""
    choice = choice or rubric.space
    if choice == "default":
        return default_space(rubric)
    if choice == "lsa":
        return lsa_space(rubric)
    if isinstance(choice, str) and choice.startswith(JOINED):
        return default_space(rubric).join(_suited(rubric, find_space(choice.removeprefix(JOINED), folder)))
    return _knowing(
        rubric, _suited(rubric, choice if isinstance(choice, Space) else find_space(choice, folder))
    )


def _knowing(rubric: Rubric, space: Space) -> Space:
    """Words also match by their stems, so a space that knows nothing would still seem to score well."""
    if space.general or space.name in BUILT_IN:
        return space
    if (known := rubric_vocabulary(rubric, space).share_of_words) < _LEAST_KNOWN:
        raise InputError(
            f'The space "{space.name}" knows only {int(100 * known)}% of the rubric\'s words, so the scores '
            f'would not come from it. Join it to the default ("{JOINED}{space.name}"), '
            "or choose another space."
        )
    return space


def _suited(rubric: Rubric, space: Space) -> Space:
    if space.language != rubric.language:
        raise InputError(
            f'The space "{space.name}" is in {LANGUAGES[space.language]} and the rubric is in '
            f"{LANGUAGES[rubric.language]}. Choose another space, or change the rubric's language."
        )
    return space
