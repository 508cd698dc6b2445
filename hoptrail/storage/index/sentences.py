"""A shard's text as numbered sentences of numbered tokens, from which its indexes are built."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import pyarrow as pa

from hoptrail.domain.documents import searchable_context
from hoptrail.domain.sentences import sentence_spans
from hoptrail.domain.words import tokens
from hoptrail.storage.index.arrays import Groups, Hashes, Ints, hashes


@dataclass(frozen=True)
class Sentences:
    """The first sentence of each chunk is its context: title, headings and table header."""

    by_chunk: Groups
    start: Ints  # In the chunk's text; -1 for the context.
    tokens: Ints
    sentence_of_token: Ints
    spellings: list[str]

    def expand(self, units_of: Callable[[str], Sequence[str]]) -> tuple[Hashes, Ints, Ints]:
        """Replace each token by its units. Returns their sorted hashes, the text as those, and the sentences."""
        units = [units_of(spelling) for spelling in self.spellings]
        distinct, numbers = np.unique(hashes(unit for own in units for unit in own), return_inverse=True)
        rows, places = Groups(np.cumsum([0, *map(len, units)])).rows(self.tokens)
        return distinct, numbers[rows], self.sentence_of_token[places]


def split_sentences(chunks: pa.Table) -> Sentences:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    starts, all_tokens, token_starts, sentence_starts = array("i"), array("i"), array("i", [0]), array("i", [0])
    for title, context, text in zip(*(chunks[name].to_pylist() for name in ("title", "context", "text")), strict=True):
        spans = ((start, text[start:end]) for start, end in sentence_spans(text))
        for start, sentence in ((-1, searchable_context(title, context)), *spans):
            starts.append(start)
            all_tokens.extend(map(numbers.__getitem__, tokens(sentence)))
            token_starts.append(len(all_tokens))
        sentence_starts.append(len(starts))
    return Sentences(
        by_chunk=Groups(np.asarray(sentence_starts)),
        start=np.asarray(starts),
        tokens=np.asarray(all_tokens),
        sentence_of_token=Groups(np.asarray(token_starts)).owners(),
        spellings=list(numbers),
    )
