"""Every kind of record but the two graphs, as LanceDB tables."""

from pathlib import Path

import pyarrow as pa


def write_table(path: Path, rows: pa.Table) -> None:
    import lancedb  # A second of imports, which a reader with a cache never needs.

    lancedb.connect(path.parent).create_table(path.stem, rows)


def read_table(path: Path) -> pa.Table:
    import lancedb

    return lancedb.connect(path.parent).open_table(path.stem).to_arrow()
