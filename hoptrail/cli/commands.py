"""One function per command. Each returns the exit status."""

from argparse import Namespace
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel

from hoptrail.api import Hoptrail
from hoptrail.cli.evidence import print_evidence
from hoptrail.cli.summaries import print_ingest, print_scores, print_status
from hoptrail.cli.terminal import progress_bars
from hoptrail.domain.errors import InputError
from hoptrail.domain.results import IngestReport

Result = TypeVar("Result", bound=BaseModel)


def ingest(hoptrail: Hoptrail, arguments: Namespace) -> int:
    with progress_bars() as progress:
        report = hoptrail.ingest(*arguments.paths, progress=progress)
    return _finish_ingest(report, arguments)


def reembed(hoptrail: Hoptrail, arguments: Namespace) -> int:
    with progress_bars() as progress:
        report = hoptrail.reembed(progress=progress)
    return _finish_ingest(report, arguments)


def ask(hoptrail: Hoptrail, arguments: Namespace) -> int:
    _show(hoptrail.find_evidence(" ".join(arguments.question), arguments.limit), print_evidence, arguments)
    return 0


def evaluate(hoptrail: Hoptrail, arguments: Namespace) -> int:
    from hoptrail.evaluation import report
    from hoptrail.evaluation.questions import read_questions

    questions = read_questions(arguments.questions)
    types = {question.type for question in questions}
    if unknown := set(arguments.type) - types:
        raise InputError(f"No question has the type {min(unknown)!r}. The types are: {', '.join(sorted(types))}.")
    chosen = [question for question in questions if question.type in (arguments.type or types)]
    with progress_bars() as progress:
        scores = report.evaluate(hoptrail, chosen, progress)
    _show(scores, print_scores, arguments)
    return 0


def status(hoptrail: Hoptrail, arguments: Namespace) -> int:
    found = hoptrail.status()
    while found.cursor:  # A terminal has no reply budget, so list every problem.
        more = hoptrail.status(found.cursor)
        found = more.model_copy(update={"failed": found.failed + more.failed})
    _show(found, print_status, arguments)
    return 0


def _finish_ingest(report: IngestReport, arguments: Namespace) -> int:
    _show(report, print_ingest, arguments)
    return 1 if report.failed or report.pending_vectors else 0


def _show(result: Result, printer: Callable[[Result], None], arguments: Namespace) -> None:
    if arguments.json:
        print(result.model_dump_json(indent=2))
    else:
        printer(result)


COMMANDS: dict[str, Callable[[Hoptrail, Namespace], int]] = {
    "ingest": ingest,
    "reembed": reembed,
    "ask": ask,
    "eval": evaluate,
    "status": status,
}
