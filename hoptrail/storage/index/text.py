"""Everything that the walk reads about a store's text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.domain.results import Passage
from hoptrail.storage.index.arrays import Groups, Ints
from hoptrail.storage.index.names import NameIndex, build_name_index
from hoptrail.storage.index.phrases import PhraseIndex, build_phrase_index
from hoptrail.storage.index.sentences import split_sentences
from hoptrail.storage.index.terms import TermIndex, build_term_index


@dataclass(frozen=True)
class TextIndex:
    """Chunks are numbered by source and position, so the order of ingest changes nothing."""

    chunks: pa.Table
    document: Ints  # By chunk.
    chunks_by_document: Groups
    sentences_by_chunk: Groups
    terms: TermIndex
    phrases: PhraseIndex
    names: NameIndex

    def __len__(self) -> int:
        return len(self.document)

    def passages(self, chunks: Sequence[int] | Ints) -> list[Passage]:
        rows = self.chunks.select(list(Passage.model_fields)).take(np.asarray(chunks, np.int64))
        return [Passage(**row) for row in rows.to_pylist()]

    def ids(self, chunks: Sequence[int] | Ints) -> list[str]:
        column = self.chunks["id"]
        return [column[chunk].as_py() for chunk in map(int, chunks)]

    def locate(self, ids: Sequence[str]) -> Ints:
        """The chunks of these passage ids, in their order, without those that are gone."""
        chunks = self.where("id", ids)
        chunk_of = dict(zip(self.ids(chunks), chunks.tolist(), strict=True))
        return np.array([chunk_of[id_] for id_ in ids if id_ in chunk_of], np.int64)

    def where(self, column: str, values: Sequence[str]) -> Ints:
        """The chunks whose column has one of the values."""
        holds = pc.is_in(self.chunks[column], pa.array(values, pa.string()))
        return np.flatnonzero(holds.to_numpy())


def build_text_index(chunks: pa.Table, mentions: pa.Table) -> TextIndex:
    chunks = chunks.sort_by([("source", "ascending"), ("position", "ascending")]).combine_chunks()
    documents = pc.unique(chunks["document_id"])
    document = pc.index_in(chunks["document_id"], documents).to_numpy()
    corpus = split_sentences(chunks)
    terms = build_term_index(corpus)
    return TextIndex(
        chunks=chunks,
        document=document,
        chunks_by_document=Groups.of(document, len(documents)),
        sentences_by_chunk=Groups.of(corpus.chunk, corpus.chunks),
        terms=terms,
        phrases=build_phrase_index(corpus, terms.vocabulary),
        names=build_name_index(corpus, chunks, document, mentions),
    )
