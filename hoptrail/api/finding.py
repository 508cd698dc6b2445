"""Operations that find passages: by the walk, or by keywords."""

import numpy as np

from hoptrail.api.workspace import Workspace
from hoptrail.domain.errors import InputError
from hoptrail.domain.limits import DEFAULT_PASSAGES, MOST_PASSAGES, checked_text
from hoptrail.domain.paging import Page
from hoptrail.domain.results import Matches, PagedEvidence
from hoptrail.reasoning.evidence import gather_evidence
from hoptrail.reasoning.search import Keywords, lies_under, matching_chunks
from hoptrail.storage.index.arrays import Ints
from hoptrail.storage.snapshot import Snapshot


def find_evidence(workspace: Workspace, question: str, limit: int, trail: str, cursor: str) -> PagedEvidence:
    question = checked_text(question, "question")
    if not 1 <= limit <= MOST_PASSAGES:
        raise InputError(f"The limit must be from 1 to {MOST_PASSAGES}, not {limit}. Use the cursor for more.")
    notes: list[str] = []
    with workspace.content() as snapshot:
        page = Page.at(cursor, snapshot.edition, limit, large=limit > DEFAULT_PASSAGES)
        earlier = workspace.store.trails.load(trail) if trail else None
        found = gather_evidence(question, snapshot, workspace.ranking_encoder(snapshot, notes), page, earlier)
    if not found.shares_words:
        notes.append("No passage has any word of the question, so the store may not cover it.")
    return PagedEvidence(
        trail=workspace.store.trails.save(found.trail),
        passages=found.passages,
        facts=[],
        chains=found.chains,
        leads=found.leads,
        total=found.total,
        cursor=page.cursor_after(len(found.passages), found.total),
        notes=notes,
    )


def search(workspace: Workspace, text: str, source: str, cursor: str) -> Matches:
    keywords = Keywords(checked_text(text, "search text"))
    with workspace.content() as snapshot:
        page = Page.at(cursor, snapshot.edition, MOST_PASSAGES)
        chunks = matching_chunks(keywords, snapshot.text)
        if source:
            chunks = chunks[np.isin(chunks, _chunks_under(checked_text(source, "source"), snapshot))]
        passages = page.fit(snapshot.text.passages(chunks[page.window]))
        return Matches(
            passages=passages,
            facts=[],
            total=len(chunks),
            documents=len(np.unique(snapshot.text.document[chunks])),
            cursor=page.cursor_after(len(passages), len(chunks)),
        )


def _chunks_under(wanted: str, snapshot: Snapshot) -> Ints:
    # Names below the ingested folders come first, so that `docs` does not mean all of /home/me/docs/work.
    sources = snapshot.sources
    paths = [source.path for source in sources if lies_under(source.path.removeprefix(source.root), wanted)]
    paths = paths or [source.path for source in sources if lies_under(source.path, wanted)]
    chunks = snapshot.text.where("source", paths) if paths else snapshot.text.where("document", [wanted])
    if not paths and not len(chunks):
        raise InputError(
            f"No file or folder of the store matches {wanted[:200]!r}. Use a passage's `document` or "
            "`source`, or a folder in it; `status` lists the sources."
        )
    return chunks
