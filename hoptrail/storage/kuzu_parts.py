"""The two graphs in Kùzu: facts between terms, and mentions of names in chunks."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.storage.index.arrays import numbered
from hoptrail.storage.kuzu_file import KuzuFile
from hoptrail.storage.manifest import Kind
from hoptrail.storage.schemas import SCHEMAS

_FACT_PROPERTIES = ("relation", "datatype", "source", "unit")


def write_mentions(path: Path, mentions: pa.Table) -> None:
    with KuzuFile(path, write=True) as graph:
        graph.query("CREATE NODE TABLE Chunk(id STRING PRIMARY KEY)")
        graph.query("CREATE NODE TABLE Name(key STRING PRIMARY KEY)")
        graph.query("CREATE REL TABLE Mentions(FROM Chunk TO Name, written STRING, role INT8, start INT32)")
        graph.copy("Chunk", pa.table({"id": pc.unique(mentions["chunk"])}))
        graph.copy("Name", pa.table({"key": pc.unique(mentions["key"])}))
        graph.copy("Mentions", mentions)


def read_mentions(path: Path) -> pa.Table:
    with KuzuFile(path) as graph:
        return graph.query(
            "MATCH (c:Chunk)-[m:Mentions]->(n:Name) "
            "RETURN c.id AS chunk, n.key AS key, m.written AS written, m.role AS role, m.start AS start"
        )


def write_facts(path: Path, facts: pa.Table) -> None:
    """Each distinct string is one Term. A Fact's ends and its text properties refer to those by number."""
    columns = ("subject", "object", *_FACT_PROPERTIES)
    terms, numbers = numbered(*(facts[column] for column in columns))
    properties = "".join(f"{column} INT32, " for column in _FACT_PROPERTIES)
    with KuzuFile(path, write=True) as graph:
        graph.query("CREATE NODE TABLE Term(number INT32 PRIMARY KEY, text STRING)")
        graph.query(f"CREATE REL TABLE Fact(FROM Term TO Term, {properties}row INT64)")
        graph.copy("Term", pa.table({"number": np.arange(len(terms), dtype=np.int32), "text": terms}))
        graph.copy("Fact", pa.table([*numbers, facts["row"]], [*columns, "row"]))


def read_facts(path: Path) -> pa.Table:
    properties = "".join(f"f.{column} AS {column}, " for column in _FACT_PROPERTIES)
    with KuzuFile(path) as graph:
        terms = graph.query("MATCH (t:Term) RETURN t.number AS number, t.text AS text").sort_by("number")["text"]
        facts = graph.query(
            f"MATCH (s:Term)-[f:Fact]->(o:Term) "
            f"RETURN s.number AS subject, o.number AS object, {properties}f.row AS row"
        )
    columns = {"subject": terms.take(facts["subject"]), "object": terms.take(facts["object"]), "row": facts["row"]}
    for column in _FACT_PROPERTIES:
        coded = facts[column].combine_chunks().dictionary_encode()
        columns[column] = pa.DictionaryArray.from_arrays(coded.indices, terms.take(coded.dictionary).combine_chunks())
    return pa.table(columns, SCHEMAS[Kind.FACTS])
