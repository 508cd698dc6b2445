"""A trail: how far a search has come. It is immutable, and holds ids and notes but never passages."""

from hoptrail.domain.graph import Entity
from hoptrail.domain.results import Chain, Value


class Trail(Value):
    question: str
    topics: tuple[Entity, ...] = ()
    passages: tuple[str, ...] = ()
    chains: tuple[Chain, ...] = ()
