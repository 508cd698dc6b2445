"""Plain text."""

from pathlib import Path

from hoptrail.ingest.readers.contents import Contents, Document, Section
from hoptrail.ingest.readers.text import read_text


def read(path: Path) -> Contents:
    text = read_text(path)
    return Contents([Document(text, "", [Section(0, len(text))], (path.stem,))])
