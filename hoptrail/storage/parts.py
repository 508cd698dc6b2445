"""The stores of record: Kùzu files and LanceDB tables, read and written as Arrow tables."""

from pathlib import Path

import pyarrow as pa

from hoptrail.domain.errors import StoreError
from hoptrail.storage.files import flush
from hoptrail.storage.kuzu_parts import read_facts, read_mentions, write_facts, write_mentions
from hoptrail.storage.lance_parts import read_table, write_table
from hoptrail.storage.manifest import Kind
from hoptrail.storage.schemas import stack

_READERS = {Kind.MENTIONS: read_mentions, Kind.FACTS: read_facts}
_WRITERS = {Kind.MENTIONS: write_mentions, Kind.FACTS: write_facts}


class Parts:
    """Remembers what it wrote, so that indexing a change reads nothing back."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._written: dict[str, pa.Table] = {}

    def rows(self, kind: Kind, *parts: str | None) -> pa.Table:
        return stack(kind, (self._read(kind, part) for part in parts if part))

    def write(self, tables: dict[Kind, pa.Table]) -> dict[Kind, str]:
        """Empty tables get no part."""
        return {kind: self._write(kind, rows) for kind, rows in tables.items() if rows.num_rows}

    def _read(self, kind: Kind, part: str) -> pa.Table:
        if part in self._written:
            return self._written[part]
        try:
            return _READERS.get(kind, read_table)(self._folder, part)
        except (RuntimeError, ValueError) as error:
            raise StoreError(
                f"{self._folder / part} is missing or damaged ({error}). Restore the store from a "
                "backup, or ingest your files into a new one."
            ) from error

    def _write(self, kind: Kind, rows: pa.Table) -> str:
        try:
            part = _WRITERS.get(kind, write_table)(self._folder, kind, rows)
        except RuntimeError as error:  # How both databases report a full disk.
            raise OSError(str(error)) from error
        flush(self._folder / part)
        self._written[part] = rows
        return part
