"""A thin adapter over one Kùzu database file."""

import importlib.util  # noqa: F401  Kùzu uses this without importing it.
import threading
from pathlib import Path
from typing import Any, Self

import kuzu
import pyarrow as pa

_ADDRESS_SPACE = 2**38
_READER_POOL = 2**30  # Ceilings: only the pages in use take memory.
_WRITER_POOL = 2**32
_QUERIES_PER_CONNECTION = 100


class KuzuFile:
    def __init__(self, path: Path, *, write: bool = False) -> None:
        self._database = kuzu.Database(
            path,
            read_only=not write,
            buffer_pool_size=_WRITER_POOL if write else _READER_POOL,
            max_db_size=_ADDRESS_SPACE,
        )
        self._connection = kuzu.Connection(self._database)
        self._write = write
        self._queries = 0
        self._lock = threading.Lock()

    def query(self, text: str, **parameters: Any) -> pa.Table:
        """Run one statement. Values travel as parameters, never in its text."""
        with self._lock:
            self._queries += 1
            if self._queries % _QUERIES_PER_CONNECTION == 0:  # Each query leaks until its connection closes.
                self._connection.close()
                self._connection = kuzu.Connection(self._database)
            result = self._connection.execute(text, parameters)
            assert isinstance(result, kuzu.QueryResult)
            with result:
                return result.get_as_arrow(chunk_size=-1)

    def copy(self, table: str, rows: pa.Table) -> None:
        """Fill a table. The rows of a relation start with its two ends."""
        if rows.num_rows:
            self.query(f"COPY {table} FROM $rows", rows=rows.combine_chunks())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if self._write and error is None:
                self.query("CHECKPOINT")
        finally:
            self._connection.close()
            self._database.close()
