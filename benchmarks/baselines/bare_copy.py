"""The limit for a graph import: read the file with pyarrow, and COPY it into Kùzu."""

import importlib.util  # noqa: F401  Kùzu uses this without importing it.
import sys

import kuzu
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

facts = csv.read_csv(sys.argv[1], parse_options=csv.ParseOptions(delimiter="\t"))
nodes = pa.table({"id": pc.unique(pa.chunked_array([*facts["subject"].chunks, *facts["object"].chunks]))})
with (
    kuzu.Database(sys.argv[2], buffer_pool_size=2**30, max_db_size=2**34) as database,
    kuzu.Connection(database) as kuzu_,
):
    kuzu_.execute("CREATE NODE TABLE Node(id STRING PRIMARY KEY)")
    kuzu_.execute("CREATE REL TABLE Fact(FROM Node TO Node, relation STRING)")
    kuzu_.execute("COPY Node FROM $rows", {"rows": nodes})
    kuzu_.execute("COPY Fact FROM $rows", {"rows": facts.select(["subject", "object", "relation"])})
    kuzu_.execute("CHECKPOINT")
