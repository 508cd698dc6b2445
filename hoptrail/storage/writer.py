"""Changes a store: one writer at a time, and each change whole or not at all."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.domain.documents import Chunk, Mention, Source
from hoptrail.domain.errors import StoreError
from hoptrail.models.encoder import Vectors
from hoptrail.storage.generations import publish, sweep
from hoptrail.storage.layout import Layout
from hoptrail.storage.manifest import Kind
from hoptrail.storage.records import Records, table_of, vector_table
from hoptrail.storage.snapshot import Snapshot
from hoptrail.storage.trails import TrailFiles

_MOST_VECTOR_PARTS = 16


@contextmanager
def writing(layout: Layout) -> Iterator["Writer"]:
    """Wait for other writers, and publish the block's changes as one generation."""
    try:
        with layout.lock("write"):
            before = layout.manifest()
            writer = Writer(layout, Records(layout.parts, before))
            try:
                yield writer
                if writer.records.manifest != before:
                    after = writer.records.manifest.model_copy(update={"generation": before.generation + 1})
                    Snapshot(layout, writer.records).fill_cache()
                    publish(layout, after)
                    TrailFiles(layout, after.store_id).purge(writer.removed)
            finally:
                sweep(layout)
    except OSError as error:
        raise StoreError(
            f"The store at {layout.root} could not be written ({error}). What it held before is intact. "
            "Check its free space and permissions, and run this again."
        ) from error


class Writer:
    def __init__(self, layout: Layout, records: Records) -> None:
        self.before = Snapshot(layout, Records(layout.parts, records.manifest))
        self.records = records
        self.removed: set[str] = set()  # Ids that saved trails may no longer hold.

    def replace_sources(
        self,
        removed: Collection[str],
        sources: Sequence[Source],
        chunks: Sequence[Chunk],
        mentions: Sequence[Mention],
    ) -> None:
        """Drop all that came from the removed and the given sources, and add what the given ones hold."""
        paths = pa.array([*removed, *(source.path for source in sources)], pa.string())
        self._swap(Kind.SOURCES, "path", paths, table_of(Kind.SOURCES, sources))
        dropped = self._swap(Kind.CHUNKS, "source", paths, table_of(Kind.CHUNKS, chunks))["id"]
        self._swap(Kind.MENTIONS, "chunk", dropped, table_of(Kind.MENTIONS, mentions))
        self.removed |= set(dropped.to_pylist()) - {chunk.id for chunk in chunks}
        if len(dropped):
            vectors = self.records.rows(Kind.VECTORS)
            if (used := self._in_use(vectors)).num_rows < vectors.num_rows:
                self.records.replace(Kind.VECTORS, used)

    def add_vectors(self, encoder: str, keys: list[str], vectors: Vectors) -> None:
        self._set_encoder(self.records.manifest.choose_encoder(encoder))
        self.records.append(Kind.VECTORS, self._in_use(vector_table(keys, vectors)))
        if len(self.records.manifest.parts_of(Kind.VECTORS)) > _MOST_VECTOR_PARTS:
            self.records.replace(Kind.VECTORS, self.records.rows(Kind.VECTORS))

    def change_encoder(self, encoder: str) -> None:
        """Drop every vector, which makes them all pending."""
        self._set_encoder(encoder)
        self.records.replace(Kind.VECTORS, table_of(Kind.VECTORS, []))

    def _set_encoder(self, encoder: str) -> None:
        self.records.manifest = self.records.manifest.model_copy(update={"encoder": encoder})

    def _in_use(self, vectors: pa.Table) -> pa.Table:
        return vectors.filter(pc.is_in(vectors["key"], self.records.rows(Kind.CHUNKS)["vector_key"]))

    def _swap(self, kind: Kind, column: str, values: pa.Array, added: pa.Table) -> pa.Table:
        """Replace the rows whose column has one of the values, and return those."""
        rows = self.records.rows(kind)
        goes = pc.is_in(rows[column], values)
        dropped = rows.filter(goes)
        if dropped.num_rows or added.num_rows:
            self.records.replace(kind, pa.concat_tables([rows.filter(pc.invert(goes)), added]))
        return dropped
