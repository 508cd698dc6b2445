"""Prints chains of evidence, with the joining names highlighted."""

from collections.abc import Iterable

from rich.text import Text

from hoptrail.cli.terminal import console, counted, plain, say
from hoptrail.domain.results import Chain, PagedEvidence, Passage
from hoptrail.domain.words import find_name, shorten

_JOIN = "bold yellow"


def print_evidence(evidence: PagedEvidence) -> None:
    """The best chain in full, then the other chains and passages in short."""
    for note in evidence.notes:
        say(note, "yellow")
    if not evidence.passages:
        say("Nothing found. Try other words; `hoptrail status` shows what the store covers.")
        return
    by_id = {passage.id: passage for passage in evidence.passages}
    best, *others = evidence.chains or [Chain(evidence=[evidence.passages[0].id], joins=[])]
    _print_chain(best, by_id)
    if others:
        say("\nOther chains", "bold")
        for chain in others:
            _print_outline(chain, by_id)
    if rest := [passage for passage in evidence.passages if passage.id not in best.evidence]:
        say("\nOther passages", "bold")
        for passage in rest:
            _print_heading("  ", passage)
            _print_indented(plain(shorten(passage.text, 200), "dim"))
    if evidence.leads:
        say("\nLeads", "bold")
        say("  " + ", ".join(f"{lead.name} ({counted(lead.documents, 'more document')})" for lead in evidence.leads))


def _print_chain(chain: Chain, by_id: dict[str, Passage]) -> None:
    say("Best chain", "bold")
    for place, id_ in enumerate(chain.evidence):
        if place:
            join = chain.joins[place - 1]
            console.print(plain("  ↓ ") + (plain(join, _JOIN) if join else plain("and, for the question", "dim")))
        _print_heading(f"{place + 1}. ", by_id[id_])
        _print_text(by_id[id_].text, chain.joins[max(place - 1, 0) : place + 1])


def _print_outline(chain: Chain, by_id: dict[str, Passage]) -> None:
    line = plain(f"  {_label(by_id[chain.evidence[0]])}")
    for join, id_ in zip(chain.joins, chain.evidence[1:], strict=True):
        line += plain(" → ") + plain(join, _JOIN) + plain(" → ") if join else plain(" + ")
        line += plain(_label(by_id[id_]))
    console.print(line, soft_wrap=True)


def _label(passage: Passage) -> str:
    """A file goes by its path, and a row of a JSON Lines file by its title."""
    is_file = passage.source.replace("\\", "/").endswith(passage.document)
    return passage.document if is_file else passage.title or passage.document


def _print_heading(prefix: str, passage: Passage) -> None:
    label = _label(passage)
    place = passage.location if label == passage.document else f"{passage.document}, {passage.location}"
    console.print(plain(prefix) + plain(label, "cyan") + plain(f"  {place}", "dim"), soft_wrap=True)


def _print_text(text: str, names: Iterable[str]) -> None:
    marked = plain(text)
    for name in names:
        for start, end in find_name(name, text):
            marked.stylize(_JOIN, start, end)
    _print_indented(marked)


def _print_indented(text: Text) -> None:
    for line in text.wrap(console, max(console.width - 4, 20)):
        line.rstrip()
        console.print(plain("    ") + line if line else line, soft_wrap=True)
