"""What a reader makes of a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from hoptrail.storage.manifest import Kind
from hoptrail.storage.schemas import SCHEMAS


@dataclass(frozen=True)
class Section:
    """A span of a document that no chunk crosses."""

    start: int
    end: int
    headings: tuple[str, ...] = ()
    place: str = ""  # Such as "page 3" or "sheet Costs".


@dataclass(frozen=True)
class Document:
    text: str
    title: str  # As the content states it. If it is empty, the first of `names` is shown.
    sections: list[Section]
    names: tuple[str, ...] = ()  # What else it goes by: its file name and aliases.
    row_id: str = ""  # Set when a file holds several documents.
    unit: str = "line"  # What a location counts within its place; empty if the place is all there is.
    numbers: Sequence[int] = ()  # Of each line of the text, unless they simply count from 1.


@dataclass
class Facts:
    """Columns of triples. A datatype is an IRI, `@` and a language, or empty for an entity."""

    unit: str  # What the rows count.
    subjects: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    objects: list[str] = field(default_factory=list)
    datatypes: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)

    def add(self, subject: str, relation: str, object_: str, datatype: str, row: int) -> None:
        self.subjects.append(subject)
        self.relations.append(relation)
        self.objects.append(object_)
        self.datatypes.append(datatype)
        self.rows.append(row)

    def table(self, source: str) -> pa.Table:
        first = np.zeros(len(self.rows), np.int32)
        same = (pa.DictionaryArray.from_arrays(first, [text]) for text in (source, self.unit))
        return pa.table(
            [self.subjects, self.relations, self.objects, self.datatypes, *same, self.rows], schema=SCHEMAS[Kind.FACTS]
        )


@dataclass
class Contents:
    documents: list[Document] = field(default_factory=list)
    facts: list[pa.Table] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # Parts that could not be read, each with its cause.
    skipped: list[str] = field(default_factory=list)  # Parts that are passed over by design.


def whole(text: str, title: str, place: str, row_id: str = "") -> Document:
    """A document that is one row of its file."""
    return Document(text, title, [Section(0, len(text), place=place)], row_id=row_id, unit="")


def paged(pages: Sequence[tuple[Section, str]], name: str, unit: str = "", numbers: Sequence[int] = ()) -> Document:
    """A document from texts that each have a place and headings. The spans are filled in."""
    sections, start = [], 0
    for section, text in pages:
        sections.append(Section(start, start + len(text), section.headings, section.place))
        start += len(text) + 1
    return Document("\n".join(text for _, text in pages), "", sections, (name,), unit=unit, numbers=numbers)
