"""Cuts a document into chunks that follow its headings and sentences and fit the encoder."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hoptrail.domain.limits import PASSAGE_CHARACTERS, TITLE_CHARACTERS
from hoptrail.domain.sentences import Span, sentence_spans
from hoptrail.domain.words import shorten
from hoptrail.ingest.readers.contents import Document, Section

_SPECIAL_TOKENS = 2
_TABLE_RULE = re.compile(r"\|?[ :]*-[-:| ]*\|[-:| ]*")
_ROUGH_TOKEN = re.compile(r"[A-Za-z]{1,6}|\d{1,3}|\S")


@dataclass(frozen=True)
class Ruler:
    """Measures text in an encoder's tokens."""

    name: str
    most_tokens: int
    count: Callable[[Sequence[str]], list[int]]


# For text that must be searchable before the encoder can be had. Such text is cut again later.
ROUGH_RULER = Ruler("rough", 256, lambda texts: [len(_ROUGH_TOKEN.findall(text)) for text in texts])


class Piece(NamedTuple):
    text: str
    context: str
    location: str


class _Sentence(NamedTuple):
    start: int
    end: int
    tokens: int


def cut(document: Document, ruler: Ruler) -> Iterator[Piece]:
    """Verbatim pieces, in order, that together hold all of the document's text."""
    line_ends = [match.start() for match in re.finditer("\n", document.text)]
    for section in document.sections:
        for (start, end), context in _cut_section(document, section, ruler):
            first, last = bisect_right(line_ends, start), bisect_right(line_ends, end - 1)
            yield Piece(document.text[start:end], context, _location(document, section, first, last))


def _location(document: Document, section: Section, first_line: int, last_line: int) -> str:
    first, last = (document.numbers[line] if document.numbers else line + 1 for line in (first_line, last_line))
    counted = f"{document.unit} {first}" if first == last else f"{document.unit}s {first}-{last}"
    return ", ".join(filter(None, (section.place, document.unit and counted)))


def _cut_section(document: Document, section: Section, ruler: Ruler) -> Iterator[tuple[Span, str]]:
    text = document.text
    path = " > ".join(dict.fromkeys(part for part in (document.title, *section.headings) if part))
    context, context_tokens = _clip(path, ruler)
    room = ruler.most_tokens - _SPECIAL_TOKENS - context_tokens
    spans = [
        (section.start + start, section.start + end) for start, end in sentence_spans(text[section.start : section.end])
    ]
    # A sentence must leave space for a table header before it.
    sentences = _measure(text, spans, ruler, room - ruler.most_tokens // 4)
    headers = _table_headers(text, sentences)
    left = sum(sentence.tokens for sentence in sentences)
    first = 0
    while first < len(sentences):
        header, header_tokens = _clip(headers[first], ruler) if first in headers else ("", 0)
        after = _fill(text, sentences, first, room - header_tokens, left)
        yield (sentences[first].start, sentences[after - 1].end), f"{context}\n{header}".strip()
        left -= sum(sentence.tokens for sentence in sentences[first:after])
        first = after


def _clip(context: str, ruler: Ruler) -> tuple[str, int]:
    """Context on one line and its tokens, of which it may take a quarter."""
    context = shorten(context, TITLE_CHARACTERS)
    while (tokens := ruler.count([context])[0]) > ruler.most_tokens // 4:
        context = shorten(context, len(context) * 3 // 4)
    return context, tokens


def _measure(text: str, spans: list[Span], ruler: Ruler, room: int) -> list[_Sentence]:
    """Count the tokens of each span, halving those that are too long for one chunk."""
    counts = iter(ruler.count([text[start:end] for start, end in spans if end - start <= PASSAGE_CHARACTERS]))
    sentences: list[_Sentence] = []
    for start, end in spans:
        tokens = next(counts) if end - start <= PASSAGE_CHARACTERS else room + 1
        if tokens <= room or end - start == 1:
            sentences.append(_Sentence(start, end, tokens))
        else:
            sentences += _measure(text, _halves(text, start, end), ruler, room)
    return sentences


def _halves(text: str, start: int, end: int) -> list[Span]:
    middle = (start + end) // 2
    space = text.rfind(" ", (start + middle) // 2 + 1, middle + 1)
    middle = space if space > 0 else middle
    return [(start, start + len(text[start:middle].rstrip())), (end - len(text[middle:end].lstrip()), end)]


def _table_headers(text: str, sentences: list[_Sentence]) -> dict[int, str]:
    """For each table row, the header that names its columns."""
    headers: dict[int, str] = {}
    header = previous = ""
    for at, (start, end, _) in enumerate(sentences):
        line = text[start:end]
        if "|" not in line:
            header = ""
        elif _TABLE_RULE.fullmatch(line):
            header = previous
        if header:
            headers[at] = header
        previous = line
    return headers


def _fill(text: str, sentences: list[_Sentence], first: int, room: int, left: int) -> int:
    """Where the chunk that starts at `first` ends: near an even share, and at a paragraph if one is near."""
    share = left / math.ceil(max(left, 1) / room)
    best, best_cost, used = first + 1, math.inf, 0
    for at in range(first, len(sentences)):
        used += sentences[at].tokens
        if used > room or sentences[at].end - sentences[first].start > PASSAGE_CHARACTERS:
            return best
        if at + 1 < len(sentences):
            line_breaks = text.count("\n", sentences[at].end, sentences[at + 1].start)
            cost = abs(used - share) / room - 0.15 * min(line_breaks, 2)
            if cost < best_cost:
                best, best_cost = at + 1, cost
    return len(sentences)
