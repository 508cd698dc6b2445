"""Turns one file into what the store keeps of it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from hoptrail.domain import ids
from hoptrail.domain.documents import Chunk, Mention, Source
from hoptrail.domain.errors import UnreadableFileError
from hoptrail.domain.limits import FILE_BYTES, TITLE_CHARACTERS
from hoptrail.domain.words import shorten
from hoptrail.ingest.chunking import Ruler, cut
from hoptrail.ingest.mentions.finder import find_mentions
from hoptrail.ingest.readers.document import Contents
from hoptrail.ingest.readers.formats import READERS

# Raise this when readers, chunking or mentions change. The next ingest then reads every file again.
_VERSION = 1
_MOST_PROBLEMS = 100


@dataclass
class ReadFile:
    source: Source
    chunks: list[Chunk] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)


def describe(path: Path, root: Path, ruler_name: str) -> Source:
    """The source record of a file as it is now. If it equals the stored one, the file need not be read."""
    status = path.stat()
    # Copying can keep a file's modification time, but not its change time.
    modified = max(status.st_mtime_ns, status.st_ctime_ns)
    return Source(str(path), str(root), status.st_size, modified, f"{_VERSION} {ruler_name}", problems=[])


def read_file(path: Path, root: Path, ruler: Ruler, on_chunk: Callable[[Chunk], None]) -> ReadFile:
    """Raises OSError if the file cannot be opened. Faults in its content become the source's problems."""
    source = describe(path, root, ruler.name)  # First, so that the next sync sees an edit during the read.
    contents = _contents(path, source.size)
    problems = contents.problems[:_MOST_PROBLEMS]
    if more := len(contents.problems) - len(problems):
        problems.append(f"and {more:,} more problems")
    read = ReadFile(replace(source, problems=problems))
    file_name = path.name if path == root else path.relative_to(root).as_posix()
    for document in contents.documents:
        document_id = ids.content_id(ids.DOCUMENT, str(path), document.row_id)
        repeats: Counter[str] = Counter()
        for piece in cut(document, ruler):
            repeats[piece.text] += 1
            chunk = Chunk(
                id=ids.content_id(ids.PASSAGE, document_id, piece.text, str(repeats[piece.text])),
                source=str(path),
                document_id=document_id,
                document=document.row_id or file_name,
                title=shorten(document.title, TITLE_CHARACTERS),
                context=piece.context,
                location=piece.location,
                position=len(read.chunks),
                text=piece.text,
            )
            on_chunk(chunk)
            read.chunks.append(chunk)
            read.mentions += find_mentions(chunk, document)
    return read


def _contents(path: Path, size: int) -> Contents:
    if size > FILE_BYTES:
        return Contents(problems=[f"it is larger than the limit of {FILE_BYTES // 2**20} MB; split it"])
    try:
        return READERS[path.suffix.lower()](path)
    except UnreadableFileError as error:
        return Contents(problems=[str(error)])
