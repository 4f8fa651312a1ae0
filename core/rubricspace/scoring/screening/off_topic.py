"""Text that is beside the point: the evidence that costs points, and single sentences for advice."""

import numpy as np

from rubricspace.arrays import Floats, unit_rows
from rubricspace.rubric import Rubric
from rubricspace.scoring.text_batch import TextBatch
from rubricspace.spaces import resolve_space
from rubricspace.text import Span, sentences
from rubricspace.text.languages import content_stems

_LEAST_WORDS = 3  # content words; a shorter sentence says too little to judge
_MOST_SHARED = 0.25  # of them may be in the assignment's material
_NEAR, _NEAR_WITHOUT_SOURCE = 0.18, 0.1  # cosines; with less material, relevant sentences lie further off
_COMMON_WORDS = 3000


def off_topic_evidence(batch: TextBatch, similarity: Floats, keys: int, knowledge: float) -> Floats:
    """For each token. A rare word tells most: against if the rubric has it or its kin, and for if not."""
    words = batch.words
    rarity = np.clip((6.5 - words.zipf) / 3, 0.2, 1)
    stranger = np.where(words.zipf < 2.5, 0.6, rarity) * np.clip((0.45 - similarity) * 6, -2, 1.8)
    stranger = np.minimum(stranger, stranger * knowledge)
    known = np.where(words.terms < keys, -4, -2) * rarity
    return np.asarray(np.where(words.terms >= 0, known, stranger) * words.content, np.float32)[batch.ids]


class OffTopicSentences:
    """Advice only: one sentence is too little evidence to deduct points."""

    def __init__(self, rubric: Rubric) -> None:
        from wordfreq import top_n_list

        passages = (rubric.question, rubric.source, *rubric.golden)
        material = [span.of(passage) for passage in passages for span in sentences(passage)]
        material += [" ".join(axis.descriptors + axis.examples) for axis in rubric.axes]
        self._language, self._space = rubric.language, resolve_space(rubric, "default")
        self._common = unit_rows(self._space.project([" ".join(top_n_list(rubric.language, _COMMON_WORDS))]))
        self._vectors = self._directions(material)
        self._known = content_stems(" ".join(material), rubric.language)
        self._near = _NEAR if rubric.source else _NEAR_WITHOUT_SOURCE

    def among(self, text: str) -> list[Span]:
        """The sentences that share few words with the material and lie near none of its sentences."""
        unfamiliar = [span for span in sentences(text) if self._is_unfamiliar(span.of(text))]
        cosines = self._directions([span.of(text) for span in unfamiliar]) @ self._vectors.T
        return [span for span, row in zip(unfamiliar, cosines, strict=True) if row.max() < self._near]

    def _is_unfamiliar(self, sentence: str) -> bool:
        stems = content_stems(sentence, self._language)
        return len(stems) >= _LEAST_WORDS and len(stems & self._known) <= _MOST_SHARED * len(stems)

    def _directions(self, texts: list[str]) -> Floats:
        """Without the direction that all texts of a language share, which is large outside English."""
        vectors = self._space.project(texts)
        return unit_rows(vectors - vectors @ self._common.T @ self._common)
