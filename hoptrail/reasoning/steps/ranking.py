"""Ranks a list before a cap cuts it."""

from collections.abc import Sequence

from hoptrail.domain.words import STOP_WORDS, tokens
from hoptrail.models.likeness import Likeness

_ENCODED_PER_KEPT = 2


def most_alike(likeness: Likeness | None, query: str, texts: Sequence[str], most: int) -> list[int]:
    """The places of the texts closest to a query. Shared words pick the few that are worth encoding."""
    wanted = set(tokens(query)) - STOP_WORDS
    shared = [-len(wanted.intersection(tokens(text))) for text in texts]
    best = sorted(range(len(texts)), key=shared.__getitem__)[: most * _ENCODED_PER_KEPT]
    if likeness and len(best) > most:
        (cosines,) = likeness.between([query], [texts[at] for at in best])
        best = [best[at] for at in (-cosines).argsort(kind="stable")]
    return best[:most]
