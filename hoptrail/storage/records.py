"""The stores of record, read and written as Arrow tables of fixed schemas."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hoptrail.domain.errors import StoreError
from hoptrail.storage.files import flush
from hoptrail.storage.kuzu_mentions import read_mentions, write_mentions
from hoptrail.storage.lance_parts import read_table, write_table
from hoptrail.storage.manifest import Kind, Manifest

_TEXT = pa.string()
SCHEMAS = {
    Kind.SOURCES: pa.schema(
        {
            "path": _TEXT,
            "root": _TEXT,
            "size": pa.int64(),
            "modified_ns": pa.int64(),
            "recipe": _TEXT,
            "problems": pa.list_(_TEXT),
        }
    ),
    Kind.CHUNKS: pa.schema(
        {
            "id": _TEXT,
            "source": _TEXT,
            "document_id": _TEXT,
            "document": _TEXT,
            "title": _TEXT,
            "context": _TEXT,
            "location": _TEXT,
            "position": pa.int32(),
            "text": _TEXT,
            "vector_key": _TEXT,
        }
    ),
    Kind.MENTIONS: pa.schema({"chunk": _TEXT, "key": _TEXT, "written": _TEXT, "role": pa.int8(), "start": pa.int32()}),
    # A written part has the encoder's vector size in place of this one.
    Kind.VECTORS: pa.schema({"key": _TEXT, "vector": pa.list_(pa.float32(), 1)}),
}
_READERS = {Kind.MENTIONS: read_mentions}
_WRITERS = {Kind.MENTIONS: write_mentions}


class Records:
    """The rows of one generation. Each part is read at most once."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self._folder = folder
        self._read: dict[str, pa.Table] = {}

    def rows(self, kind: Kind) -> pa.Table:
        tables = [self._part(kind, part) for part in self.manifest.parts_of(kind)]
        return pa.concat_tables(tables) if tables else SCHEMAS[kind].empty_table()

    def replace(self, kind: Kind, rows: pa.Table) -> None:
        self._write(kind, rows, kept=())

    def append(self, kind: Kind, rows: pa.Table) -> None:
        self._write(kind, rows, kept=self.manifest.parts_of(kind))

    def _part(self, kind: Kind, part: str) -> pa.Table:
        if part not in self._read:
            try:
                self._read[part] = _READERS.get(kind, read_table)(self._folder, part)
            except (RuntimeError, ValueError) as error:
                raise StoreError(
                    f"{self._folder / part} is missing or damaged ({error}). Restore the store from a "
                    "backup, or ingest your files into a new one."
                ) from error
        return self._read[part]

    def _write(self, kind: Kind, rows: pa.Table, kept: tuple[str, ...]) -> None:
        if rows.num_rows:
            try:
                part = _WRITERS.get(kind, write_table)(self._folder, kind, rows)
            except RuntimeError as error:  # How both databases report a full disk.
                raise OSError(str(error)) from error
            flush(self._folder / part)
            self._read[part] = rows
            kept = (*kept, part)
        self.manifest = self.manifest.model_copy(update={"parts": self.manifest.parts | {kind: kept}})


def table_of(kind: Kind, values: Iterable[object]) -> pa.Table:
    """Rows from objects that have the kind's columns as attributes."""
    listed = list(values)
    schema = SCHEMAS[kind]
    return pa.table({name: [getattr(value, name) for value in listed] for name in schema.names}, schema)


def vector_table(keys: list[str], vectors: NDArray[np.float32]) -> pa.Table:
    column = pa.FixedSizeListArray.from_arrays(pa.array(vectors.reshape(-1)), vectors.shape[1])
    return pa.table({"key": pa.array(keys, _TEXT), "vector": column})


def vector_matrix(column: pa.ChunkedArray) -> NDArray[np.float32]:
    flat: NDArray[np.float32] = column.combine_chunks().flatten().to_numpy()
    return flat.reshape(-1, column.type.list_size)
