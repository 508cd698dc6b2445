"""One page of a list that has both passages and facts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hoptrail.domain.graph import Edge
from hoptrail.domain.paging import Page, size_of
from hoptrail.domain.results import Passage
from hoptrail.storage.index.arrays import Ints
from hoptrail.storage.index.text import TextIndex

_LEADING_FACTS = 10


class Listing(NamedTuple):
    passages: list[Passage]
    facts: list[Edge]
    total: int
    cursor: str


def list_page(
    page: Page, index: TextIndex, chunks: Sequence[int] | Ints, facts: int, facts_in: Callable[[slice], list[Edge]]
) -> Listing:
    """A few facts lead, and do not count against the limit. Then come the passages, and the other facts."""
    leading = min(facts, _LEADING_FACTS)
    start = page.offset
    stop = min(max(start, leading) + page.limit, facts + len(chunks))
    after = leading + len(chunks)
    items: list[Passage | Edge] = [
        *(facts_in(slice(start, leading)) if start < leading else ()),
        *index.passages(chunks[max(start - leading, 0) : max(stop - leading, 0)]),
        *(facts_in(slice(max(start, after) - len(chunks), stop - len(chunks))) if stop > after else ()),
    ]
    items = page.fit(items, lambda item: size_of(item.fact() if isinstance(item, Edge) else item))
    passages = [item for item in items if isinstance(item, Passage)]
    edges = [item for item in items if isinstance(item, Edge)]
    return Listing(passages, edges, facts + len(chunks), page.cursor_after(len(items), facts + len(chunks)))
