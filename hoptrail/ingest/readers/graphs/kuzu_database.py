"""A Kùzu database file: nodes become entities, and relationships facts."""

from pathlib import Path

from hoptrail.domain.ids import digest
from hoptrail.ingest.readers.contents import Contents
from hoptrail.ingest.readers.graphs.properties import PropertyTable, row_id
from hoptrail.storage.kuzu_file import KuzuFile

_RELATION_NAMES = ("relation", "predicate", "relationship_name")


def read(path: Path) -> Contents:
    contents, scope = Contents(), digest(str(path), size=2)
    ids: dict[tuple[int, int], str] = {}
    with KuzuFile(path) as database:
        tables = database.query("CALL show_tables() RETURN name, type ORDER BY type, name").to_pylist()
        for name, kind in (table.values() for table in tables):
            graph, label = PropertyTable(contents, str(path), f"table {name}, row"), name.replace("`", "``")
            columns = database.query(f"CALL table_info({name!r}) RETURN *").to_pylist()
            # Lists of numbers are embeddings, which say nothing as facts.
            names = [column["name"] for column in columns if "[" not in column["type"] or "STRING" in column["type"]]
            listed = "".join(f", x.`{own.replace('`', '``')}` AS c{at}" for at, own in enumerate(names))
            if kind == "NODE":
                key = next(column["name"] for column in columns if column["primary key"])
                for number, row in enumerate(
                    database.query(f"MATCH (x:`{label}`) RETURN id(x){listed}").to_pylist(), 1
                ):
                    inner, *values = row.values()
                    properties = dict(zip(names, values, strict=True))
                    id_ = ids[inner["table"], inner["offset"]] = row_id(name, [properties[key]], scope)
                    own = properties[key]
                    graph.node(
                        id_, own if isinstance(own, str) else f"{name} {own}", {"type": name} | properties, number
                    )
            elif kind == "REL":
                rows = database.query(f"MATCH (a)-[x:`{label}`]->(b) RETURN id(a), id(b){listed}").to_pylist()
                for number, row in enumerate(rows, 1):
                    first, second, *values = row.values()
                    relation = next(
                        (str(v) for own, v in zip(names, values, strict=True) if v and own in _RELATION_NAMES), name
                    )
                    start, end = (ids[node["table"], node["offset"]] for node in (first, second))
                    graph.edge(start, relation, end, number)
                if others := [own for own in names if own not in _RELATION_NAMES]:
                    contents.skipped.append(f"the properties {', '.join(others)} of {name}; a fact has none")
            graph.finish()
    return contents
