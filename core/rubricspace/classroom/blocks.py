"""The path model of Vairinhos and colleagues (2022, Figure 2), made to fit a real class."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from rubricspace.classroom import indicators
from rubricspace.classroom.pls import PathModel, Scheme, first_component
from rubricspace.classroom.topics import MAX_TOPICS, Topics, count_lists
from rubricspace.errors import InputError
from rubricspace.text import Language, Tokens

DIVERSITY, STRUCTURE, COMPETENCE = "diversity", "structure", "competence"
TOPIC = "topic:"  # before a topic's name, in blocks and columns
_ANSWERS_PER_TOPIC = 3

Blocks = dict[str, pd.DataFrame]


def measure(
    texts: Sequence[str], tokens: Tokens, topics: Topics, language: Language
) -> tuple[Blocks, list[str]]:
    """The indicators that can enter the model, by block, and notes on those that cannot."""
    notes: list[str] = []
    blocks = _usable_topics(count_lists(topics, tokens, language), len(texts), notes)
    if not blocks:
        notes.append("There is no topic to go by, so the order reflects only length and form.")
    blocks[DIVERSITY] = _define_u(indicators.diversity(tokens), notes)
    blocks[STRUCTURE] = indicators.structure(texts, tokens, language)
    constant = [name for block in blocks.values() for name in block.columns[block.nunique() < 2]]
    if constant:
        notes.append(f"Left out because every answer has the same count or value: {_quoted(constant)}.")
    varying = {name: block.loc[:, block.nunique() > 1] for name, block in blocks.items()}
    return {name: block for name, block in varying.items() if not block.empty}, notes


def path_model(blocks: Blocks, scheme: Scheme) -> PathModel:
    """Topics lead to diversity, structure and competence; diversity and structure lead to competence."""
    if not set(blocks) - {DIVERSITY}:
        raise InputError(
            "The answers are too much alike to map. Check that the right column holds their text."
        )
    # Counts enter as log(1 + count): the tenth use of a word tells less than the first.
    data = {name: block if name == DIVERSITY else block.apply(np.log1p) for name, block in blocks.items()}
    components = {name: first_component(block.to_numpy(float)) for name, block in data.items()}
    data[COMPETENCE] = pd.DataFrame(components, next(iter(blocks.values())).index)
    topics = [name for name in blocks if name.startswith(TOPIC)]
    arrows = [(topic, form) for form in (DIVERSITY, STRUCTURE) if form in blocks for topic in topics]
    arrows += [(name, COMPETENCE) for name in blocks]
    return PathModel(pd.concat(data, axis=1), arrows, scheme, anchors={COMPETENCE: topics or [STRUCTURE]})


def _usable_topics(counts: Blocks, answers: int, notes: list[str]) -> Blocks:
    """The topics that tell answers apart, and no more of them than the class can support."""
    unused = [name for name, lists in counts.items() if not lists.to_numpy().any()]
    if unused:
        notes.append(f"Topics left out because nobody used their words: {_quoted(unused)}.")
    users = {name: lists.any(axis=1).sum() for name, lists in counts.items() if name not in unused}
    room = min(MAX_TOPICS, answers // _ANSWERS_PER_TOPIC)
    rare = sorted(users, key=lambda name: -users[name])[room:]
    if rare:
        notes.append(f"This class has room for {room} topics. The least used are left out: {_quoted(rare)}.")
    return {TOPIC + name: counts[name] for name in users if name not in rare}


def _define_u(diversity: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """U is infinite where no word repeats: give it the class's highest value, or drop it if most are so."""
    u = diversity["Dugast's U"]
    if u.isna().mean() > 0.5:
        notes.append(
            "Most answers repeat no word, so Diversity leaves out the one measure of varied wording "
            "that needs a repeat (Dugast's U)."
        )
        return diversity.drop(columns=[u.name])
    if u.hasnans:
        notes.append(f"Answers that repeat no word ({u.isna().sum()}) count as the most varied in wording.")
    return diversity.fillna(u.max())


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)
