"""Settings, read once from `HOPTRAIL_*` environment variables."""

import difflib
import os
from pathlib import Path
from typing import Self

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from hoptrail.domain.errors import InputError

PREFIX = "HOPTRAIL_"
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True)

    store: Path = Field(
        default_factory=lambda: platformdirs.user_data_path("hoptrail", appauthor=False) / "store",
        description="The folder that holds the store.",
    )
    embedding_model: str = Field(
        default="",
        description="The encoder, as a Hugging Face name or a folder. Unset: the store's own.",
    )
    model_folder: Path | None = Field(
        default=None,
        description="A folder with the encoder's files, for machines that cannot download them.",
    )

    @field_validator("store", "model_folder")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().resolve()

    @classmethod
    def from_environment(cls, **overrides: object) -> Self:
        """Read the environment. Overrides that are not None win."""
        values: dict[str, object] = {}
        for variable, value in os.environ.items():
            if not variable.startswith(PREFIX) or not value:
                continue
            name = variable.removeprefix(PREFIX).lower()
            if name in cls.model_fields:
                values[name] = value
            elif close := difflib.get_close_matches(name, cls.model_fields, n=1, cutoff=0.8):
                raise InputError(f"{variable} is not a setting. Did you mean {PREFIX}{close[0].upper()}?")
        values |= {name: value for name, value in overrides.items() if value is not None}
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            variable = "".join(f"{PREFIX}{str(name).upper()}: " for name in first["loc"][:1])
            raise InputError(variable + first["msg"].removeprefix("Value error, ")) from error
