"""The mention graph in Kùzu: which chunk holds which candidate name, where, and as what."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.storage.files import fresh_name
from hoptrail.storage.kuzu_file import KuzuFile


def write_mentions(folder: Path, kind: str, mentions: pa.Table) -> str:
    name = fresh_name(kind, ".kuzu")
    with KuzuFile(folder / name, write=True) as graph:
        graph.query("CREATE NODE TABLE Chunk(id STRING PRIMARY KEY)")
        graph.query("CREATE NODE TABLE Name(key STRING PRIMARY KEY)")
        graph.query("CREATE REL TABLE Mentions(FROM Chunk TO Name, written STRING, role INT8, start INT32)")
        graph.copy("Chunk", pa.table({"id": pc.unique(mentions["chunk"])}))
        graph.copy("Name", pa.table({"key": pc.unique(mentions["key"])}))
        graph.copy("Mentions", mentions)
    return name


def read_mentions(folder: Path, part: str) -> pa.Table:
    with KuzuFile(folder / part) as graph:
        return graph.query(
            "MATCH (c:Chunk)-[m:Mentions]->(n:Name) "
            "RETURN c.id AS chunk, n.key AS key, m.written AS written, m.role AS role, m.start AS start"
        )
