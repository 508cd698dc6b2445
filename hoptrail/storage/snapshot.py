"""One generation, open for reading."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from hoptrail.domain.documents import Source
from hoptrail.domain.ids import digest
from hoptrail.storage.index.cache import cache_name, cached
from hoptrail.storage.index.text import TextIndex, build_text_index
from hoptrail.storage.index.vectors import VectorIndex, build_vector_index
from hoptrail.storage.layout import Layout
from hoptrail.storage.manifest import Kind
from hoptrail.storage.mention_graph import MentionGraph
from hoptrail.storage.records import Records


@dataclass(frozen=True)
class _SourceIndex:
    rows: pa.Table


class Snapshot:
    """Opens each index on first use, so it may be used only while its generation is pinned."""

    def __init__(self, layout: Layout, records: Records) -> None:
        self.manifest = records.manifest
        self._layout = layout
        self._rows = records.rows

    @cached_property
    def sources(self) -> list[Source]:
        index = cached(self._cache("sources"), _SourceIndex, lambda: _SourceIndex(self._rows(Kind.SOURCES)))
        return [Source(**row) for row in index.rows.sort_by("path").to_pylist()]

    @cached_property
    def text(self) -> TextIndex:
        return cached(
            self._cache("text"),
            TextIndex,
            lambda: build_text_index(self._rows(Kind.CHUNKS), self._rows(Kind.MENTIONS)),
        )

    @cached_property
    def vectors(self) -> VectorIndex:
        return cached(
            self._cache("vectors"),
            VectorIndex,
            lambda: build_vector_index(self.text.chunks, self._rows(Kind.VECTORS)),
        )

    @cached_property
    def graph(self) -> MentionGraph:
        return MentionGraph(self.text)

    @cached_property
    def edition(self) -> str:
        """Changes whenever the content does."""
        return digest(*self.manifest.parts_of(Kind.CHUNKS), size=3)

    def fill_cache(self) -> None:
        """Build every index now, so that no reader has to."""
        _ = self.sources, self.text, self.vectors

    def _cache(self, index: str) -> Path:
        return self._layout.cache / cache_name(index, self.manifest)
