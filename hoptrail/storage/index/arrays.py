"""The two array structures that the indexes are made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Groups:
    """Rows that are sorted by group: group g owns the rows `starts[g]` to `starts[g + 1]`."""

    starts: Ints

    @classmethod
    def of(cls, group_of_row: Ints, groups: int) -> Self:
        return cls(np.concatenate(([0], np.cumsum(np.bincount(group_of_row, minlength=groups)))))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def span(self, group: int) -> slice:
        return slice(int(self.starts[group]), int(self.starts[group + 1]))

    def sizes(self, groups: Ints) -> Ints:
        return self.starts[groups + 1] - self.starts[groups]

    def rows(self, groups: Ints, most: int | None = None) -> tuple[Ints, Ints]:
        """The first rows of several groups, and for each row the place of its group in `groups`."""
        sizes = self.sizes(groups) if most is None else np.minimum(self.sizes(groups), most)
        places = np.arange(len(groups)).repeat(sizes)
        return np.arange(len(places)) + (self.starts[groups] - sizes.cumsum() + sizes)[places], places


@dataclass(frozen=True)
class Vocabulary:
    """Numbers a set of strings by their sorted hashes, so it needs no dictionary in memory."""

    hashes: NDArray[np.uint64]

    @classmethod
    def of(cls, strings: Iterable[str]) -> tuple[Self, Ints]:
        """The vocabulary, and the number of each string given."""
        hashes, numbers = np.unique(_hashes(strings), return_inverse=True)
        return cls(hashes), numbers

    def __len__(self) -> int:
        return len(self.hashes)

    def find(self, strings: Iterable[str]) -> Ints:
        """Each string's number, or -1."""
        wanted = _hashes(strings)
        if not len(self.hashes):
            return np.full(len(wanted), -1)
        numbers = np.minimum(self.hashes.searchsorted(wanted), len(self.hashes) - 1)
        return np.where(self.hashes[numbers] == wanted, numbers, -1)


def _hashes(strings: Iterable[str]) -> NDArray[np.uint64]:
    return np.frombuffer(b"".join([blake2b(text.encode(), digest_size=8).digest() for text in strings]), "<u8")


def totals(groups: Ints, values: Floats, size: int = 0) -> Floats:
    """The sum of the values of each group."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def first_of_each(sorted_values: Ints) -> Flags:
    first = np.ones(len(sorted_values), bool)
    first[1:] = sorted_values[1:] != sorted_values[:-1]
    return first


def top(scores: Floats, count: int) -> Ints:
    """The places of the highest scores, best first."""
    if len(scores) <= count:
        return (-scores).argsort(kind="stable")
    best = np.sort((-scores).argpartition(count)[:count])
    return best[(-scores[best]).argsort(kind="stable")]
