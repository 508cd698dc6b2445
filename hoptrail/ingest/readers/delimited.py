"""CSV and TSV. A header of subject, relation and object makes it a graph; any other table is a document."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from hoptrail.domain import limits
from hoptrail.domain.errors import UnreadableFileError
from hoptrail.ingest.readers.contents import Contents, Section, paged
from hoptrail.ingest.readers.documents.tables import Row, table_lines
from hoptrail.ingest.readers.graphs.triples import triple_columns, triples_of
from hoptrail.ingest.readers.text import check_rows, read_text

_DELIMITERS = "\t,;|"
_EXCEL_HINT = re.compile(r"\Asep=.$", re.MULTILINE)
_LOOKED_AT = 50
_SAMPLE_CHARACTERS = 200_000

csv.field_size_limit(limits.FILE_BYTES)


def read(path: Path) -> Contents:
    text = _EXCEL_HINT.sub("", read_text(path))
    contents = Contents()
    samples = {mark: list(islice(_rows(text[:_SAMPLE_CHARACTERS], mark, []), _LOOKED_AT)) for mark in _DELIMITERS}
    delimiter = max(samples, key=lambda mark: _regularity(samples[mark]))
    for mark in dict.fromkeys(delimiter + _DELIMITERS):
        for at, (number, cells) in enumerate(samples[mark]):
            # Rows of data above it would make it a row of some other table.
            if triple_columns(cells) and not any(sum(map(bool, above)) > 2 for _, above in samples[mark][:at]):
                check_rows(text, limits.FACT_ROWS)
                rows = (row for row in _rows(text, mark, contents.problems) if row[0] > number)
                return triples_of(cells, rows, str(path), contents, decimal_comma_likely=mark == ";")
    check_rows(text, limits.TABLE_ROWS)
    lines = dict(table_lines(_rows(text, delimiter, contents.problems)))
    if not lines and text.strip() and contents.problems:
        raise UnreadableFileError(contents.problems[0])
    contents.documents.append(paged([(Section(0, 0), "\n".join(lines.values()))], path.stem, "row", list(lines)))
    return contents


def _rows(text: str, delimiter: str, problems: list[str]) -> Iterator[Row]:
    """Rows by the line on which they start. A stray quote costs one row, not all that follow it."""
    lines = io.StringIO(text).readlines()
    done = 0
    while done < len(lines):
        first = done
        reader = csv.reader(
            map(lines.__getitem__, range(done, len(lines))), delimiter=delimiter, strict=True, skipinitialspace=True
        )
        try:
            for cells in reader:
                if any(cells):
                    yield done + 1, cells
                done = first + reader.line_num
        except csv.Error:
            done += 1
            if delimiter == "\t":  # Most programs write tab-separated values with no quoting at all.
                yield done, lines[done - 1].rstrip("\n").split("\t")
            else:
                problems.append(f"row {done} has a stray or unclosed quote; write a quote within a value twice")


def _regularity(rows: list[Row]) -> tuple[int, int]:
    """How many rows agree on a width of several cells, and that width."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(chain([(0, 0)], ((count, width) for width, count in widths.items())))
