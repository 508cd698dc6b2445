"""The nodes of the facts: what each is called, which ones were merged, and how to find one by name."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.domain import rdf
from hoptrail.domain.graph import Entity, Sort
from hoptrail.domain.ids import NAME
from hoptrail.domain.limits import TITLE_CHARACTERS
from hoptrail.domain.words import STOP_WORDS, name_key
from hoptrail.storage.index.arrays import Flags, Groups, Hashes, Ints, find, first_of_each, hashes
from hoptrail.storage.index.keys import Keys
from hoptrail.storage.index.names import ImportedNames
from hoptrail.storage.index.spelling import SpellingIndex, build_spelling_index

SORTS = list(Sort)
_ENTITY, _UNNAMED = SORTS.index(Sort.ENTITY), SORTS.index(Sort.UNNAMED)


@dataclass(frozen=True)
class Naming:
    """The facts that give a node a name, by the node that has it and the literal that it is."""

    node: Ints
    literal: Ints
    rank: Ints  # The lowest is shown; aliases are below zero.


@dataclass(frozen=True)
class Nodes:
    """Numbered in order of their ids."""

    table: pa.Table  # id and name.
    sort: Ints
    merged_into: Ints
    id_hashes: Hashes
    by_id_hash: Ints
    # One row per distinct name key, in order of its hash.
    keys: Keys
    spellings: pa.Table
    by_key: Groups
    bearers: Ints
    spelling: SpellingIndex

    def with_ids(self, ids: list[str]) -> Ints:
        """Each id's node, or -1."""
        places = find(self.id_hashes, hashes(ids))
        return np.where(places >= 0, self.merged_into[self.by_id_hash[places]], -1) if len(self.sort) else places

    def entities(self, nodes: Ints) -> list[Entity]:
        ids, names = (column.to_pylist() for column in self.table.take(nodes).columns)
        return list(map(Entity, ids, names, map(SORTS.__getitem__, self.sort[nodes].tolist())))

    def names_of(self, node: int) -> list[str]:
        rows = self.by_key.starts.searchsorted(np.flatnonzero(self.bearers == node), "right") - 1
        return sorted(self.spellings["written"].take(rows).to_pylist())

    def for_text(self, any_text: bool) -> ImportedNames:
        """Literals and single common words are left out, since they would match text by chance."""
        if not any_text:
            nothing = self.bearers[:0]
            return ImportedNames(self.keys.take(nothing), nothing, nothing)
        bearer = self.bearers[self.by_key.starts[:-1]]
        common = pc.is_in(self.spellings["key"], pa.array(sorted(STOP_WORDS))).to_numpy()
        short = pc.utf8_length(self.spellings["key"]).to_numpy() < 2
        rows = np.flatnonzero((self.sort[bearer] == _ENTITY) & ~common & ~short)
        spellings, bearer, own = self.spellings.take(rows), bearer[rows], np.arange(len(rows))
        # Aliases become one name, unless one of them is shared with another entity.
        sole = np.diff(self.by_key.starts)[rows] == 1
        is_shown = pc.equal(spellings["written"], self.table["name"].take(bearer)).to_numpy()
        main = np.full(len(self.sort), -1)
        main[bearer[sole]] = own[sole]
        main[bearer[sole & is_shown]] = own[sole & is_shown]
        return ImportedNames(self.keys.take(rows), rows, np.where(sole, main[bearer], own))


def build_nodes(ids: pa.Array, sort: Ints, in_use: Flags, naming: Naming, merged_into: Ints) -> Nodes:
    """`in_use` is false for a literal that is only a name."""
    texts: list[str] = ids.to_pylist()
    names, sort = texts.copy(), sort.copy()
    is_entity = sort == _ENTITY
    for node in np.flatnonzero(pc.match_substring(ids, ":").to_numpy(False) & is_entity).tolist():
        names[node] = rdf.local_name(texts[node].removeprefix(NAME))
    sort[pc.starts_with(ids, rdf.BLANK).to_numpy(False) & is_entity] = _UNNAMED
    own = np.flatnonzero(in_use & (sort != _UNNAMED))
    # Labels come first, so that a key is spelt as its label and not as its id.
    written = [*(texts[literal] for literal in naming.literal.tolist()), *(names[node] for node in own.tolist())]
    bearer = merged_into[np.concatenate((naming.node, own))]

    labels = np.lexsort((naming.literal, naming.rank))[::-1]
    labels = labels[naming.rank[labels] >= 0]
    for node, literal in zip(naming.node[labels].tolist(), naming.literal[labels].tolist(), strict=True):
        names[node], sort[node] = texts[literal], _ENTITY

    spelt = [name_key(text) if len(text) <= TITLE_CHARACTERS else "" for text in written]
    keys = Keys.of(spelt)
    order = np.lexsort((bearer, keys.hash))
    order = order[keys.hash[order] != Keys.of([""]).hash]
    order = order[first_of_each(keys.hash[order]) | first_of_each(bearer[order])]
    firsts = np.flatnonzero(first_of_each(keys.hash[order]))
    spellings = pa.table({"key": spelt, "written": written}, pa.schema({"key": ids.type, "written": ids.type}))
    spellings = spellings.take(order[firsts])
    id_hashes = hashes(texts)
    by_id_hash = np.flatnonzero(in_use)[id_hashes[in_use].argsort()]
    return Nodes(
        table=pa.table({"id": ids, "name": pa.array(names, ids.type)}),
        sort=sort,
        merged_into=merged_into,
        id_hashes=id_hashes[by_id_hash],
        by_id_hash=by_id_hash.astype(np.int32),
        keys=keys.take(order[firsts]),
        spellings=spellings,
        by_key=Groups(np.append(firsts, len(order))),
        bearers=bearer[order],
        spelling=build_spelling_index(spellings["key"]),
    )
