"""Prints the results of ingest, status and eval."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hoptrail.cli.terminal import console, counted, plain, say
from hoptrail.domain.results import IngestReport, Problem, Status

if TYPE_CHECKING:
    from hoptrail.evaluation.report import Report


def print_ingest(report: IngestReport) -> None:
    skipped: defaultdict[str, list[str]] = defaultdict(list)
    for problem in report.skipped:
        skipped[problem.reason].append(problem.path)
    for reason, paths in skipped.items():
        say(f"Skipped, {reason}:", "bold")
        say("\n".join(f"  {path}" for path in paths))
    _print_problems(report.failed)
    _print_notes(report.notes)
    say(
        f"Files: {report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged, "
        f"{report.removed:,} removed, {len(report.skipped):,} skipped, "
        f"{len({problem.path for problem in report.failed}):,} with problems. "
        f"Embedded {counted(report.embedded, 'passage')}. Took {report.seconds:.1f} s."
    )
    say(f"{report.store} holds {counted(report.passages, 'passage')} of {counted(report.documents, 'document')}.")


def print_status(status: Status) -> None:
    rows = {
        "Store": f"{status.store} (format {status.format}, generation {status.generation})",
        "Holds": f"{counted(status.files, 'file')}, {counted(status.documents, 'document')}, "
        f"{counted(status.passages, 'passage')}, {counted(status.names, 'name')}",
        "Encoder": f"{status.encoder}, {counted(status.pending_vectors, 'vector')} pending",
        "Sources": ", ".join(f"{root.path} ({counted(root.files, 'file')})" for root in status.sources),
        "Main entities": ", ".join(status.main_entities),
    }
    for label, value in rows.items():
        if value:
            console.print(plain(f"{label:<15}", "bold") + plain(value), soft_wrap=True)
    _print_problems(status.failed)
    _print_notes(status.notes)


def print_scores(report: "Report") -> None:
    from rich.table import Table

    _print_notes(report.notes)
    table = Table("", box=None, pad_edge=False)
    for heading in ("questions", *report.overall.scores):
        table.add_column(heading, justify="right")
    for name, summary in (("all", report.overall), *report.by_type.items()):
        scores = (
            f"{summary.scores[metric]:.1f}" if metric in summary.scores else "-" for metric in report.overall.scores
        )
        table.add_row(plain(name), str(summary.questions), *scores)
    console.print(table)
    say(f"Latency: median {report.median_ms:.1f} ms, 95th percentile {report.p95_ms:.1f} ms.")
    if report.worst_misses:
        say("\nWorst misses", "bold")
    for miss in report.worst_misses:
        say(f"  {miss.id}: {miss.question}")
        say(
            f"    expected {', '.join(miss.expected)}\n    returned {', '.join(miss.returned) or 'nothing'}",
            "dim",
        )


def _print_problems(problems: Sequence[Problem]) -> None:
    if problems:
        say("Failed:", "bold red")
        say("\n".join(f"  {problem.path}: {problem.reason}" for problem in problems))


def _print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        say(note, "yellow")
