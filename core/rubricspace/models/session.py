"""One loaded model."""

from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rubricspace.arrays import Floats, sums_by, unit_rows
from rubricspace.models.catalogue import GRAPH, TOKENIZER, WEIGHTS

# A model takes 512 word pieces. Callers pass a few sentences, so only absurdly long words reach these.
_MOST_PIECES, _MOST_HYPOTHESIS, _MOST_CONTEXT = 290, 140, 75


class Pair(NamedTuple):
    """Does the premise, read after the context, state the hypothesis?"""

    premise: str
    hypothesis: str
    context: str = ""


class Session:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from safetensors import safe_open
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # each text has one core: that is faster, and always sums alike
        options.enable_mem_pattern = False  # it would be kept for each length of text
        self.graph = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()
        self.start, self.end = self.tokenizer.encode("").ids
        weights: Any = safe_open(folder / WEIGHTS, "numpy")  # mapped: only the rows in use are loaded
        names = weights.keys()
        self.table = weights.get_slice(next(name for name in names if "word_embeddings" in name))

    def encode(self, sentence: str) -> Floats:
        return self._run(self._pieces(sentence)[:_MOST_PIECES])[0].ravel()

    def judge(self, pair: Pair) -> Floats:
        """Three logits, then for each word of the hypothesis its highest cosine with the premise."""
        context, premise = (
            self._pieces(pair.context)[:_MOST_CONTEXT],
            self._pieces(pair.premise)[:_MOST_PIECES],
        )
        words = [self._pieces(word) for word in pair.hypothesis.split()]
        hypothesis = list(chain.from_iterable(words))[:_MOST_HYPOTHESIS]
        logits, states = self._run([*context, *premise, self.end, *hypothesis])
        said, _, sought = np.split(unit_rows(states[len(context) + 1 : -1]), [len(premise), len(premise) + 1])
        matches = (sought @ said.T).max(axis=1, initial=0)
        owners = np.repeat(np.arange(len(words)), [len(word) for word in words])[: len(hypothesis)]
        spelt = np.array(
            [any(map(str.isalnum, self.tokenizer.id_to_token(i) or "")) for i in hypothesis], bool
        )
        sums, counts = (sums_by(owners, values, len(words)) for values in (matches * spelt, spelt))
        return np.concatenate([logits[0], sums / np.maximum(counts, 1)])

    def _pieces(self, text: str) -> list[int]:
        """A typed "[SEP]" is only text."""
        return list(self.tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids)

    def _run(self, ids: list[int]) -> list[Floats]:
        rows = [self.table[i : i + 1] for i in map(int, (self.start, *ids, self.end))]
        return list(self.graph.run(None, {"pieces": np.vstack(rows).astype(np.float32)}))
