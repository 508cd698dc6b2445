"""The corpus as numbered sentences of numbered tokens, from which the term and name indexes are built."""

from array import array
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import pyarrow as pa

from hoptrail.domain.sentences import sentence_spans
from hoptrail.domain.words import tokens
from hoptrail.storage.index.arrays import Groups, Ints


@dataclass(frozen=True)
class Sentences:
    """The first sentence of each chunk is its context: title, headings and table header."""

    chunk: Ints
    start: Ints  # In the chunk's text; -1 for the context.
    tokens: Ints
    tokens_by_sentence: Groups
    spellings: list[str]
    chunks: int

    @cached_property
    def sentence_of_token(self) -> Ints:
        return np.arange(len(self.chunk), dtype=np.int32).repeat(np.diff(self.tokens_by_sentence.starts))


def split_sentences(chunks: pa.Table) -> Sentences:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    owners, starts, all_tokens, token_starts = array("i"), array("i"), array("i"), array("q", [0])
    for chunk, (context, text) in enumerate(zip(chunks["context"], chunks["text"], strict=True)):
        body = text.as_py()
        spans = ((start, body[start:end]) for start, end in sentence_spans(body))
        for start, sentence in ((-1, context.as_py()), *spans):
            owners.append(chunk)
            starts.append(start)
            all_tokens.extend(map(numbers.__getitem__, tokens(sentence)))
            token_starts.append(len(all_tokens))
    return Sentences(
        chunk=np.asarray(owners),
        start=np.asarray(starts),
        tokens=np.asarray(all_tokens),
        tokens_by_sentence=Groups(np.asarray(token_starts)),
        spellings=list(numbers),
        chunks=chunks.num_rows,
    )
