"""Writes all facts as CSV or RDF, in a form that `ingest` reads back."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import pyarrow as pa

from hoptrail.domain import rdf
from hoptrail.domain.graph import Sort
from hoptrail.storage.files import replacing

SUFFIXES = (".csv", ".tsv", ".ttl", ".nt", ".rdf", ".jsonld")
_COLUMNS = ["subject", "relation", "object", "datatype"]
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_PLAIN_NUMBER = re.compile(r"-[\d.]+(?:[eE][-+]?\d+)?")


def export_facts(facts: pa.Table, path: Path) -> None:
    ordered = pa.table({name: facts[name].cast(pa.string()) for name in _COLUMNS}).group_by(_COLUMNS).aggregate([])
    ordered = ordered.sort_by([(name, "ascending") for name in _COLUMNS])
    rows = (row for batch in ordered.to_batches(50_000) for row in zip(*batch.to_pydict().values(), strict=True))
    with replacing(path) as draft:
        if path.suffix.lower() in (".csv", ".tsv"):
            _write_table(rows, draft, "\t" if path.suffix.lower() == ".tsv" else ",")
        else:
            _write_rdf(rows, draft, path.suffix.lower()[1:])


def as_written(cell: str) -> str:
    """Undoes the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _write_table(rows: Iterator[tuple[str, ...]], path: Path, delimiter: str) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        table.writerow(_COLUMNS)
        for *cells, datatype in rows:
            guarded = ("'" * bool(_FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell)) + cell for cell in cells)
            table.writerow([*guarded, datatype.replace(rdf.XSD, "").replace("@", "text@", 1) or Sort.ENTITY])


def _write_rdf(rows: Iterator[tuple[str, ...]], path: Path, extension: str) -> None:
    import pyoxigraph as ox

    def iri(id_: str) -> ox.NamedNode:
        with suppress(ValueError):
            if rdf.is_iri(id_):
                return ox.NamedNode(id_)
        return ox.NamedNode(rdf.LOCAL + quote(id_, safe=""))

    def node(id_: str) -> ox.NamedNode | ox.BlankNode:
        return ox.BlankNode(f"b{id_.encode().hex()}") if id_.startswith(rdf.BLANK) else iri(id_)

    def term(text: str, datatype: str) -> ox.NamedNode | ox.BlankNode | ox.Literal:
        if datatype.startswith("@"):
            return ox.Literal(text, language=datatype[1:])
        return ox.Literal(text, datatype=iri(datatype)) if datatype else node(text)

    triples = (ox.Triple(node(subject), iri(relation), term(*value)) for subject, relation, *value in rows)
    ox.serialize(triples, path, ox.RdfFormat.from_extension(extension))
