"""How relation labels read as words."""

import re
from functools import lru_cache

from hoptrail.domain.graph import Edge, label_of
from hoptrail.domain.rdf import local_name

UNDIRECTED = "~"  # Before a blueprint's relation whose direction is unknown.

_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_LEVELS = re.compile(r"__|[./:]")


@lru_cache(maxsize=2**14)
def label_levels(relation: str) -> tuple[str, ...]:
    """`^music.album.releaseType` gives ("music", "album", "release type"). The last is the label proper."""
    name = local_name(label_of(relation).removeprefix(UNDIRECTED).removeprefix("<").removesuffix(">"))
    levels = (" ".join(_CAMEL_HUMP.sub(" ", level).replace("_", " ").lower().split()) for level in _LEVELS.split(name))
    return tuple(filter(None, levels)) or (name,)


def label_words(relation: str) -> str:
    return " ".join(label_levels(relation))


def triple_sentence(edge: Edge) -> str:
    """T7: head, label as words, and tail, in stored order."""
    head, label, tail = edge.triple
    return f"{head.shown.replace('_', ' ')} {label_words(label)} {tail.shown.replace('_', ' ')}."
