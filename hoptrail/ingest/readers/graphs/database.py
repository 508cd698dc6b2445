"""Tells a SQLite file from a Kùzu one, since both are often named `.db`."""

from pathlib import Path

from hoptrail.domain.errors import UnreadableFileError
from hoptrail.ingest.readers.contents import Contents
from hoptrail.ingest.readers.graphs import kuzu_database, sqlite


def read(path: Path) -> Contents:
    with path.open("rb") as file:
        reader = {b"SQLi": sqlite, b"KUZU": kuzu_database}.get(file.read(4))
    if reader is None:
        raise UnreadableFileError("it is neither a SQLite nor a Kùzu database, or it is encrypted")
    contents: Contents = reader.read(path)
    return contents
