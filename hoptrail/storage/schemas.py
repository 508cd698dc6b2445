"""The columns of each kind of record."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hoptrail.storage.manifest import Kind

_TEXT = pa.string()
_VECTOR = pa.list_(pa.float32(), 1)  # A written part has the encoder's vector size in place of this one.
# Few values fill many rows.
REPEATED_TEXT = pa.dictionary(pa.int32(), _TEXT)

SCHEMAS = {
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
    Kind.VECTORS: pa.schema({"key": _TEXT, "vector": _VECTOR}),
    Kind.FACTS: pa.schema(
        {
            "subject": _TEXT,
            "relation": REPEATED_TEXT,
            "object": _TEXT,
            "datatype": REPEATED_TEXT,
            "source": REPEATED_TEXT,
            "unit": REPEATED_TEXT,  # What `row` counts, such as "row", "line" or "table people, row".
            "row": pa.int64(),
        }
    ),
    Kind.SOURCES: pa.schema(
        {
            "path": _TEXT,
            "root": _TEXT,
            "size": pa.int64(),
            "modified_ns": pa.int64(),
            "recipe": _TEXT,
            "problems": pa.list_(_TEXT),
            "folder_id": _TEXT,
        }
    ),
    Kind.FORGOTTEN: pa.schema({"digest": _TEXT}),
    Kind.EXTRACTED: pa.schema({"key": _TEXT, "recipe": _TEXT}),
    Kind.BLUEPRINTS: pa.schema(
        {"blueprint": _TEXT, "paths": pa.list_(pa.list_(_TEXT)), "anchor": _TEXT, "source": _TEXT, "vector": _VECTOR}
    ),
}


def table_of(kind: Kind, values: Iterable[object]) -> pa.Table:
    """Rows from objects that have the kind's columns as attributes."""
    listed = list(values)
    schema = SCHEMAS[kind]
    return pa.table({name: [getattr(value, name) for value in listed] for name in schema.names}, schema)


def stack(kind: Kind, tables: Iterable[pa.Table]) -> pa.Table:
    filled = [table for table in tables if table.num_rows]
    return pa.concat_tables(filled) if filled else SCHEMAS[kind].empty_table()


def vector_column(vectors: NDArray[np.generic]) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(pa.array(vectors.reshape(-1)), vectors.shape[1])


def vector_table(keys: list[str], vectors: NDArray[np.float32]) -> pa.Table:
    return pa.table({"key": pa.array(keys, _TEXT), "vector": vector_column(vectors)})


def vector_matrix(column: pa.ChunkedArray) -> NDArray[np.float32]:
    flat: NDArray[np.float32] = column.combine_chunks().flatten().to_numpy()
    return flat.reshape(-1, column.type.list_size)
