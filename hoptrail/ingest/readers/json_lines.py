"""JSON Lines: one document a row, as `{id, title, text}`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hoptrail.domain.limits import TITLE_CHARACTERS
from hoptrail.ingest.readers.document import Contents, Document, Section, read_text


def json_rows(path: Path, problems: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line number and lower-case keys. Other lines are added to `problems`."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            problems.append(f"line {number} is not valid JSON ({getattr(error, 'msg', 'too large')})")
            continue
        if isinstance(row, dict):
            yield number, {key.strip().lower(): value for key, value in row.items()}
        else:
            problems.append(f"line {number} is not a JSON object")


def as_text(value: object) -> str:
    """A JSON string or number as text that can be stored, and anything else as empty."""
    return str(value).encode(errors="replace").decode() if isinstance(value, str | int | float) else ""


def read_json_lines(path: Path) -> Contents:
    contents = Contents()
    first_lines: dict[str, int] = {}
    for number, row in json_rows(path, contents.problems):
        text = as_text(row.get("text"))
        row_id = as_text(row.get("id")).strip() or f"{path.name}:{number}"
        if not text.strip():
            contents.problems.append(f'line {number} has no "text"; a row is {{"id", "title", "text"}}')
        elif len(row_id) > TITLE_CHARACTERS:
            contents.problems.append(f"line {number} has an id of over {TITLE_CHARACTERS} characters")
        elif first_lines.setdefault(row_id, number) != number:
            contents.problems.append(f"line {number} repeats the id of line {first_lines[row_id]}")
        else:
            title, whole = as_text(row.get("title")), [Section(0, len(text))]
            contents.documents.append(Document(text, title, whole, row_id=row_id, location=f"line {number}"))
    return contents
