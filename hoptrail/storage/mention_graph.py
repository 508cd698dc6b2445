"""The names in the text as a graph. Its one relation, `mentioned_with`, is derived and is not a fact."""

from collections.abc import Collection, Sequence

import numpy as np

from hoptrail.domain.graph import MENTIONED_WITH, Edge, Entity, Found, RelationCount
from hoptrail.domain.ids import NAME
from hoptrail.storage.index.arrays import Ints
from hoptrail.storage.index.text import TextIndex


class MentionGraph:
    def __init__(self, text: TextIndex) -> None:
        self._text = text
        self._names = text.names

    def find_names(self, keys: Collection[str]) -> dict[str, list[Entity]]:
        names = self._names.vocabulary.find(keys)
        return {entity.id.removeprefix(NAME): [entity] for entity in self.entities(names[names >= 0])}

    def labels(self, ids: Collection[str]) -> dict[str, Entity]:
        found = self.find_names([id_.removeprefix(NAME) for id_ in ids if id_.startswith(NAME)])
        return {entity.id: entity for (entity,) in found.values()}

    def relations(self, entities: Sequence[str]) -> Found[RelationCount]:
        counts = []
        for entity in entities:
            others, _ = self._companions(entity)
            if len(others):
                counts.append(RelationCount(entity, MENTIONED_WITH, len(others), *self.entities(others[:1])))
        return Found(counts)

    def neighbours(self, entities: Sequence[str], relation: str, most: int) -> Found[Edge]:
        edges: list[Edge] = []
        incomplete = False
        for entity in entities if relation == MENTIONED_WITH else ():
            others, chunks = self._companions(entity)
            room = most - len(edges)
            incomplete |= len(others) > room
            ends, passages = self.entities(others[:room]), self._text.ids(chunks[:room])
            edges += (Edge(entity, relation, *pair) for pair in zip(ends, passages, strict=True))
        return Found(edges, incomplete)

    def entities(self, names: Ints) -> list[Entity]:
        spelt = zip(self._names.spelt(names), self._names.certainty[names].tolist(), strict=True)
        return [Entity(NAME + key, written, certainty) for (key, written), certainty in spelt]

    def _companions(self, entity: str) -> tuple[Ints, Ints]:
        """The names that share a chunk with an entity, most often first, and one such chunk for each."""
        names = self._names
        (name,) = names.vocabulary.find([entity.removeprefix(NAME)])
        own = names.rows_of(name) if name >= 0 else np.empty(0, np.int32)
        rows, _ = names.by_chunk.rows(np.unique(names.chunk[own]))
        rows = rows[(names.name[rows] != name) & names.marked[rows] & ~names.nested[rows]]
        others, firsts, counts = np.unique(names.name[rows], return_index=True, return_counts=True)
        # Names that stand in the same sentence come before those that only share a chunk.
        close = np.isin(others, names.name[rows[np.isin(names.sentence[rows], names.sentence[own])]])
        order = np.lexsort((-counts, ~close))
        return others[order], names.chunk[rows[firsts[order]]]
