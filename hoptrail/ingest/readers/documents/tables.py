"""Tables as text: a line per row, in which every value keeps its column's name."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median_high

from hoptrail.domain.words import one_line

Row = tuple[int, Sequence[str]]  # With its number in the file.

_LOOKED_AT = 50


def table_lines(rows: Iterable[Row]) -> Iterator[tuple[int, str]]:
    filled = [(number, cells) for number, cells in rows if any(map(str.strip, cells))]
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in filled[:_LOOKED_AT]]
    # A title above the header fills fewer cells than the rows do.
    enough = min(2, max(widths), median_high(widths)) if filled else 0
    at = next((at for at, width in enumerate(widths) if width >= max(enough, 0.6 * median_high(widths))), 0)
    for number, cells in filled[: at + 1]:
        yield number, _line(cells, ())
    for number, cells in filled[at + 1 :]:
        yield number, _line(cells, filled[at][1])


def _line(cells: Sequence[str], header: Sequence[str]) -> str:
    names = (one_line(header[at]) if at < len(header) else "" for at in range(len(cells)))
    named = [
        f"{name}: {value}" if name else value
        for name, cell in zip(names, cells, strict=True)
        if (value := one_line(cell))
    ]
    return f"| {' | '.join(named)} |"
