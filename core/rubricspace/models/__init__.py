"""The pretrained models that read answers: fetching them, and running them on this computer."""

from rubricspace.models.catalogue import Model, Models, models_for
from rubricspace.models.install import ModelMissing, install
from rubricspace.models.reader import NOBODY, RUBRIC, Judgements, Reader
from rubricspace.models.runtime import Readings, read_in_background, remember
from rubricspace.models.session import Pair

__all__ = [
    "NOBODY",
    "RUBRIC",
    "Judgements",
    "Model",
    "ModelMissing",
    "Models",
    "Pair",
    "Reader",
    "Readings",
    "install",
    "models_for",
    "read_in_background",
    "remember",
]
