"""Where a trail stands: for each topic entity, the ends that each of its routes has reached."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from hoptrail.domain.graph import Edge, Entity


class Reach(NamedTuple):
    """An entity, and one way to it."""

    entity: Entity
    edge: Edge | None = None
    previous: "Reach | None" = None

    @property
    def path(self) -> list[Edge]:
        edges: list[Edge] = []
        reach: Reach | None = self
        while reach and reach.edge:
            edges.append(reach.edge)
            reach = reach.previous
        return edges[::-1]


@dataclass(frozen=True)
class Branch:
    topic: int
    route: tuple[str, ...]
    reaches: Sequence[Reach]
    apart: bool = False  # Only the safeguard led here.
    fresh: bool = True  # The last hop moved it.

    @cached_property
    def ends(self) -> dict[str, Reach]:
        """The first way to each end."""
        ends: dict[str, Reach] = {}
        for reach in self.reaches:
            ends.setdefault(reach.entity.id, reach)
        return ends

    def only(self, ids: Collection[str]) -> Self:
        return replace(self, reaches=[reach for reach in self.reaches if reach.entity.id in ids])


@dataclass(frozen=True)
class Frontier:
    branches: tuple[Branch, ...]
    incomplete: bool = False
    values: dict[str, Reach] = field(default_factory=dict)  # By end: what it was ordered by. In that order.
    tested: dict[str, list[Reach]] = field(default_factory=dict)  # By end: the values that passed the filters.
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return sum(len(branch.reaches) for branch in self.branches)

    @cached_property
    def ends(self) -> dict[str, Reach]:
        return ends_of(self.branches)

    @cached_property
    def found(self) -> dict[str, Reach]:
        """The ends of the last hop, without the safeguard's, in the order asked for."""
        ends = ends_of(branch for branch in self.branches if branch.fresh and not branch.apart)
        return {id_: ends[id_] for id_ in self.values if id_ in ends} | ends if self.values else ends

    def paths_to(self, end: str) -> list[list[Edge]]:
        """One path for each topic whose last hop reached an end, then those to its values."""
        by_topic: dict[int, list[Edge]] = {}
        for branch in sorted(self.branches, key=lambda branch: branch.apart):
            if branch.fresh and end in branch.ends:
                by_topic.setdefault(branch.topic, branch.ends[end].path)
        values = (*self.tested.get(end, ()), *([self.values[end]] if end in self.values else ()))
        return [path for path in (*by_topic.values(), *(value.path for value in values)) if path]


def ends_of(branches: Iterable[Branch]) -> dict[str, Reach]:
    ends: dict[str, Reach] = {}
    for branch in branches:
        ends = ends | {id_: reach for id_, reach in branch.ends.items() if id_ not in ends} if ends else branch.ends
    return ends
