"""Brings the store's text and graph in line with the files under some paths."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hoptrail.domain.documents import Chunk, Source
from hoptrail.domain.progress import Progress
from hoptrail.ingest.chunking import Ruler
from hoptrail.ingest.reading import ReadFile, describe, read_file
from hoptrail.ingest.scan import Scan, scan
from hoptrail.storage.store import Store


@dataclass
class Changes:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: dict[Path, str] = field(default_factory=dict)
    failed: list[tuple[Path, str]] = field(default_factory=list)


def sync(
    store: Store,
    roots: Sequence[Path],
    encoder: str,
    ruler: Callable[[], Ruler],
    on_chunk: Callable[[Chunk], None],
    progress: Progress,
) -> Changes:
    """Publish all changes as one generation. The ruler is asked for only if a file has to be read."""
    with store.writing() as writer:
        known = {Path(source.path): source for source in writer.before.sources}
        found = scan(roots, store.layout.root)
        changes = Changes(skipped=found.skipped, failed=list(found.failed.items()))
        files: list[ReadFile] = []
        for done, (path, root) in enumerate(found.files.items()):
            progress("Reading files", done, len(found.files))
            source = known.get(path)
            # A file keeps the name it has under the outermost folder that was ever given.
            root = Path(source.root) if source and root.is_relative_to(source.root) else root
            try:
                if source and source == describe(path, root, encoder):
                    changes.unchanged += 1
                else:
                    files.append(read_file(path, root, ruler(), on_chunk))
                    changes.updated += source is not None
                    source = files[-1].source
            except OSError as error:
                changes.failed.append((path, f"it cannot be opened ({error.strerror}); check its permissions"))
            else:
                changes.failed += ((path, problem) for problem in source.problems)
        progress("Reading files", len(found.files), len(found.files))

        gone = [source.path for path, source in known.items() if _is_gone(path, source, roots, found)]
        changes.added, changes.removed = len(files) - changes.updated, len(gone)
        if files or gone:
            progress("Building the graph", 0, 1)
            writer.replace_sources(
                removed=gone,
                sources=[file.source for file in files],
                chunks=[chunk for file in files for chunk in file.chunks],
                mentions=[mention for file in files for mention in file.mentions],
            )
    if files or gone:
        progress("Building the graph", 1, 1)
    return changes


def _is_gone(path: Path, source: Source, roots: Sequence[Path], found: Scan) -> bool:
    if path in found.files or any(path.is_relative_to(unknown) for unknown in found.failed):
        return False
    if any(Path(source.root).is_relative_to(root) and Path(source.root) != root for root in roots):
        # It was given by itself, perhaps because the scan of its folder passes over it.
        return Path(source.root) in roots or not os.path.lexists(path)
    return any(path.is_relative_to(root) for root in roots)
