"""Operations that fill the store."""

import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from hoptrail.api.workspace import Workspace
from hoptrail.domain.errors import ModelError
from hoptrail.domain.progress import Progress
from hoptrail.domain.results import IngestReport, Problem
from hoptrail.ingest.chunking import ROUGH_RULER, Ruler
from hoptrail.ingest.embedding import Embedder
from hoptrail.ingest.sync import Changes, sync


def ingest(workspace: Workspace, paths: Iterable[str | Path], progress: Progress) -> IngestReport:
    started = time.monotonic()
    workspace.store.layout.create()
    name = workspace.store.layout.manifest().choose_encoder(workspace.settings.embedding_model)

    @cache
    def ruler() -> Ruler:
        try:
            encoder = workspace.encoders.get(name)
        except ModelError:
            return ROUGH_RULER  # The text is still worth having, and the embedding step reports the cause.
        return Ruler(name, encoder.most_tokens, encoder.count_tokens)

    roots = [Path(path).expanduser().resolve() for path in paths]
    with Embedder(workspace.store, lambda: workspace.encoders.get(name)) as embedder:
        changes = sync(workspace.store, roots, name, ruler, embedder.expect, progress)
        return _embed_and_report(workspace, embedder, changes, started, progress)


def reembed(workspace: Workspace, progress: Progress) -> IngestReport:
    started = time.monotonic()
    own = workspace.store.layout.manifest().choose_encoder("")
    name = workspace.settings.embedding_model or own
    workspace.encoders.get(name)  # The old vectors go only once the new encoder is known to load.
    with workspace.store.layout.lock("embed"), workspace.store.writing() as writer:
        writer.change_encoder(name)
    with Embedder(workspace.store, lambda: workspace.encoders.get(name)) as embedder:
        return _embed_and_report(workspace, embedder, Changes(), started, progress)


def _embed_and_report(
    workspace: Workspace, embedder: Embedder, changes: Changes, started: float, progress: Progress
) -> IngestReport:
    notes: list[str] = []
    embedded = 0
    try:
        embedded = embedder.finish(progress)
    except ModelError as error:
        notes.append(f"The text can be searched, but it has no vectors yet. {error} Then run this again.")
    with workspace.store.reading() as snapshot:
        return IngestReport(
            store=str(workspace.settings.store),
            added=changes.added,
            updated=changes.updated,
            unchanged=changes.unchanged,
            removed=changes.removed,
            documents=len(snapshot.text.chunks_by_document),
            passages=len(snapshot.text),
            embedded=embedded,
            pending_vectors=len(snapshot.vectors.pending),
            skipped=_problems(changes.skipped.items()),
            failed=_problems(changes.failed),
            notes=notes,
            seconds=round(time.monotonic() - started, 2),
        )


def _problems(reasons: Iterable[tuple[Path, str]]) -> list[Problem]:
    return [Problem(path=str(path).encode(errors="replace").decode(), reason=why) for path, why in reasons]
