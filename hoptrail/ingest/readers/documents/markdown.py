"""Markdown, with its headings and the title and aliases of its front matter."""

import re
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import yaml
from markdown_it import MarkdownIt

from hoptrail.ingest.readers.contents import Contents, Document, Section
from hoptrail.ingest.readers.text import read_text

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_LONGEST_FRONT_MATTER = 50_000
_MARKUP = re.compile(r"[*`]|\[\[|\]\]|\[([^\]]*)\]\([^)]*\)")
_blocks = MarkdownIt("commonmark").enable("table").disable("inline")


class _Heading(NamedTuple):
    level: int
    text: str
    start: int
    end: int


def read(path: Path) -> Contents:
    return Contents([markdown_document(read_text(path), path.stem)])


def markdown_document(text: str, name: str) -> Document:
    front = _FRONT_MATTER.match(text, endpos=_LONGEST_FRONT_MATTER)
    fields = _fields(front[1] or "") if front else {}
    headings = _headings(text, front.end() if front else 0)
    top = [heading.text for heading in headings[:1] if heading.level == 1 and heading.text]
    title, *names = *(_strings(fields.get("title"))[:1] + top or [""]), name
    for field in ("aliases", "alias"):
        value = fields.get(field)
        names += _strings(value.split(",") if isinstance(value, str) else value)
    return Document(text, title, _sections(text, headings, front.end() if front else 0), (*names,))


def _fields(front_matter: str) -> dict[str, object]:
    try:
        # BaseLoader reads every value as text, so that a title such as `No` or `1.10` stays as written.
        fields = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}  # Then it is ordinary text between two rules, and is indexed as such.
    return {name.lower(): value for name, value in fields.items()} if isinstance(fields, dict) else {}


def _strings(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [item.strip() for item in values if isinstance(item, str) and item.strip()]


def _headings(text: str, body_start: int) -> list[_Heading]:
    body = text[body_start:]
    line_starts = list(accumulate((len(line) + 1 for line in body.split("\n")), initial=body_start))
    blocks = _blocks.parse(body)
    return [
        _Heading(
            level=int(block.tag[1]),
            text=_MARKUP.sub(r"\1", blocks[at + 1].content).strip(),
            start=line_starts[block.map[0]],
            end=line_starts[block.map[1]],
        )
        for at, block in enumerate(blocks)
        if block.type == "heading_open" and block.level == 0 and block.map
    ]


def _sections(text: str, headings: list[_Heading], body_start: int) -> list[Section]:
    """One section per heading. Front matter and headings with no text of their own join the next."""
    sections: list[Section] = []
    above: list[_Heading] = []
    start = 0
    for heading in headings:
        if text[body_start : heading.start].strip():
            sections.append(Section(start, heading.start, tuple(parent.text for parent in above)))
            start = heading.start
        above = [*(parent for parent in above if parent.level < heading.level), heading]
        body_start = heading.end
    return [*sections, Section(start, len(text), tuple(parent.text for parent in above))]
