"""A first look at a store."""

from collections import Counter
from collections.abc import Sequence

from hoptrail.api.workspace import Workspace, pending_note
from hoptrail.domain.errors import StoreError
from hoptrail.domain.paging import Page
from hoptrail.domain.results import Problem, Root, Status
from hoptrail.domain.words import shorten
from hoptrail.storage.index.arrays import top
from hoptrail.storage.index.names import NameIndex

_MOST_ROOTS = 10
_MOST_ENTITIES = 15
_PROBLEMS_PER_PAGE = 15


def status(workspace: Workspace, cursor: str, sync_failures: Sequence[Problem]) -> Status:
    with workspace.store.reading() as snapshot:
        index, pending = snapshot.text, len(snapshot.vectors.pending)
        notes = [pending_note(pending)] if pending else []
        if not len(index):
            notes.append("The store is empty. Add documents with `hoptrail ingest FOLDER`.")
        try:
            encoder = workspace.encoder_name(snapshot)
        except StoreError as mismatch:
            encoder = snapshot.manifest.encoder
            notes.append(str(mismatch))
        roots = Counter(source.root for source in snapshot.sources)
        if len(roots) > _MOST_ROOTS:
            notes.append(f"Only the {_MOST_ROOTS} largest of {len(roots):,} sources are listed.")
        stored = (Problem(path=source.path, reason=why) for source in snapshot.sources for why in source.problems)
        problems = list(dict.fromkeys((*sync_failures, *stored)))
        page = Page.at(cursor, snapshot.edition, _PROBLEMS_PER_PAGE)
        failed = page.fit(problems[page.window])
        return Status(
            store=str(workspace.settings.store),
            format=snapshot.manifest.format,
            generation=snapshot.manifest.generation,
            sources=[Root(path=path, files=files) for path, files in roots.most_common(_MOST_ROOTS)],
            files=len(snapshot.sources),
            documents=len(index.chunks_by_document),
            passages=len(index),
            names=len(index.names.vocabulary),
            main_entities=_main_names(index.names),
            encoder=encoder,
            pending_vectors=pending,
            failed_files=len({problem.path for problem in problems}),
            failed=failed,
            cursor=page.cursor_after(len(failed), len(problems)),
            notes=notes,
        )


def _main_names(names: NameIndex) -> list[str]:
    # Several words say more about a store than "American" or "English" does.
    prominence = names.spread * names.certainty**2 * ~names.is_label * (1 + 2 * names.is_phrase)
    return [shorten(written, 60) for _, written in names.spelt(top(prominence, _MOST_ENTITIES))]
