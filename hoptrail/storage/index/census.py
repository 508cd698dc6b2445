"""Where every candidate name occurs. A new census scans only for what the last one did not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from hoptrail.storage.index.arrays import Groups, Hashes, Ints, find
from hoptrail.storage.index.keys import Keys
from hoptrail.storage.index.scanning import Occurrences, Scanner, Words, merge


@dataclass(frozen=True)
class Census:
    candidates: Hashes
    shards: Hashes
    by_shard: Groups
    occurrences: Occurrences  # Each shard numbers its own sentences.


def take_census(
    shards: Sequence[Words], ids: Hashes, candidates: Keys, numbers: list[Ints], last: Census | None
) -> Census:
    """`numbers` gives the place among the candidates of each shard's own keys."""
    renumbered = find(candidates.hash, last.candidates).astype(np.int32) if last else np.empty(0, np.int32)
    is_new = np.ones(len(candidates), bool)
    is_new[renumbered[renumbered >= 0]] = False

    @cache
    def scanner(only_new: bool) -> Scanner:
        return Scanner(candidates, np.flatnonzero(is_new | (not only_new)))

    found = []
    for words, id_, own in zip(shards, ids, numbers, strict=True):
        if last and id_ in last.shards:
            kept = last.occurrences.take(last.by_shard.span(last.shards.tolist().index(id_)))
            kept = replace(kept, candidate=renumbered[kept.candidate])
            found.append(_extended(kept.take(kept.candidate >= 0), scanner(only_new=True).scan(words)))
        else:
            proposed = replace(words.proposed, candidate=own[words.proposed.candidate].astype(np.int32))
            found.append(merge(proposed, scanner(only_new=False).scan(words)))
    return Census(
        candidates.hash, ids, Groups(np.cumsum([0, *(len(own.role) for own in found)])), Occurrences.joined(found)
    )


def _extended(kept: Occurrences, scanned: Occurrences) -> Occurrences:
    if not len(scanned.role):
        return kept
    both = Occurrences.joined([kept, merge(scanned.take(slice(0)), scanned)])
    return both.take(both.places().argsort(kind="stable"))
