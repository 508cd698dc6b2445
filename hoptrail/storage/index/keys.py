"""Hashes of name keys and phrases, built from their words' hashes so that a text can be scanned for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hoptrail.storage.index.arrays import Hashes, Ints, hashes, ranges

MOST_WORDS = 64
# The hash of a key is the sum of each word's hash times the factor of its place.
FACTORS = np.array([pow(0x9E3779B97F4A7C15, place, 2**64) for place in range(MOST_WORDS)], np.uint64)


@dataclass(frozen=True)
class Keys:
    hash: Hashes
    first_word: Hashes
    words: Ints

    @classmethod
    def of(cls, keys: Sequence[str]) -> Self:
        sizes = np.array([key.count(" ") + 1 for key in keys], np.int32)
        words = hashes(" ".join(keys).split(" ") if keys else ())
        places, _ = ranges(np.zeros_like(sizes), sizes)
        starts = sizes.cumsum() - sizes
        return cls(np.add.reduceat(words * FACTORS[places % MOST_WORDS], starts), words[starts], sizes)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*((part.hash, part.first_word, part.words) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.hash)

    def take(self, rows: Ints) -> Self:
        return type(self)(self.hash[rows], self.first_word[rows], self.words[rows])
