"""Spreadsheets, sheet by sheet."""

from datetime import datetime, time
from pathlib import Path

from python_calamine import CalamineWorkbook

from hoptrail.domain.errors import UnreadableFileError
from hoptrail.domain.limits import TABLE_ROWS
from hoptrail.ingest.readers.contents import Contents, Section, paged
from hoptrail.ingest.readers.documents.office import check_package
from hoptrail.ingest.readers.documents.tables import table_lines


def read(path: Path) -> Contents:
    check_package(path)
    sheets = []
    numbers: list[int] = []
    with CalamineWorkbook.from_path(path) as book:
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name)
            if sheet.height > TABLE_ROWS:
                raise UnreadableFileError(f"its sheet {name} has more than the limit of {TABLE_ROWS:,} rows; split it")
            rows = sheet.to_python(skip_empty_area=False)
            if lines := dict(table_lines((number, [*map(_text, row)]) for number, row in enumerate(rows, 1))):
                sheets.append((Section(0, 0, (name,), f"sheet {name}"), "\n".join(lines.values())))
                numbers += lines
    return Contents([paged(sheets, path.stem, "row", numbers)])


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # The digits that a spreadsheet shows.
    return str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)
