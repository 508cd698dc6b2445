"""The manifest, which names everything that one generation is made of."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, StringConstraints

from hoptrail.domain.errors import StoreError
from hoptrail.domain.settings import DEFAULT_ENCODER

FORMAT = 1

PartName = Annotated[str, StringConstraints(pattern=r"^[a-z]+-[0-9a-f]+\.(lance|kuzu)$")]


class Kind(StrEnum):
    SOURCES = "sources"
    CHUNKS = "chunks"
    VECTORS = "vectors"
    MENTIONS = "mentions"


class Manifest(BaseModel):
    """A part is a LanceDB table or a Kùzu file, written once under a fresh name and never changed."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    store_id: str
    generation: int = 0
    encoder: str = ""
    parts: dict[Kind, tuple[PartName, ...]] = {}

    def parts_of(self, *kinds: Kind) -> tuple[str, ...]:
        return tuple(part for kind in kinds for part in self.parts.get(kind, ()))

    def choose_encoder(self, wanted: str) -> str:
        """The encoder to use. Vectors of two encoders cannot be compared, even if their size is the same."""
        if wanted and self.encoder and wanted != self.encoder:
            raise StoreError(
                f"This store was embedded with {self.encoder}, but the settings ask for {wanted}. Unset "
                "HOPTRAIL_EMBEDDING_MODEL, or run `hoptrail reembed` to change the vectors and keep the rest."
            )
        return wanted or self.encoder or DEFAULT_ENCODER

    @classmethod
    def parse(cls, data: bytes, store: Path) -> Self:
        try:
            found = json.loads(data)["format"]
            if found > FORMAT:
                raise StoreError(
                    f"The store at {store} has format {found}, newer than the {FORMAT} that this hoptrail "
                    "reads. Upgrade hoptrail; the store was not changed."
                )
            return cls.model_validate_json(data)
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(
                f"The file CURRENT in {store} is damaged or is not hoptrail's. If this is a store, copy "
                "the highest-numbered file of its `generations` folder over CURRENT."
            ) from error
