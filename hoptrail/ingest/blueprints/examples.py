"""Reads example questions with their paths or SPARQL, and keeps them as blueprints with anchors (C2, C3)."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from pydantic import BaseModel, Field, ValidationError

from hoptrail.domain import ids
from hoptrail.domain.graph import Graph
from hoptrail.domain.limits import LIST_ITEMS, PATH_RELATIONS, QUESTION_CHARACTERS, TITLE_CHARACTERS
from hoptrail.domain.progress import Progress
from hoptrail.domain.words import one_line, shorten
from hoptrail.ingest.blueprints.masking import mask_names
from hoptrail.ingest.readers.json_lines import json_rows
from hoptrail.models.likeness import Likeness
from hoptrail.storage.manifest import Kind
from hoptrail.storage.schemas import SCHEMAS, vector_column

_LONGEST_QUERY = 50_000
_MOST_PATHS = 8
_BATCH = 128


class Anchor(NamedTuple):
    text: str
    paths: tuple[tuple[str, ...], ...]

    @property
    def blueprint(self) -> str:
        return ids.content_id(ids.BLUEPRINT, repr(self.paths))


class _Path(BaseModel):
    start: str = Field(default="", alias="from", coerce_numbers_to_str=True)
    relations: list[str] = Field(min_length=1, max_length=PATH_RELATIONS)


class _Example(BaseModel):
    question: str = Field(min_length=1, max_length=QUESTION_CHARACTERS)
    paths: list[_Path] = Field(default=[], max_length=_MOST_PATHS)
    entities: list[str] = Field(default=[], max_length=LIST_ITEMS)
    sparql: str = Field(default="", max_length=_LONGEST_QUERY)


def read_examples(path: Path, graph: Graph, problems: list[str], progress: Progress) -> Iterator[Anchor]:
    rows = list(json_rows(path, problems))
    for done, (line, row) in enumerate(rows, 1):
        progress("Reading examples", done, len(rows))
        try:
            yield _anchor(_Example.model_validate(row), graph)
        except ValidationError as error:
            problems.append(f"line {line}, {'.'.join(map(str, error.errors()[0]['loc']))}: {error.errors()[0]['msg']}")
        except ValueError as error:
            problems.append(f"line {line}: {error}")


def anchor_table(anchors: Sequence[Anchor], source: str, likeness: Likeness, progress: Progress) -> pa.Table:
    distinct = list(dict.fromkeys(anchors))
    if not distinct:
        return SCHEMAS[Kind.BLUEPRINTS].empty_table()
    columns = {
        "blueprint": [anchor.blueprint for anchor in distinct],
        "paths": [anchor.paths for anchor in distinct],
        "anchor": [anchor.text for anchor in distinct],
        "source": [source] * len(distinct),
    }
    return with_vectors(pa.table(columns), likeness, progress)


def with_vectors(rows: pa.Table, likeness: Likeness, progress: Progress) -> pa.Table:
    texts, vectors = rows["anchor"].to_pylist(), []
    for start in range(0, len(texts), _BATCH):
        vectors.append(vector_column(likeness.vectors(texts[start : start + _BATCH])))
        progress("Embedding anchors", min(start + _BATCH, len(texts)), len(texts))
    return rows.select(["blueprint", "paths", "anchor", "source"]).append_column("vector", pa.chunked_array(vectors))


def _anchor(example: _Example, graph: Graph) -> Anchor:
    paths = [path.relations for path in example.paths]
    if not paths and example.sparql:
        from hoptrail.ingest.blueprints.sparql import paths_of  # rdflib takes long to import.

        paths = paths_of(example.sparql)[:_MOST_PATHS]
    if not paths or not all(relation.strip() for path in paths for relation in path):
        raise ValueError('it has no relation; a row is {"question", "paths"} or {"question", "entities", "sparql"}')
    names = [*example.entities, *(path.start for path in example.paths if path.start)]
    names += (entity.name for entity in graph.labels(names).values())
    cleaned = tuple(tuple(shorten(relation, TITLE_CHARACTERS) for relation in path[:PATH_RELATIONS]) for path in paths)
    return Anchor(mask_names(one_line(example.question), names), cleaned)
