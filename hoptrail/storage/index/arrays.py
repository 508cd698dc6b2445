"""The array helpers that the indexes are made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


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
        return ranges(self.starts[groups], sizes)

    def owners(self) -> Ints:
        """The group of each row."""
        return np.arange(len(self), dtype=np.int32).repeat(np.diff(self.starts))


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The numbers of several ranges in a row, and for each number the place of its range."""
    places = np.arange(len(starts)).repeat(sizes)
    return np.arange(len(places)) + (starts - sizes.cumsum() + sizes)[places], places


def hashes(strings: Iterable[str]) -> Hashes:
    """Indexes number strings by their sorted hashes, so they need no dictionary in memory."""
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, strings)), np.uint64)


def hash_column(column: pa.ChunkedArray) -> Hashes:
    strings, (numbers,) = numbered(column)
    return hashes(strings.to_pylist())[numbers]


def find(held: Hashes, wanted: Hashes) -> Ints:
    """The place of each wanted hash among sorted ones, or -1."""
    if not len(held):
        return np.full(len(wanted), -1)
    places = np.minimum(held.searchsorted(wanted), len(held) - 1)
    return np.where(held[places] == wanted, places, -1)


def numbered(*columns: pa.ChunkedArray) -> tuple[pa.Array, list[Ints]]:
    """The distinct strings of some columns, and each column as numbers of those."""
    whole = [column.combine_chunks() for column in columns]
    coded = [pa.types.is_dictionary(column.type) for column in whole]
    values = [column.dictionary if is_coded else column for column, is_coded in zip(whole, coded, strict=True)]
    joint = pc.dictionary_encode(pa.concat_arrays(values))
    shares = np.split(joint.indices.to_numpy(), np.cumsum([len(part) for part in values])[:-1])
    numbers = [
        share[column.indices.to_numpy()] if is_coded else share
        for column, is_coded, share in zip(whole, coded, shares, strict=True)
    ]
    return joint.dictionary, numbers


def among(column: pa.ChunkedArray, values: Sequence[str]) -> Flags:
    """By row: whether a column of strings has one of the values."""
    strings, (numbers,) = numbered(column)
    flags: Flags = pc.is_in(strings, pa.array(values, pa.string())).to_numpy(False)[numbers]
    return flags


def sorted_rows(groups: Ints) -> Ints:
    """Like a stable argsort of numbers below 2**31, and several times faster."""
    return np.sort(groups.astype(np.int64) << 32 | np.arange(len(groups))).astype(np.int32)


def totals(groups: Ints, values: Floats, size: int = 0) -> Floats:
    """The sum of the values of each group."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def distinct(numbers: list[int]) -> Ints:
    return np.unique(np.array(numbers, np.int64))


def first_of_each(sorted_values: Ints | Hashes) -> Flags:
    first = np.ones(len(sorted_values), bool)
    first[1:] = sorted_values[1:] != sorted_values[:-1]
    return first


def top(scores: Floats | Ints, count: int) -> Ints:
    """The places of the highest scores, best first."""
    if len(scores) <= count or not count:
        return (-scores).argsort(kind="stable")[:count]
    best = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return best[(-scores[best]).argsort(kind="stable")[:count]]
