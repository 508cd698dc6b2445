"""Cuts text into sentences. A table row or a short list item counts as one, since it states one thing."""

from collections.abc import Iterator

import regex

Span = tuple[int, int]

_LONGEST_ITEM = 300
# A line, with the lines that continue it: wrapped prose breaks off mid-sentence and goes on in lower case.
_LINE = regex.compile(r"\S[^\n]*(?:(?<=[^\n]{40})(?<![.!?:|] ?)\n[ \t>]*(?=\p{Ll}+[ ,.])[^\n]*)*")
_ITEM = regex.compile(r"[-*+•|]|\d{1,3}[.)]\s|[^\s:]{1,30}:\s")
_STOP = regex.compile(
    r"""
    (?<! \b\p{L} | \b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|No|Gen|Col|Lt|Rev|Inc|Ltd|Co|Bros|vs|ca) )
    [.!?] ["'”’)\]]* (?= \s+ [^\s\p{Ll}] )
    | [。！？] [”」』）]*
    """,
    regex.VERBOSE,
)
_FIRST_CHARACTER = regex.compile(r"\S")


def sentence_spans(text: str) -> list[Span]:
    """Spans that together hold every character but the white space between them."""
    return [span for line in _LINE.finditer(text) for span in _split_line(line[0].rstrip(), line.start())]


def _split_line(line: str, offset: int) -> Iterator[Span]:
    start = 0
    if len(line) > _LONGEST_ITEM or not _ITEM.match(line):
        for stop in _STOP.finditer(line):
            if following := _FIRST_CHARACTER.search(line, stop.end()):
                yield offset + start, offset + stop.end()
                start = following.start()
    yield offset + start, offset + len(line)
