"""Masks a question and finds the nearest blueprints (C4, and C5 without its model call)."""

from collections.abc import Iterable

import pyarrow as pa

from hoptrail.domain.steps import Blueprint
from hoptrail.domain.trail import Trail
from hoptrail.domain.words import name_key
from hoptrail.ingest.blueprints.masking import mask_names
from hoptrail.reasoning.ground import Ground
from hoptrail.storage.index.arrays import top
from hoptrail.storage.manifest import Kind
from hoptrail.storage.schemas import vector_matrix


class Library:
    def __init__(self, rows: pa.Table) -> None:
        rows = rows.sort_by([("blueprint", "ascending"), ("anchor", "ascending")])
        self.ids: list[str] = rows["blueprint"].to_pylist()
        self.anchors: list[str] = rows["anchor"].to_pylist()
        self.paths: list[list[list[str]]] = rows["paths"].to_pylist()
        self.vectors = vector_matrix(rows["vector"])

    def __len__(self) -> int:
        return len(self.ids)


def library_of(ground: Ground) -> Library:
    parts = tuple(ground.snapshot.manifest.parts_of(Kind.BLUEPRINTS))
    return ground.memo.get(("library", parts), lambda: Library(ground.snapshot.table(Kind.BLUEPRINTS)))


def masked_question(trail: Trail) -> str:
    names: Iterable[str] = (*trail.mentions, *(entity.name for topic in trail.topics for entity in topic))
    return mask_names(trail.question, names)


def nearest_blueprints(ground: Ground, masked: str) -> list[Blueprint]:
    """Each with its nearest anchor."""
    library = library_of(ground)
    if not len(library) or ground.encoder is None:
        return []
    cosines = library.vectors @ ground.likeness.vectors([masked])[0]
    rows = top(cosines, 20 * ground.settings.cog_retrieved).tolist()
    # To an encoder, "her son's wife" is nearly "her wife's son", so the same wording comes first.
    rows.sort(key=lambda row: cosines[row] < 0.97 or name_key(library.anchors[row]) != name_key(masked))
    found: dict[str, Blueprint] = {}
    for row in rows:
        if library.ids[row] not in found and len(found) < ground.settings.cog_retrieved:
            found[library.ids[row]] = Blueprint(
                id=library.ids[row],
                paths=library.paths[row],
                anchor=library.anchors[row],
                similarity=round(float(cosines[row]), 3),
            )
    return list(found.values())


def is_copied(ground: Ground, nearest: list[Blueprint]) -> bool:
    return bool(nearest) and nearest[0].similarity >= ground.settings.cog_copy_threshold
