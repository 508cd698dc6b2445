"""Spreads rows over shards by the hash of a key, so that a change rewrites only the shards that it touches.

A shard splits in two when it is too large, and joins its sibling when both fit in one. The layout thus
depends on the content alone: a store never needs compacting, and what is removed leaves no bytes behind.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.storage.index.arrays import Flags, Hashes, hash_column
from hoptrail.storage.manifest import Kind, Shard
from hoptrail.storage.parts import NewParts, Parts
from hoptrail.storage.schemas import stack

Tables = dict[Kind, pa.Table]


@dataclass(frozen=True)
class Sharding:
    kind: Kind
    key: str  # Rows that share this column's value stay together.
    most_rows: int
    # Rows of other kinds go with the main rows that refer to them: their column, and the main rows' one.
    companions: dict[Kind, tuple[str, str]]

    def select(self, tables: Tables, chosen: Flags) -> Tables:
        main = tables[self.kind] if chosen.all() else tables[self.kind].filter(chosen)
        return {self.kind: main} | {
            kind: tables[kind].filter(pc.is_in(tables[kind][own], main[theirs]))
            for kind, (own, theirs) in self.companions.items()
        }

    def load(self, parts: Parts, shards: Collection[Shard]) -> Tables:
        kinds = (self.kind, *self.companions)
        return {kind: parts.rows(kind, *(shard.parts.get(kind) for shard in shards)) for kind in kinds}


TEXT = Sharding(Kind.CHUNKS, "document", 4096, {Kind.MENTIONS: ("chunk", "id"), Kind.VECTORS: ("key", "vector_key")})
FACTS = Sharding(Kind.FACTS, "source", 100_000, {})


def covering(shards: Sequence[Shard], keys: Hashes) -> list[Shard]:
    return [shard for shard in shards if _under(shard.prefix, keys).any()]


def rewrite(
    sharding: Sharding,
    parts: NewParts,
    shards: Sequence[Shard],
    losing: Collection[Shard],
    change: Callable[[Tables], Tables],
    added_keys: Hashes,
) -> tuple[Shard, ...]:
    """Apply `change` to the rows of the shards that lose or gain any, and return all shards afterwards."""
    gaining = covering(shards, added_keys)
    touched = [shard for shard in shards if shard in losing or shard in gaining]
    untouched = [shard for shard in shards if shard not in touched]
    tables = change(sharding.load(parts, touched))
    prefixes = list(_leaves("", untouched, hash_column(tables[sharding.kind][sharding.key]), sharding.most_rows))
    absorbed = [shard for shard in untouched if shard.prefix.startswith(tuple(prefixes))]
    tables = {kind: stack(kind, (tables[kind], rows)) for kind, rows in sharding.load(parts, absorbed).items()}
    keys = hash_column(tables[sharding.kind][sharding.key])
    result = [shard for shard in untouched if shard not in absorbed]
    for prefix in prefixes:
        own = sharding.select(tables, _under(prefix, keys))
        result.append(Shard(prefix=prefix, rows=own[sharding.kind].num_rows, parts=parts.write(own)))
    return tuple(sorted(result, key=lambda shard: shard.prefix))


def _leaves(prefix: str, untouched: Sequence[Shard], keys: Hashes, most_rows: int) -> Iterator[str]:
    """The prefixes of the shards that have to be written."""
    below = [shard for shard in untouched if shard.prefix.startswith(prefix)]
    keys = keys[_under(prefix, keys)]
    if not len(keys) and len(below) < 2:
        return
    indivisible = not below and keys.min() == keys.max()
    if indivisible or len(keys) + sum(shard.rows for shard in below) <= most_rows:
        yield prefix
    else:
        for bit in "01":
            yield from _leaves(prefix + bit, below, keys, most_rows)


def _under(prefix: str, keys: Hashes) -> Flags:
    under: Flags = keys >> (64 - len(prefix)) == int(prefix, 2) if prefix else np.ones(len(keys), bool)
    return under
