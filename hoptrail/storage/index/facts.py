"""The facts as sorted arrays, in which a hop costs the same whatever the size of the graph."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.domain import rdf
from hoptrail.domain.graph import MENTIONED_WITH
from hoptrail.domain.ids import NAME
from hoptrail.domain.words import fold
from hoptrail.storage.index.arrays import Groups, Ints, first_of_each, numbered, sorted_rows
from hoptrail.storage.index.nodes import SORTS, Naming, Nodes, build_nodes

_SPACING = re.compile(r"[\s_]+")
_ENGLISH = ("", rdf.STRING, "@en", "@mul")


@dataclass(frozen=True)
class FactIndex:
    """A way is all the edges that leave one node by one directed relation. Each fact is an edge in two ways."""

    nodes: Nodes
    relations: pa.Table  # name, facts and a sample object. Relation r is walked forwards as 2r, backwards as 2r + 1.
    ways: Ints  # Sorted, with the node in the high half and the directed relation in the low.
    ways_by_node: Groups
    edges_by_way: Groups
    end: Ints  # By edge.
    fact: Ints  # By edge.
    citations: pa.Table  # By fact: source, unit and row.


def build_fact_index(facts: pa.Table) -> FactIndex:
    # With the rows in this order, a fact that is stated twice always cites the same place.
    _, (source,) = _in_order(facts["source"])
    _, (unit,) = _in_order(facts["unit"])
    facts = facts.take(np.lexsort((facts["row"].to_numpy(), unit, source)))
    ids, (subject, object_) = _in_order(facts["subject"], facts["object"])
    predicates, (predicate,) = _in_order(facts["relation"])
    datatypes, (datatype,) = numbered(facts["datatype"])

    ranks = np.array([_naming_rank(name) for name in predicates.to_pylist()], np.int64)[predicate]
    merges = predicate == pc.index(predicates, rdf.MERGED).as_py()
    names, stated = np.flatnonzero(ranks != 0), np.flatnonzero((ranks == 0) & ~merges)
    foreign = np.array([not _is_english(name) for name in datatypes.to_pylist()], bool)[datatype[names]]
    naming = Naming(subject[names], object_[names], np.where(ranks[names] > 0, ranks[names] + 100 * foreign, -1))

    sort = np.full(len(ids), len(SORTS) - 1, np.int8)
    sorts = np.array([SORTS.index(rdf.sort_of(name)) for name in datatypes.to_pylist()], np.int8)
    np.minimum.at(sort, object_[ranks == 0], sorts[datatype[ranks == 0]])
    sort[subject] = 0
    in_use = np.zeros(len(ids), bool)
    in_use[subject] = in_use[object_[ranks == 0]] = True
    merged_into = _merge(ids, subject[merges], object_[merges])
    nodes = build_nodes(ids, sort, in_use, naming, merged_into)

    used, relation = np.unique(_commonest_spellings(predicates, predicate)[predicate[stated]], return_inverse=True)
    subject, object_ = merged_into[subject[stated]], merged_into[object_[stated]]
    start, end = np.concatenate((subject, object_)), np.concatenate((object_, subject))
    directed = np.concatenate((2 * relation, 2 * relation + 1)).astype(np.int32)
    order = sorted_rows(end)
    for column in (directed, start):
        order = order[sorted_rows(column[order])]
    way = start[order].astype(np.int64) << 32 | directed[order]
    distinct = first_of_each(way) | first_of_each(end[order])
    order, way = order[distinct], way[distinct]
    firsts = np.flatnonzero(first_of_each(way))

    sample = np.zeros(len(used), np.int32)
    sample[relation[::-1]] = object_[::-1]
    counts = np.bincount(directed[order], minlength=2 * len(used))[::2]
    return FactIndex(
        nodes=nodes,
        relations=pa.table(
            {"name": _names(predicates.take(used).to_pylist(), nodes), "facts": counts, "sample": sample}
        ),
        ways=way[firsts],
        ways_by_node=Groups.of(way[firsts] >> 32, len(ids)),
        edges_by_way=Groups(np.append(firsts, len(way))),
        end=end[order],
        fact=np.tile(stated, 2)[order].astype(np.int32),
        citations=facts.select(["source", "unit", "row"]),
    )


def _in_order(*columns: pa.ChunkedArray) -> tuple[pa.Array, list[Ints]]:
    strings, numbers = numbered(*columns)
    order = pc.sort_indices(strings).to_numpy()
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    return strings.take(order), [place[own] for own in numbers]


def _commonest_spellings(predicates: pa.Array, predicate: Ints) -> Ints:
    """`Works for` and `works_for` are one relation. IRIs are taken as they stand."""
    keys = [name if rdf.is_iri(name) else _SPACING.sub(" ", fold(name)).rstrip(".") for name in predicates.to_pylist()]
    commonest: dict[str, int] = {}
    for own in (-np.bincount(predicate, minlength=len(keys))).argsort(kind="stable").tolist():
        commonest.setdefault(keys[own], own)
    return np.array([commonest[key] for key in keys], np.int32)


def _naming_rank(relation: str) -> int:
    """Above zero for a label, below for an alias, and zero for any other relation."""
    relation = relation if ":" in relation else relation.lower()
    return rdf.LABELS.index(relation) + 1 if relation in rdf.LABELS else -(relation in rdf.ALIASES)


def _is_english(datatype: str) -> bool:
    return datatype in _ENGLISH or datatype.startswith("@en-")


def _merge(ids: pa.Array, firsts: Ints, seconds: Ints) -> Ints:
    """Each node's representative: of a merged group, an imported entity before a name from the text."""
    groups: dict[int, set[int]] = {}
    for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
        joint = groups.get(first, {first}) | groups.get(second, {second})
        groups |= dict.fromkeys(joint, joint)
    kept = set(firsts.tolist()) - set(seconds.tolist())
    merged_into = np.arange(len(ids), dtype=np.int32)
    for node, group in groups.items():
        merged_into[node] = min(group, key=lambda own: (ids[own].as_py().startswith(NAME), own not in kept, own))
    return merged_into


def _names(predicates: list[str], nodes: Nodes) -> pa.Array:
    """A predicate goes by its label or the end of its IRI, unless another does too."""
    described = nodes.with_ids(predicates)
    short = [
        nodes.entities(node[None])[0].name if node >= 0 and rdf.is_iri(predicate) else rdf.local_name(predicate)
        for predicate, node in zip(predicates, described, strict=True)
    ]
    taken = Counter([*short, MENTIONED_WITH])
    pairs = zip(short, predicates, strict=True)
    return pa.array(
        [name if taken[name] == 1 and name[:1] != "^" else f"<{full}>" for name, full in pairs], pa.string()
    )
