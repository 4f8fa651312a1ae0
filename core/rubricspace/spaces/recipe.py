"""The settings from which a space is built, and the files that hold them."""

import tomllib
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rubricspace import bundled
from rubricspace.errors import InputError
from rubricspace.text import LanguageCode

MAX_DIMENSIONS = 1000
MAX_TERMS = 500_000
Form = Literal["stem", "lemma", "word"]
TermWeighting = Literal["log-entropy", "tf-idf", "none"]


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    language: LanguageCode = "en"
    dimensions: int = Field(default=300, ge=1, le=MAX_DIMENSIONS)
    weighting: TermWeighting = "log-entropy"
    form: Form = "stem"
    scaling: Literal["even", "plain"] = "even"
    unit: Literal["sentence", "paragraph", "whole"] = "paragraph"  # what counts as one document
    min_words: int = Field(default=1, ge=1)  # in a document
    openings: bool = False  # of a Wikipedia article, only what comes before its first heading
    max_documents: int | None = Field(default=None, ge=1, le=10**12)
    min_documents: int | None = Field(default=None, ge=1)  # that a term must occur in
    max_terms: int = Field(default=100_000, ge=1, le=MAX_TERMS)
    streamed: bool = False  # from the start, and not only once the counts outgrow memory
    general: bool = False  # joined with general word vectors and spelling

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        """A checked recipe from plain values."""
        try:
            return cls.model_validate(settings)
        except ValidationError as error:
            fault = error.errors()[0]
            if fault["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields)
                raise InputError(f'A space has no setting "{fault["loc"][0]}". Use: {known}.') from None
            wanted = fault["msg"].replace("Input should", "It should")
            raise InputError(f'The setting "{fault["loc"][0]}" is wrong. {wanted}.') from None

    @classmethod
    def load(cls, recipe: str | Path) -> Self:
        """The bundled recipe of this name, or the one in this TOML file."""
        shipped = {path.stem: path for path in sorted((bundled.ROOT / "spaces").glob("*.toml"))}
        try:
            return cls.of(tomllib.loads(shipped.get(str(recipe), Path(recipe)).read_text("utf-8-sig")))
        except OSError as error:
            raise InputError(
                f"Cannot open the recipe {recipe}: {error.strerror}. "
                f"Give a TOML file, or one of: {', '.join(shipped)}."
            ) from None
        except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
            raise InputError(f"The recipe {recipe} is not valid TOML in UTF-8: {error}. Mend it.") from None

    def replace(self, **changes: Any) -> Self:
        """A checked copy. A change to None is no change."""
        return self.of({**dict(self), **{key: value for key, value in changes.items() if value is not None}})
