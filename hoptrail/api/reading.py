"""Reads one thing by its id or name: a passage, a document, an entity or a trail."""

from collections.abc import Callable, Sequence

import numpy as np

from hoptrail.api.workspace import Workspace
from hoptrail.domain import ids
from hoptrail.domain.errors import InputError
from hoptrail.domain.graph import MENTIONED_WITH, Edge, Entity, Move, is_backward
from hoptrail.domain.limits import MOST_PASSAGES, TITLE_CHARACTERS, checked_text
from hoptrail.domain.paging import Page, within
from hoptrail.domain.results import Excerpt
from hoptrail.domain.trail import Trail
from hoptrail.domain.words import name_key, shorten
from hoptrail.reasoning.ground import Ground
from hoptrail.reasoning.linking import resolve_entity
from hoptrail.reasoning.listing import list_page
from hoptrail.reasoning.steps.scoring import chunks_of
from hoptrail.storage.index.arrays import Ints

_MOST_COMPANIONS = 15
_MOST_RIVALS = 10
_SIDE_CHARACTERS = 800


def read(workspace: Workspace, wanted: str, cursor: str) -> Excerpt:
    wanted = checked_text(wanted, "id")
    with workspace.ground() as ground:
        index, graph = ground.snapshot.text, ground.graph
        page = Page.at(cursor, ground.snapshot.edition, MOST_PASSAGES)
        if wanted.startswith(ids.TRAIL):
            return _trail(ground, page, wanted, workspace.store.trails.load(wanted, ground.snapshot))
        if len(chunks := index.where("id", [wanted])):
            return _passage(ground, page, wanted, int(chunks[0]))
        if entity := graph.labels([wanted]).get(wanted):
            return _entity(ground, page, entity)
        for column in ("document_id", "document", "source"):
            if len(chunks := index.where(column, [wanted])):
                return _document(ground, page, wanted, chunks)
        if wanted.startswith(ids.FACT):
            raise InputError("A fact has no more to it than a reply shows. Read its subject or object instead.")
        try:
            return _entity(ground, page, resolve_entity(wanted, graph))
        except InputError as error:
            if graph.find_names([name_key(wanted)]):
                raise
            raise InputError(
                f"Nothing in this store has the id or name {wanted[:100]!r}; its file may have changed. Take an id "
                f"from a fresh reply of find_evidence, or look for the words with search. "
                f"{str(error).partition('. ')[2]}"
            ) from error


def _listing(
    ground: Ground,
    page: Page,
    chunks: Ints,
    facts: int = 0,
    facts_in: Callable[[slice], list[Edge]] = lambda _: [],
    /,
    **fields: object,
) -> Excerpt:
    passages, edges, total, cursor = list_page(page, ground.snapshot.text, chunks, facts, facts_in)
    listed = {"passages": passages, "facts": [edge.fact() for edge in edges], "total": total, "cursor": cursor}
    return Excerpt.model_validate(listed | fields)


def _passage(ground: Ground, page: Page, wanted: str, chunk: int) -> Excerpt:
    index = ground.snapshot.text
    document = index.chunks_by_document.span(int(index.document[chunk]))
    chunks = np.arange(max(chunk - 1, document.start), min(chunk + 2, document.stop))
    return _listing(ground, page, chunks, kind="passage", id=wanted, title=index.rows([chunk], "title")[0][0])


def _document(ground: Ground, page: Page, wanted: str, chunks: Ints) -> Excerpt:
    index = ground.snapshot.text
    _, firsts = np.unique(index.document[chunks], return_index=True)
    rows = index.rows(chunks[firsts[:_MOST_RIVALS]], "document_id", "title", "source", "location")
    if len(firsts) > 1:
        rivals = "; ".join(f"{id_} ({source}, {location})" for id_, _, source, location in rows)
        raise InputError(f"{wanted!r} stands for {len(firsts):,} documents. Read one by its id: {rivals}.")
    return _listing(ground, page, chunks, kind="document", id=rows[0][0], title=rows[0][1])


def _entity(ground: Ground, page: Page, entity: Entity) -> Excerpt:
    graph, nodes = ground.graph, ground.snapshot.facts.nodes
    # Its own attributes first, and the long lists that point at it last.
    counts = sorted(
        graph.facts.relations([(entity.id,)])[0].items, key=lambda own: (is_backward(own.relation), own.edges)
    )

    def facts_in(part: slice) -> list[Edge]:
        starts = np.cumsum([0, *(count.edges for count in counts)])
        first, last = starts.searchsorted(part.start, "right") - 1, starts.searchsorted(part.stop)
        moves = [Move((entity.id,), count.relation) for count in counts[first:last]]
        edges = [
            edge for found in graph.facts.neighbours(moves, int(part.stop - starts[first])) for edge in found.items
        ]
        return edges[part.start - starts[first] : part.stop - starts[first]]

    (companions,) = graph.neighbours([Move((entity.id,), MENTIONED_WITH)], _MOST_COMPANIONS)
    aliases = (
        name for node in nodes.with_ids([entity.id]).tolist() for name in nodes.names_of(node) if name != entity.name
    )
    return _listing(
        ground,
        page,
        chunks_of(ground, entity),
        sum(count.edges for count in counts),
        facts_in,
        kind="entity",
        id=shorten(entity.id, 2 * TITLE_CHARACTERS),
        title=shorten(entity.name, _SIDE_CHARACTERS),
        aliases=_brief(list(aliases)),
        mentioned_with=_brief([edge.end.name for edge in companions.items]),
    )


def _trail(ground: Ground, page: Page, handle: str, trail: Trail) -> Excerpt:
    hops = (
        f"Hop {number}: {', '.join(hop.relations) or 'no relation'}"
        + ", intersected" * bool(hop.intersect)
        + "".join(f", where {condition}" for condition in hop.where)
        + f", ordered by {hop.order_by}" * bool(hop.order_by)
        + ("" if hop.kept is None else f", pruned to {len(hop.kept)}")
        for number, hop in enumerate(trail.hops, 1)
    )
    steps = [
        f"Topics: {', '.join(entity.shown for topic in trail.topics for entity in topic) or 'none'}",
        *hops,
        *(f"Failed at hop {len(tried.after) + 1}: {tried.relation}" for tried in trail.tried),
    ]
    return _listing(
        ground,
        page,
        ground.snapshot.text.locate(trail.passages),
        len(trail.facts),
        list(trail.facts).__getitem__,
        kind="trail",
        id=handle,
        title=shorten(trail.question, TITLE_CHARACTERS),
        chains=within(_SIDE_CHARACTERS, trail.chains),
        steps=within(_SIDE_CHARACTERS, [shorten(step, TITLE_CHARACTERS) for step in steps]),
        notes=within(_SIDE_CHARACTERS, [shorten(note, _SIDE_CHARACTERS) for note in trail.notes[::-1]])[::-1],
    )


def _brief(names: Sequence[str]) -> list[str]:
    return within(_SIDE_CHARACTERS, [shorten(name, 80) for name in names])
