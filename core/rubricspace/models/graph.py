"""Build an ONNX graph from a model's weights: BERT for sentence vectors, DeBERTa-v3 for entailment.

A graph takes one text at a time, so there is no padding and no other text can change its output. Its input
is the text's word-piece vectors, which stay in the weights file. Shapes: t tokens, d dimensions, h heads.

- Devlin et al. (2019), BERT. He et al. (2021), DeBERTa: Decoding-enhanced BERT with disentangled attention.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from scipy.linalg import hadamard

from rubricspace.arrays import Floats, Ints
from rubricspace.models.catalogue import CONFIG, WEIGHTS

_MATCHING_LAYER = 9  # later layers hold the verdict more than the words (Zhang et al. 2020, BERTScore)
_BLOCK = 128
_ROTATION = (hadamard(_BLOCK) / _BLOCK**0.5).astype(np.float32)
_RUNTIME = "com.microsoft"  # the domain of onnxruntime's own operators


def build_graph(folder: Path) -> bytes:
    config = json.loads((folder / CONFIG).read_bytes())
    graph = _Graph(config, load_file(folder / WEIGHTS))
    names = _deberta(graph) if config["model_type"] == "deberta-v2" else [_bert(graph)]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "model", graph.inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=9,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Operators are added one by one. A value is the name of an operator's output, or an array."""

    def __init__(self, config: dict[str, Any], weights: dict[str, Any]) -> None:
        self.config = config
        self.weights = {name.removeprefix("deberta."): value for name, value in weights.items()}
        self.width, self.heads = config["hidden_size"], config["num_attention_heads"]
        self.layers = [f"encoder.layer.{number}." for number in range(config["num_hidden_layers"])]
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs = [helper.make_tensor_value_info("pieces", TensorProto.FLOAT, ["t", self.width])]

    def op(self, kind: str, *values: Any, **options: Any) -> str:
        names = []
        for value in values:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **options))
        return str(self.nodes[-1].output[0])

    def affine(self, name: str) -> tuple[Floats, Floats]:
        return self.weights[f"{name}.weight"].astype("f4"), self.weights[f"{name}.bias"].astype("f4")

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self.affine(name), epsilon=self.config["layer_norm_eps"])

    def first(self, x: str, axis: int) -> str:
        return self.op("Slice", x, [0], [1], [axis])

    def dense(self, x: str, weight: Floats, bias: Floats) -> str:
        """x @ weight.T + bias in 8-bit integers.

        A few huge values would leave no precision for the rest, so both sides are first turned by a
        Hadamard matrix, which spreads them out and keeps the product (Ashkboos et al. 2024, QuaRot). Each
        token is then scaled on its own.
        """
        size = weight.shape[1]
        turned = self.op("MatMul", self.op("Reshape", x, [-1, _BLOCK]), _ROTATION)
        x = self.op("Reshape", turned, [-1, size])
        whole, step = _quantised((_ROTATION.T @ weight.T.reshape(-1, _BLOCK, len(weight))).reshape(size, -1))
        scale = self.op("ReduceMax", self.op("Abs", x), [1])
        product = self.op("DynamicQuantizeMatMul", self.op("Div", x, scale), whole, step, domain=_RUNTIME)
        return self.op("Add", self.op("Mul", product, scale), bias)

    def by_head(self, x: str, *affines: tuple[Floats, Floats]) -> list[str]:
        """(h, t, d / h) for each projection of x, all from one product."""
        weights, biases = zip(*affines, strict=True)
        both = self.dense(x, np.vstack(weights), np.concatenate(biases))
        both = self.op("Reshape", both, [-1, len(affines) * self.heads, self.width // self.heads])
        both = self.op("Transpose", both, perm=[1, 0, 2])
        return [self.op("Slice", both, [i * self.heads], [(i + 1) * self.heads]) for i in range(len(affines))]

    def projections(self, layer: str, suffix: str, terms: int) -> list[tuple[Floats, Floats]]:
        """Query, key and value. The query takes the attention's scale, for a sum of that many terms."""
        (weight, bias), *rest = (
            self.affine(f"{layer}attention.self.{name}{suffix}") for name in ("query", "key", "value")
        )
        scale = np.float32((terms * self.width / self.heads) ** -0.5)
        return [(weight * scale, bias * scale), *rest]

    def attend(self, x: str, scores: str, values: str, layer: str) -> str:
        """The rest of a layer, from its attention scores."""
        mixed = self.op("MatMul", self.op("Softmax", scores, axis=-1), values)
        mixed = self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [-1, self.width])
        mixed = self.dense(mixed, *self.affine(f"{layer}attention.output.dense"))
        x = self.norm(self.op("Add", x, mixed), f"{layer}attention.output.LayerNorm")
        inner = self.op("Gelu", self.dense(x, *self.affine(f"{layer}intermediate.dense")), domain=_RUNTIME)
        inner = self.dense(inner, *self.affine(f"{layer}output.dense"))
        return self.norm(self.op("Add", x, inner), f"{layer}output.LayerNorm")


def _quantised(weight: Floats) -> tuple[Ints, Floats]:
    """Whole numbers, and each column's step.

    Processors without VNNI add two neighbours' products in 16 bits. The step keeps that sum in range.
    """
    neighbours = weight.reshape(-1, 2, weight.shape[1])
    largest = np.maximum(neighbours.clip(0).sum(axis=1), (-neighbours).clip(0).sum(axis=1)).max(axis=0)
    step = (largest / 127).astype(np.float32)
    return np.round(weight / step).astype(np.int8), step


def _bert(graph: _Graph) -> str:
    """(1, d): the mean of the last layer."""
    places = graph.weights["embeddings.position_embeddings.weight"]
    places = places + graph.weights["embeddings.token_type_embeddings.weight"][0]
    places = graph.op("Slice", places.astype("f4"), [0], graph.op("Shape", "pieces", end=1))
    x = graph.norm(graph.op("Add", "pieces", places), "embeddings.LayerNorm")
    for layer in graph.layers:
        query, key, value = graph.by_head(x, *graph.projections(layer, "", 1))
        x = graph.attend(x, graph.op("FusedMatMul", query, key, transB=1, domain=_RUNTIME), value, layer)
    return graph.op("ReduceMean", x, [0])


def _deberta(graph: _Graph) -> list[str]:
    """(1, 3) the logits of entailment, neutral and contradiction, and (t, d) the tokens in their context."""
    rows, distances = _relative_positions(graph)
    weight, bias = graph.affine("encoder.LayerNorm")
    table = graph.weights["encoder.rel_embeddings.weight"].astype("f4")
    table = table - table.mean(axis=1, keepdims=True)
    table = table / np.sqrt(table.var(axis=1, keepdims=True) + graph.config["layer_norm_eps"]) * weight + bias

    def by_distance(x: str, affine: tuple[Floats, Floats], index: str) -> str:
        """Each token against the projection of each distance. That projection is the same for every text."""
        projected = (table @ affine[0].T + affine[1]).reshape(len(table), graph.heads, -1).transpose(1, 2, 0)
        products = graph.op("MatMul", x, graph.op("Slice", projected.copy(), *rows, [2]))
        return graph.op("GatherElements", products, index, axis=2)

    x, turned = graph.norm("pieces", "embeddings.LayerNorm"), graph.op("Transpose", distances, perm=[0, 2, 1])
    states = []
    for layer in graph.layers:
        to_query, to_key, to_value = graph.projections(layer, "_proj", 3)
        query, key, value = graph.by_head(x, to_query, to_key, to_value)
        if layer == graph.layers[-1]:  # only the first token is classified
            x, query = graph.first(x, 0), graph.first(query, 1)
            distances, turned = graph.first(distances, 1), graph.first(turned, 2)
        scores = graph.op("FusedMatMul", query, key, transB=1, domain=_RUNTIME)
        scores = graph.op("Add", scores, by_distance(query, to_key, distances))
        back = graph.op("Transpose", by_distance(key, to_query, turned), perm=[0, 2, 1])
        x = graph.attend(x, graph.op("Add", scores, back), value, layer)
        states.append(x)

    pooled = graph.op("Gelu", graph.op("Gemm", x, *graph.affine("pooler.dense"), transB=1), domain=_RUNTIME)
    order = [graph.config["label2id"][label] for label in ("entailment", "neutral", "contradiction")]
    logits = graph.op("Gemm", pooled, *(part[order] for part in graph.affine("classifier")), transB=1)
    return [logits, states[_MATCHING_LAYER - 1]]


def _relative_positions(graph: _Graph) -> tuple[tuple[str, str], str]:
    """The range of the position table that a text uses, and (h, t, t) each pair of tokens' row within it.

    Distances up to half the buckets have a row each, and longer ones share rows on a logarithmic scale.
    """
    buckets, longest = graph.config["position_buckets"], graph.config["max_position_embeddings"]
    half, signed = buckets // 2, np.subtract.outer(np.arange(longest), np.arange(longest))
    far = np.ceil(np.log(np.abs(signed).clip(half) / half) / np.log((longest - 1) / half) * (half - 1)) + half
    rows = buckets + np.where(np.abs(signed) <= half, signed, far * np.sign(signed)).astype(np.int64)
    length = graph.op("Shape", "pieces", end=1)
    used = graph.op("Slice", rows, [0, 0], graph.op("Concat", length, length, axis=0))
    low, high = (graph.op("Reshape", graph.op(kind, used), [1]) for kind in ("ReduceMin", "ReduceMax"))
    index = graph.op("Expand", graph.op("Sub", used, low), [graph.heads, 1, 1])
    return (low, graph.op("Add", high, [1])), index
