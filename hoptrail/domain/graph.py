"""The small interface through which reasoning sees a graph. It never lists all entities."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

MENTIONED_WITH = "mentioned_with"

Item = TypeVar("Item")


class Entity(NamedTuple):
    id: str
    name: str
    certainty: float = 1.0  # Below 1 for a name from text that is also used as an ordinary word.


class RelationCount(NamedTuple):
    entity: str
    relation: str
    edges: int
    sample: Entity


class Edge(NamedTuple):
    """A step from `start` along a directed relation: `spouse` forwards, `^spouse` backwards."""

    start: str
    relation: str
    end: Entity
    source: str  # A file and row, or for `mentioned_with` the id of a passage.


@dataclass(frozen=True)
class Found(Generic[Item]):
    items: list[Item]
    incomplete: bool = False


class Graph(Protocol):
    def find_names(self, keys: Collection[str]) -> dict[str, list[Entity]]:
        """The entities that go by each name key. Keys that name nothing are left out."""

    def labels(self, ids: Collection[str]) -> dict[str, Entity]:
        """The entity of each id. Unknown ids are left out."""

    def relations(self, entities: Sequence[str]) -> Found[RelationCount]: ...

    def neighbours(self, entities: Sequence[str], relation: str, most: int) -> Found[Edge]: ...
