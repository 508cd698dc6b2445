"""Reads one thing by its id or name: a passage, a document, an entity or a trail."""

import numpy as np

from hoptrail.api.workspace import Workspace
from hoptrail.domain import ids
from hoptrail.domain.errors import InputError
from hoptrail.domain.graph import MENTIONED_WITH, Entity
from hoptrail.domain.limits import MOST_PASSAGES, TITLE_CHARACTERS, checked_text
from hoptrail.domain.paging import Page
from hoptrail.domain.results import Excerpt
from hoptrail.domain.trail import Trail
from hoptrail.domain.words import name_key, shorten
from hoptrail.storage.index.arrays import Ints
from hoptrail.storage.index.text import TextIndex
from hoptrail.storage.snapshot import Snapshot

_MOST_COMPANIONS = 15
_MOST_RIVALS = 10


def read(workspace: Workspace, wanted: str, cursor: str) -> Excerpt:
    wanted = checked_text(wanted, "id")
    with workspace.content() as snapshot:
        index, page = snapshot.text, Page.at(cursor, snapshot.edition, MOST_PASSAGES)
        if wanted.startswith(ids.TRAIL):
            return _trail(wanted, workspace.store.trails.load(wanted), index, page)
        if len(chunks := index.where("id", [wanted])):
            return _passage(wanted, int(chunks[0]), index, page)
        for column in ("document_id", "document", "source"):
            if len(chunks := index.where(column, [wanted])):
                return _document(wanted, chunks, index, page)
        graph, key = snapshot.graph, name_key(wanted)
        if entities := list(graph.labels([wanted]).values()) or graph.find_names([key]).get(key):
            return _entity(entities[0], snapshot, page)
    raise InputError(
        f"Nothing in this store has the id or name {wanted[:100]!r}; its file may have changed. Take an id "
        "from a fresh reply of find_evidence, or look for the words with search."
    )


def _listing(chunks: Ints, index: TextIndex, page: Page, **fields: object) -> Excerpt:
    passages = page.fit(index.passages(chunks[page.window]))
    cursor = page.cursor_after(len(passages), len(chunks))
    return Excerpt.model_validate({"passages": passages, "total": len(chunks), "cursor": cursor, **fields})


def _passage(wanted: str, chunk: int, index: TextIndex, page: Page) -> Excerpt:
    document = index.chunks_by_document.span(int(index.document[chunk]))
    chunks = np.arange(max(chunk - 1, document.start), min(chunk + 2, document.stop))
    return _listing(chunks, index, page, kind="passage", id=wanted, title=index.chunks["title"][chunk].as_py())


def _document(wanted: str, chunks: Ints, index: TextIndex, page: Page) -> Excerpt:
    _, firsts = np.unique(index.document[chunks], return_index=True)
    rows = index.chunks.take(chunks[firsts[:_MOST_RIVALS]]).to_pylist()
    if len(firsts) > 1:
        rivals = "; ".join(f"{row['document_id']} ({row['source']}, {row['location']})" for row in rows)
        raise InputError(f"{wanted!r} stands for {len(firsts):,} documents. Read one by its id: {rivals}.")
    return _listing(chunks, index, page, kind="document", id=rows[0]["document_id"], title=rows[0]["title"])


def _entity(entity: Entity, snapshot: Snapshot, page: Page) -> Excerpt:
    companions = snapshot.graph.neighbours([entity.id], MENTIONED_WITH, _MOST_COMPANIONS).items
    return _listing(
        snapshot.text.names.chunks_with(name_key(entity.name)),
        snapshot.text,
        page,
        kind="entity",
        id=entity.id,
        title=entity.name,
        mentioned_with=[shorten(edge.end.name, 80) for edge in companions],
    )


def _trail(handle: str, trail: Trail, index: TextIndex, page: Page) -> Excerpt:
    title = shorten(trail.question, TITLE_CHARACTERS)
    return _listing(
        index.locate(trail.passages), index, page, kind="trail", id=handle, title=title, chains=trail.chains
    )
