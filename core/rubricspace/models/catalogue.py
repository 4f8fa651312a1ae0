"""The pretrained models, each pinned to a revision and its files' checksums, and where they are kept."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rubricspace.places import models_folder

WEIGHTS, TOKENIZER, CONFIG = "model.safetensors", "tokenizer.json", "config.json"
GRAPH = "graph-1.onnx"  # the number changes with the graph's outputs, so that saved readings do not mix


@dataclass(frozen=True, eq=False)
class Model:
    name: str  # on huggingface.co
    revision: str
    megabytes: int
    licence: str
    checksums: dict[str, str]  # SHA-256 by file
    # How much more alike than the English model it finds words in context, whether they match or not.
    excess_cosine: float = 0

    @property
    def folder(self) -> Path:
        return models_folder() / f"{self.name.rpartition('/')[2]}-{self.revision[:7]}"

    @property
    def is_installed(self) -> bool:
        """The graph is written last, and only from files that match their checksums."""
        return all((self.folder / name).is_file() for name in (GRAPH, *self.checksums))


class Models(NamedTuple):
    """What reads one language."""

    encoder: Model  # gives a sentence a vector, to find where an answer is near an idea
    entailment: Model  # says whether one text states another, contradicts it or does neither


def _checksums(config: str, tokenizer: str, weights: str) -> dict[str, str]:
    return {CONFIG: config, TOKENIZER: tokenizer, WEIGHTS: weights}


ENGLISH = Models(
    Model(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        91,
        "Apache-2.0",
        _checksums(
            "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        ),
    ),
    Model(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        378,
        "MIT",
        _checksums(
            "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
            "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
            "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        ),
    ),
)
MULTILINGUAL = Models(
    Model(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        480,
        "Apache-2.0",
        _checksums(
            "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        ),
    ),
    Model(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
        574,
        "MIT",
        _checksums(
            "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
            "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
            "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
        ),
        excess_cosine=0.06,
    ),
)


def models_for(language: str) -> Models:
    return ENGLISH if language == "en" else MULTILINGUAL
