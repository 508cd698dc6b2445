"""RDF in every syntax that pyoxigraph parses."""

import io
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import pyoxigraph as ox

from hoptrail.domain import rdf
from hoptrail.domain.errors import UnreadableFileError
from hoptrail.domain.ids import digest
from hoptrail.ingest.readers.contents import Contents, Facts

_BY_LINE = (ox.RdfFormat.N_TRIPLES, ox.RdfFormat.N_QUADS)


class _LineByLine(io.BytesIO):
    """The parser gives no line for a triple, but it streams, so the line that it last asked for is the one."""

    line = 0
    _at_start = True

    def read(self, size: int | None = -1) -> bytes:
        data = self.readline(size)
        self.line += self._at_start and bool(data)
        self._at_start = data.endswith(b"\n")
        return data


def read(path: Path) -> Contents:
    syntax = ox.RdfFormat.from_extension(path.suffix.lower()[1:]) or ox.RdfFormat.RDF_XML
    data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    contents, facts = Contents(), Facts("line")
    blanks: dict[str, str] = {}
    scope = f"{rdf.BLANK}{digest(str(path), size=4)}n"

    def id_of(term: object) -> str:
        if isinstance(term, ox.BlankNode):  # The parser's own ids are random, and mean nothing in another file.
            return blanks.setdefault(term.value, f"{scope}{len(blanks)}")
        if isinstance(term, ox.NamedNode):
            return unquote(term.value.removeprefix(rdf.LOCAL)) if term.value.startswith(rdf.LOCAL) else term.value
        return term.value if isinstance(term, ox.Literal) else str(term)

    quads = _each_line(data, syntax, contents.problems) if syntax in _BY_LINE else _whole(data, syntax, path)
    for line, quad in quads:
        term, datatype = quad.object, ""
        if isinstance(term, ox.Literal):
            datatype = f"@{term.language}" if term.language else term.datatype.value
        elif isinstance(term, ox.Triple):
            datatype = rdf.STRING
        facts.add(id_of(quad.subject), id_of(quad.predicate), id_of(term), datatype, line)
    contents.facts.append(facts.table(str(path)))
    return contents


def _each_line(data: bytes, syntax: ox.RdfFormat, problems: list[str]) -> Iterator[tuple[int, ox.Quad]]:
    for number, line in enumerate(data.splitlines(), 1):
        try:
            yield from [(number, quad) for quad in ox.parse(line, syntax)]
        except SyntaxError as error:
            problems.append(f"line {number} is not valid {syntax.name} ({error.msg.partition(': ')[2] or error.msg})")


def _whole(data: bytes, syntax: ox.RdfFormat, path: Path) -> Iterator[tuple[int, ox.Quad]]:
    """Statements depend on what came before them, so one error refuses the file."""
    lines = _LineByLine(data)
    try:
        for quad in ox.parse(lines, syntax, base_iri=path.as_uri()):
            yield lines.line, quad
    except SyntaxError as error:
        raise UnreadableFileError(
            f"it is not valid {syntax.name} at line {error.lineno or lines.line} ({error.msg})"
        ) from error
