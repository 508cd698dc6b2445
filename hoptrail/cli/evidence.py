"""Prints answers and chains of evidence, with the joining names highlighted."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from rich.text import Text

from hoptrail.cli.summaries import usage_line
from hoptrail.cli.terminal import console, counted, plain, say
from hoptrail.domain.results import Answer, Chain, Evidence, Fact, PagedEvidence, Passage
from hoptrail.domain.words import find_name, shorten

_JOIN = "bold yellow"
_MOST_LISTED = 12

ById = Mapping[str, Passage | Fact]


def print_result(result: Answer | PagedEvidence) -> None:
    for note in result.notes:
        say(note, "yellow")
    by_id: dict[str, Passage | Fact] = {own.id: own for own in result.passages} | {own.id: own for own in result.facts}
    if isinstance(result, Answer) and result.status != "evidence_only":
        _print_answer(result, by_id)
    elif by_id:
        _print_evidence(result, by_id)
    else:
        say("Nothing found. Try other words; `hoptrail status` shows what the store covers.")


def _print_answer(answer: Answer, by_id: ById) -> None:
    more = f", and {answer.total_answers - 50:,} more (--json lists all)" * (answer.total_answers > 50)
    style = "bold green" if answer.status == "answered" else "bold yellow"
    console.print(
        plain(f"{answer.status.capitalize()}: ", style)
        + plain(", ".join(answer.answers[:50]) + more or "not enough evidence"),
        soft_wrap=True,
    )
    _print_list("Missing or in doubt", answer.missing)
    _print_list("Rival readings", [f"{own.reading}: {', '.join(own.answers)}" for own in answer.rivals])
    if answer.citations:
        say("\nEvidence", "bold")
    for id_ in [id_ for id_ in answer.citations if id_ in by_id][:_MOST_LISTED]:
        _print_item("  ", by_id[id_], answer.answers[:50])
    _print_list("Steps", answer.steps)
    if answer.usage.model_calls:
        say(f"\n{usage_line(answer.usage)}.", "dim")


def _print_evidence(evidence: Evidence, by_id: ById) -> None:
    """The best chain in full, then the other chains, facts and passages in short."""
    best, *others = evidence.chains or [Chain(evidence=[next(iter(by_id))], joins=[])]
    say("Best chain", "bold")
    for place, id_ in enumerate(best.evidence):
        if place:
            join = best.joins[place - 1]
            console.print(plain("  ↓ ") + (plain(join, _JOIN) if join else plain("and, for the question", "dim")))
        _print_item(f"{place + 1}. ", by_id[id_], best.joins[max(place - 1, 0) : place + 1])
    if others:
        say("\nOther chains", "bold")
        for chain in others:
            _print_outline(chain, by_id)
    if rest := [own for own in by_id.values() if own.id not in best.evidence]:
        say("\nOther evidence", "bold")
        for own in rest:
            _print_item(
                "  ", own.model_copy(update={"text": shorten(own.text, 200)}) if isinstance(own, Passage) else own, ()
            )
    if evidence.leads:
        say("\nLeads", "bold")
        say("  " + ", ".join(f"{lead.name} ({counted(lead.documents, 'more document')})" for lead in evidence.leads))


def _print_list(heading: str, lines: Sequence[str]) -> None:
    if lines:
        say(f"\n{heading}", "bold")
        say("\n".join(f"  {line}" for line in lines))


def _print_outline(chain: Chain, by_id: ById) -> None:
    line = plain(f"  {_label(by_id[chain.evidence[0]])}")
    for join, id_ in zip(chain.joins, chain.evidence[1:], strict=True):
        line += plain(" → ") + plain(join, _JOIN) + plain(" → ") if join else plain(" + ")
        line += plain(_label(by_id[id_]))
    console.print(line, soft_wrap=True)


def _label(item: Passage | Fact) -> str:
    """A file goes by its path, and a row of a JSON Lines file by its title."""
    if isinstance(item, Fact):
        return f"{item.subject} -{item.relation}→ {item.object}"
    is_file = item.source.replace("\\", "/").endswith(item.document)
    return item.document if is_file else item.title or item.document


def _print_item(prefix: str, item: Passage | Fact, names: Iterable[str]) -> None:
    label = _label(item)
    if isinstance(item, Fact):
        console.print(
            plain(prefix) + _marked(label, names) + plain(f"  {PurePath(item.source).name}", "dim"), soft_wrap=True
        )
        return
    place = item.location if label == item.document else f"{item.document}, {item.location}"
    console.print(plain(prefix) + plain(label, "cyan") + plain(f"  {place}", "dim"), soft_wrap=True)
    for line in _marked(item.text, names).wrap(console, max(console.width - 4, 20)):
        line.rstrip()
        console.print(plain("    ") + line if line else line, soft_wrap=True)


def _marked(text: str, names: Iterable[str]) -> Text:
    marked = plain(text)
    for name in names:
        for start, end in find_name(name, text):
            marked.stylize(_JOIN, start, end)
    return marked
