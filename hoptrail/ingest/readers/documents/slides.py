"""PowerPoint, slide by slide, with tables and speaker notes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pptx

from hoptrail.domain.words import one_line
from hoptrail.ingest.readers.contents import Contents, Section, paged
from hoptrail.ingest.readers.documents.office import check_package


def read(path: Path) -> Contents:
    check_package(path)
    slides = []
    for number, slide in enumerate(pptx.Presentation(str(path)).slides, 1):
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        lines = [*_lines(slide.shapes), notes.text if notes else ""]
        headings = (one_line(slide.shapes.title.text),) if slide.shapes.title else ()
        slides.append((Section(0, 0, headings, f"slide {number}"), "\n".join(filter(None, lines)).replace("\v", "\n")))
    return Contents([paged(slides, path.stem)])


def _lines(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _lines(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            yield from (f"| {' | '.join(one_line(cell.text) for cell in row.cells)} |" for row in shape.table.rows)
