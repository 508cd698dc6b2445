"""Sources, chunks and vectors, as LanceDB tables."""

from pathlib import Path

import pyarrow as pa

from hoptrail.storage.files import fresh_name


def write_table(folder: Path, kind: str, rows: pa.Table) -> str:
    import lancedb  # A second of imports, which a reader with a cache never needs.

    name = fresh_name(kind)
    lancedb.connect(folder).create_table(name, rows)
    return f"{name}.lance"


def read_table(folder: Path, part: str) -> pa.Table:
    import lancedb

    return lancedb.connect(folder).open_table(part.removesuffix(".lance")).to_arrow()
