"""SQLite: rows become entities, foreign keys relations, and long text documents."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from hoptrail.domain.ids import digest
from hoptrail.ingest.readers.contents import Contents
from hoptrail.ingest.readers.graphs.properties import PropertyTable, row_id

_TABLES = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'"
_ID_SUFFIX = re.compile(r"(?<=.)(?:_id|_ID|Id|ID)$")


@dataclass(frozen=True)
class _Reference:
    columns: tuple[str, ...]
    table: str
    ids: dict[tuple[str, ...], str]  # Of the rows referred to, by the values that refer to them.

    @property
    def relation(self) -> str:
        return _ID_SUFFIX.sub("", self.columns[0]) if len(self.columns) == 1 else self.table


def read(path: Path) -> Contents:
    # Even a read-only connection makes files beside a database in WAL mode, unless it is called immutable.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    contents = Contents()
    with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)) as database:
        database.text_factory = lambda data: data.decode(errors="replace")
        database.execute("BEGIN")  # One state of a database that is in use.
        reader = _Reader(database, digest(str(path), size=2))
        for table in reader.tables.values():
            reader.read(table, PropertyTable(contents, str(path), f"table {table}, row"), contents.problems)
    return contents


class _Reader:
    def __init__(self, database: sqlite3.Connection, scope: str) -> None:
        self._database, self._scope = database, scope
        self.tables = {name.lower(): name for (name,) in database.execute(f"{_TABLES} ORDER BY name")}

    def read(self, table: str, graph: PropertyTable, problems: list[str]) -> None:
        key, references = self._key(table), self._references(table)
        linking = {column for reference in references for column in reference.columns}
        rows = self._database.execute(f"SELECT {_listed(key)}, * FROM {_listed([table])}")
        columns = [description[0] for description in rows.description[len(key) :]]
        own = [column for column in columns if column not in linking and not (column in key and column.lower() == "id")]
        joins_two = len(references) == 2 and not set(own) - set(key)
        for number, row in enumerate(rows, 1):
            id_, values = row_id(table, row[: len(key)], self._scope), dict(zip(columns, row[len(key) :], strict=True))
            ends = {}
            for reference in references:
                wanted = [values[column] for column in reference.columns]
                if end := reference.ids.get(tuple(map(str, wanted))):
                    ends[reference.relation] = end
                elif None not in wanted:
                    problems.append(f"table {table}, row {number} refers to a row that {reference.table} lacks")
            if joins_two and len(ends) == 2:
                start, end = ends.values()
                graph.edge(start, table, end, number)
                continue
            properties = {"type": table} | {column: values[column] for column in own}
            graph.node(id_, " ".join(map(str, (table, *row[: len(key)]))), properties, number)
            for relation, end in ends.items():
                graph.edge(id_, relation, end, number)
        graph.finish()

    def _key(self, table: str) -> list[str]:
        found = self._database.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [table])
        return [name for (name,) in found] or ["rowid"]

    def _references(self, table: str) -> list[_Reference]:
        parts: defaultdict[tuple[int, str], list[tuple[str, str | None]]] = defaultdict(list)
        query = (
            'SELECT f.id, f."table", c.name, f."to" FROM pragma_foreign_key_list(?1) f '
            'JOIN pragma_table_info(?1) c ON lower(c.name) = lower(f."from") ORDER BY c.cid'
        )
        for number, other, column, theirs in self._database.execute(query, [table]):
            if other.lower() in self.tables:
                parts[number, self.tables[other.lower()]].append((column, theirs))
        references = []
        for (_, other), pairs in parts.items():
            key = self._key(other)
            wanted = [theirs for _, theirs in pairs if theirs] or key
            rows = self._database.execute(f"SELECT {_listed([*wanted, *key])} FROM {_listed([other])}")
            ids = {tuple(map(str, row[: len(wanted)])): row_id(other, row[len(wanted) :], self._scope) for row in rows}
            references.append(_Reference(tuple(column for column, _ in pairs), other, ids))
        return references


def _listed(names: list[str]) -> str:
    return ", ".join('"' + name.replace('"', '""') + '"' for name in names)
