"""Plain text."""

from pathlib import Path

from hoptrail.ingest.readers.document import Contents, Document, Section, read_text


def read_plain(path: Path) -> Contents:
    text = read_text(path)
    return Contents([Document(text, path.stem, [Section(0, len(text))])])
