"""What a reader makes of a file."""

from dataclasses import dataclass, field
from pathlib import Path

import chardet

from hoptrail.domain.errors import UnreadableFileError

_IN_USE = chardet.EncodingEra.MODERN_WEB


@dataclass(frozen=True)
class Section:
    """A span of a document that no chunk crosses."""

    start: int
    end: int
    headings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Document:
    text: str
    title: str
    sections: list[Section]
    names: tuple[str, ...] = ()  # What else it goes by: its file name and aliases.
    row_id: str = ""  # Set when a file holds several documents.
    location: str = ""  # Set when lines of the text are not lines of the file.


@dataclass
class Contents:
    documents: list[Document] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # Parts that were left out, each with its cause.


def read_text(path: Path) -> str:
    """A file's text, with every line ending as a line feed."""
    data = path.read_bytes()
    encoding = chardet.detect(data, encoding_era=_IN_USE, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableFileError("it holds binary data, not text; export it as UTF-8 text")
    try:
        return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError as error:
        raise UnreadableFileError(f"it is not valid {encoding}; save it again as UTF-8") from error
