"""All that can be known of a shard of text without seeing the others."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from hoptrail.storage.index.arrays import Groups, first_of_each, hash_column, numbered
from hoptrail.storage.index.postings import Postings, build_postings
from hoptrail.storage.index.scanning import Words, build_words
from hoptrail.storage.index.sentences import split_sentences
from hoptrail.storage.shards import TEXT


@dataclass(frozen=True)
class ShardIndex:
    chunks: pa.Table
    chunks_by_document: Groups
    sentences_by_chunk: Groups
    postings: Postings
    words: Words


def build_shard_index(chunks: pa.Table, mentions: pa.Table) -> ShardIndex:
    # The shards are in order of this hash too, so the order of ingest changes no chunk's number.
    keyed = chunks.append_column("hash", pa.array(hash_column(chunks[TEXT.key])))
    chunks = keyed.sort_by([(name, "ascending") for name in ("hash", "source", "position")]).drop_columns("hash")
    _, (document,) = numbered(chunks["document_id"])
    corpus = split_sentences(chunks)
    return ShardIndex(
        chunks=chunks,
        chunks_by_document=Groups(np.append(np.flatnonzero(first_of_each(document)), len(document))),
        sentences_by_chunk=corpus.by_chunk,
        postings=build_postings(corpus),
        words=build_words(corpus, chunks, mentions),
    )
