"""Finds the facts that hold some words, in their subject, relation or object."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from hoptrail.domain.relations import label_words
from hoptrail.domain.words import terms
from hoptrail.storage.index.arrays import Ints, find, hashes
from hoptrail.storage.index.facts import FactIndex
from hoptrail.storage.index.spelling import SpellingIndex, build_spelling_index


def build_node_terms(index: FactIndex) -> SpellingIndex:
    """A row per node, with the terms of its name and aliases."""
    nodes = index.nodes
    texts = nodes.table["name"].to_pylist()
    several = np.flatnonzero(np.bincount(nodes.bearers, minlength=len(texts))[nodes.bearers] > 1)
    for node, alias in zip(
        nodes.bearers[several].tolist(),
        nodes.spellings["written"].take(nodes.by_key.owners()[several]).to_pylist(),
        strict=True,
    ):
        texts[node] += f" {alias}"
    return build_spelling_index(pa.chunked_array([[" ".join(terms(text)) for text in texts]], pa.string()))


def matching_edges(index: FactIndex, node_terms: SpellingIndex, wanted: Sequence[str]) -> Ints:
    """The forward edges that hold every term, in order of subject."""
    labels = [set(terms(label_words(name))) for name in index.relations["name"].to_pylist()]
    ways = np.flatnonzero(index.ways & 1 == 0)
    edges, owner = index.edges_by_way.rows(ways)
    way = index.ways[ways][owner]
    for term, word in zip(wanted, find(node_terms.words, hashes(wanted)).tolist(), strict=True):
        in_node = np.zeros(len(index.nodes.sort), bool)
        in_node[node_terms.keys[node_terms.by_word.span(word) if word >= 0 else slice(0)]] = True
        in_label = np.array([term in label for label in labels], bool)
        holds = in_node[way >> 32] | in_label[(way & 0xFFFFFFFF) >> 1] | in_node[index.end[edges]]
        edges, way = edges[holds], way[holds]
    return edges
