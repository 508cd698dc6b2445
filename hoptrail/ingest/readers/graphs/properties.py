"""Nodes with properties, as facts and documents. Databases and GraphML share this."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal

from hoptrail.domain import rdf
from hoptrail.domain.errors import UnreadableFileError
from hoptrail.domain.limits import FACT_ROWS, VALUE_CHARACTERS
from hoptrail.domain.words import name_key
from hoptrail.ingest.readers.contents import Contents, Facts, whole
from hoptrail.ingest.readers.graphs.values import type_values

# The properties that name a node, best first.
_NAMES = (("name",), ("full name",), ("display name",), ("title",), ("label",), ("first name", "last name"))


class PropertyTable:
    """The nodes or edges of one table."""

    def __init__(self, contents: Contents, source: str, unit: str) -> None:
        self._contents, self._source = contents, source
        self._facts = Facts(unit)
        self._texts = Facts(unit)

    def node(self, id_: str, fallback_name: str, properties: Mapping[str, object], row: int) -> None:
        if row > FACT_ROWS:
            raise UnreadableFileError(f"it has more than the limit of {FACT_ROWS:,} rows in a table")
        columns, name = _name(properties)
        name = name or fallback_name
        if name != id_:
            self._facts.add(id_, rdf.LABEL, name, rdf.STRING, row)
        for column, value in properties.items():
            for item in value if isinstance(value, list) else [value]:
                if columns != [column]:
                    self._property(id_, name, column, item, row)

    def edge(self, start: str, relation: str, end: str, row: int) -> None:
        self._facts.add(start, relation, end, "", row)

    def prose(self, title: str, text: str, id_: str, row: int) -> None:
        if text.strip():
            self._contents.documents.append(whole(text, title, f"{self._facts.unit} {row}", id_))

    def finish(self) -> None:
        # Databases keep dates in text columns, and a graph file keeps everything so.
        self._contents.problems += type_values(self._texts, decimal_comma_likely=False)
        self._texts.datatypes = [datatype or rdf.STRING for datatype in self._texts.datatypes]
        self._contents.facts += (self._facts.table(self._source), self._texts.table(self._source))

    def _property(self, id_: str, name: str, column: str, value: object, row: int) -> None:
        if isinstance(value, bool):
            self._facts.add(id_, column, str(value).lower(), rdf.XSD + "boolean", row)
        elif isinstance(value, int | float | Decimal):
            self._facts.add(id_, column, str(value), rdf.INTEGER if isinstance(value, int) else rdf.DOUBLE, row)
        elif isinstance(value, str) and len(value) > VALUE_CHARACTERS:
            self.prose(name, value, f"{id_}/{column}", row)
        elif isinstance(value, str | date) and (text := str(value).strip()):
            self._texts.add(id_, column, text, "", row)


def row_id(table: str, key: Iterable[object], scope: str) -> str:
    """The scope keeps the rows of two databases apart."""
    return f"{table}/{'/'.join(map(str, key))}#{scope}"


def _name(properties: Mapping[str, object]) -> tuple[list[str], str]:
    texts = {
        name_key(column).replace(" ", ""): (column, value.strip())
        for column, value in properties.items()
        if isinstance(value, str) and 0 < len(value.strip()) <= VALUE_CHARACTERS
    }
    suffixed = ((column,) for column in texts if column.endswith(("name", "title")))
    for parts in (*_NAMES, *suffixed):
        if all(found := [texts.get(part.replace(" ", "")) for part in parts]):
            return [own[0] for own in found if own], " ".join(own[1] for own in found if own)
    return [], ""
