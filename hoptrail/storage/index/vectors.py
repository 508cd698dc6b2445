"""The chunks' vectors as one matrix."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.storage.index.arrays import Floats, Ints
from hoptrail.storage.records import vector_matrix


@dataclass(frozen=True)
class VectorIndex:
    matrix: Floats  # A row per chunk, zero while its vector is pending.
    pending: Ints


def build_vector_index(chunks: pa.Table, vectors: pa.Table) -> VectorIndex:
    rows = pc.index_in(chunks["vector_key"], vectors["key"])
    present = rows.is_valid().to_numpy()
    found = vector_matrix(vectors["vector"].take(rows.drop_null()))
    matrix = np.zeros((chunks.num_rows, found.shape[1]), np.float32)
    matrix[present] = found
    return VectorIndex(matrix, np.flatnonzero(~present))
