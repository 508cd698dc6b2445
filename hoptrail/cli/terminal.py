"""Writes to the terminal. Text from files is never read as markup or as control codes."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from hoptrail.domain.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

console = Console(markup=False, emoji=False, highlight=False)


def plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("\ufffd", text), style)


def say(text: str = "", style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar per stage on stderr, if a person is watching."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as bars

    columns = (
        bars.TextColumn("{task.description:<18}"),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
    )
    display = bars.Progress(*columns, console=Console(stderr=True), transient=True)
    tasks: dict[str, bars.TaskID] = {}

    def report(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            display.start()  # Not before, since a question may be put to the person first.
            tasks[stage] = display.add_task(stage)
        display.update(tasks[stage], completed=done, total=total)

    try:
        yield report
    finally:
        display.stop()
