"""Finds the entities that a question names."""

from dataclasses import dataclass

from hoptrail.domain.graph import Entity, Graph
from hoptrail.domain.limits import NAME_WORDS
from hoptrail.domain.words import STOP_WORDS, words

# A name that is mostly used as ordinary words does not hide the names within it.
_CERTAIN_ENOUGH_TO_HIDE = 0.3


@dataclass(frozen=True)
class Link:
    """A span of the question, and the entities that go by it."""

    start: int
    end: int
    key: str
    entities: list[Entity]
    confidence: float  # That the span is meant as a name.


def link_names(question: str, graph: Graph) -> list[Link]:
    """The question's names in order. Where one lies within another, the longer wins."""
    found = words(question)
    spans: list[tuple[int, int, str]] = []
    for first, word in enumerate(found):
        key = word.text
        spans.append((word.start, word.end, key))
        for following in found[first + 1 : first + NAME_WORDS]:
            key = f"{key} {following.text}"
            spans.append((word.start, following.end, key))
    named = graph.find_names({key for _, _, key in spans})

    links: list[Link] = []
    hidden_to = 0
    for start, end, key in sorted((span for span in spans if span[2] in named), key=lambda s: (s[0], -s[1])):
        certainty = max(entity.certainty for entity in named[key])
        if end > hidden_to and (confidence := _confidence(question, start, end, key, certainty)):
            links.append(Link(start, end, key, named[key], confidence))
            hidden_to = end if certainty > _CERTAIN_ENOUGH_TO_HIDE else hidden_to
    return links


def _confidence(question: str, start: int, end: int, key: str, certainty: float) -> float:
    written = question[start:end]
    one_word = " " not in key
    if (written != written.lower() and (start > 0 or not one_word)) or (one_word and not key.isalpha()):
        return 1.0
    if STOP_WORDS.issuperset(key.split()):
        return 0.0
    # One who capitalises some names probably does not mean a lower-case span as one.
    return certainty * (1.0 if question[1:] == question[1:].lower() else 0.5)
