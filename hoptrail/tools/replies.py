"""What all replies share. A client may pass on only the text or only the structure, so each is complete."""

import re
from collections.abc import Iterable

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel

from hoptrail.domain.results import Chain, Passage

_FENCES = [(mark, re.compile(mark + "{3,}")) for mark in "`~"]


def reply(result: BaseModel, *blocks: str, next_step: str) -> CallToolResult:
    text = "\n\n".join(block for block in (*blocks, f"Next: {next_step}") if block)
    return CallToolResult(
        content=[TextContent(type="text", text=text)],
        structured_content=result.model_dump(mode="json") | {"next": next_step},
    )


def listed(heading: str, lines: Iterable[str]) -> str:
    """A heading over a list, or nothing if the list is empty."""
    body = "".join(f"\n- {line}" for line in lines)
    return body and f"{heading}:{body}"


def quoted(passages: Iterable[Passage]) -> str:
    return "\n\n".join(map(_quote, passages))


def _quote(passage: Passage) -> str:
    # A fence that the text cannot close keeps it verbatim, and keeps it from passing for our own words.
    fence = min((mark * (max(map(len, runs.findall(passage.text)), default=2) + 1) for mark, runs in _FENCES), key=len)
    place = f"document {passage.document}, {passage.location} of {passage.source}"
    return f"[{passage.id}] {passage.title} ({place})".replace("\n", " ") + f"\n{fence}\n{passage.text}\n{fence}"


def chain_line(chain: Chain) -> str:
    arrows = [f" -[{join}]-> " if join else " + " for join in chain.joins]
    return "".join(arrow + id_ for arrow, id_ in zip(["", *arrows], chain.evidence, strict=True))


def extent(shown: int, total: int, cursor: str) -> str:
    if shown == total:
        return f"All {total:,} shown."
    return f"Partial list: {shown} of {total:,} shown." + (
        f' More: cursor="{cursor}".' if cursor else " This is the last page."
    )
