"""Triples from rows of plain strings."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter

from hoptrail.domain import rdf
from hoptrail.domain.graph import Sort
from hoptrail.domain.limits import TITLE_CHARACTERS
from hoptrail.domain.words import one_line
from hoptrail.ingest.readers.contents import Contents, Facts
from hoptrail.ingest.readers.graphs.values import type_values
from hoptrail.storage.fact_export import as_written

_SPELLINGS = (
    ("subject", "head", "source", "from"),
    ("relation", "predicate", "relationship", "relationtype"),
    ("object", "tail", "target", "to"),
)
_STATED_ENTITY = "entity"  # In a `datatype` column, where an empty cell means that the type is to be inferred.
_LANGUAGE = re.compile(r"(?:text)?(@[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*)")


def triple_columns(header: Sequence[str]) -> tuple[int, ...]:
    """The places of subject, relation and object, or nothing if the header lacks one."""
    names = [name.strip().lower() for name in header]
    places = [next((names.index(name) for name in spellings if name in names), -1) for spellings in _SPELLINGS]
    return () if -1 in places else tuple(places)


def triples_of(
    header: Sequence[str],
    rows: Iterable[tuple[int, Sequence[str]]],
    source: str,
    contents: Contents,
    *,
    decimal_comma_likely: bool,
) -> Contents:
    places, names = triple_columns(header), [name.strip().lower() for name in header]
    typed = names.index("datatype") if "datatype" in names else None
    if others := [name.strip() for at, name in enumerate(header) if name.strip() and at not in (*places, typed)]:
        contents.skipped.append(f"its columns {', '.join(others)}; a fact is a subject, a relation and an object")
    pick, needed, width = itemgetter(*places), max(places), len(header)
    facts = Facts("row")
    for number, cells in rows:
        if len(cells) <= needed or (len(cells) > width and any(map(str.strip, cells[width:]))):
            if any(map(str.strip, cells)):
                contents.problems.append(f"row {number} has {len(cells)} cells where the header has {width}")
        elif cells != header:
            subject, relation, object_ = pick(cells) if typed is None else map(as_written, pick(cells))
            datatype = cells[typed] if typed is not None and typed < len(cells) else ""
            add_triple(facts, subject, relation, object_, datatype and datatype_of(datatype), number, contents.problems)
    return finish_triples(facts, source, contents, decimal_comma_likely=decimal_comma_likely)


def datatype_of(written: str) -> str:
    """From `integer`, `xsd:date`, `text@de`, `entity` or an IRI. Any other is inferred."""
    name = written.strip().removeprefix("xsd:")
    if language := _LANGUAGE.fullmatch(name):
        return language[1].lower()
    if name == _STATED_ENTITY or rdf.is_iri(name):
        return name
    return rdf.XSD + name if name in ("string", "boolean") or rdf.sort_of(name) in (Sort.NUMBER, Sort.DATE) else ""


def add_triple(
    facts: Facts, subject: str, relation: str, object_: str, datatype: str, row: int, problems: list[str]
) -> None:
    subject, relation, object_ = subject.strip(), relation.strip(), object_ if datatype else object_.strip()
    if not (datatype or (subject.isascii() and object_.isascii())):  # A no-break space would make another entity.
        subject, object_ = one_line(subject), one_line(object_)
    if subject and relation and (object_ or datatype) and len(relation) <= TITLE_CHARACTERS:
        facts.add(subject, relation, object_, datatype, row)
    elif len(relation) > TITLE_CHARACTERS:
        problems.append(f"{facts.unit} {row} has a relation of over {TITLE_CHARACTERS} characters")
    elif subject or relation or object_:
        problems.append(
            f"{facts.unit} {row} has no {'object' if subject and relation else 'relation' if subject else 'subject'}"
        )


def finish_triples(facts: Facts, source: str, contents: Contents, *, decimal_comma_likely: bool = False) -> Contents:
    contents.problems += type_values(facts, decimal_comma_likely)
    if _STATED_ENTITY in facts.datatypes:
        facts.datatypes = ["" if datatype == _STATED_ENTITY else datatype for datatype in facts.datatypes]
    contents.facts.append(facts.table(source))
    return contents
