"""Plain hybrid search: LanceDB's full-text and vector search, fused by rank, on a store's own chunks."""

import os

os.environ.setdefault("LANCEDB_LOG", "error")  # Read at import.

import lancedb
import numpy as np
import pyarrow as pa
from baselines.bare_encoder import encode
from lancedb.index import FTS
from lancedb.query import MatchQuery

from hoptrail.domain.documents import encoder_input
from hoptrail.storage.store import Store


class PlainHybrid:
    def __init__(self, store, folder, tokenizer="simple"):
        with Store(store).reading() as snapshot:
            chunks, vectors = snapshot.text.chunks.to_pylist(), snapshot.vectors.of(np.arange(len(snapshot.text)))
        rows = {
            "document": [chunk["document"] for chunk in chunks],
            "text": [encoder_input(chunk["context"], chunk["text"]) for chunk in chunks],
            "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1]),
        }
        self._table = lancedb.connect(folder).create_table("chunks", pa.table(rows), mode="overwrite")
        self._table.create_index("text", config=FTS(base_tokenizer=tokenizer))

    def search(self, question, limit=8):
        query = self._table.search(query_type="hybrid").vector(encode(question)).text(MatchQuery(question, "text"))
        return query.limit(limit).to_list()

    def documents(self, question, limit=8):
        return [row["document"] for row in self.search(question, limit)]
