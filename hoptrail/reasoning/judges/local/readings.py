"""A way to read a question: which names are its topics, and which relations lead on from each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hoptrail.domain.graph import Entity, RelationCount
from hoptrail.domain.steps import Blueprint
from hoptrail.domain.trail import Hop, Take, Trail
from hoptrail.domain.words import name_key
from hoptrail.ingest.blueprints.masking import mask_spans
from hoptrail.reasoning.ground import Ground
from hoptrail.reasoning.judges.decisions import Choice
from hoptrail.reasoning.judges.local.alignment import Aligner, anchors
from hoptrail.reasoning.judges.local.fits import Fits
from hoptrail.reasoning.judges.local.lexicon import lexicon_of, relation_key
from hoptrail.reasoning.judges.local.wording import read_wording
from hoptrail.reasoning.linking import Link
from hoptrail.reasoning.steps.blueprints import nearest_blueprints

_SAME_QUESTION = 6.0
_NEAR_QUESTION = 1.0
_NEAR_FROM = 0.8
_MISSPELT = 3.0
_GROUNDLESS = 0.03  # No word fits any relation of the path better than this.

Route = tuple[RelationCount, ...]


class Frame:
    """One choice of the names that are topics, and the words that it leaves to explain."""

    def __init__(self, ground: Ground, question: str, links: Sequence[Link]) -> None:
        self.question, self.links = question, links
        self.masked = mask_spans(question, [(link.start, link.end) for link in links])
        self.lexicon = lexicon_of(ground)
        self.wording = read_wording(self.masked).doubling(self.lexicon.doubled)
        self.fits = Fits(self.wording.words, self.lexicon, ground.likeness)
        self.nearest = nearest_blueprints(ground, self.masked)
        self.cost = sum(-np.log(link.confidence) + _MISSPELT * (not link.exact) for link in links)

    @cached_property
    def aligner(self) -> Aligner:
        return Aligner(self.wording, self.fits, self.lexicon)

    def precedent(self, routes: Sequence[Route]) -> Blueprint | None:
        own = sorted([relation_key(count.relation) for count in route] for route in routes)
        return next(
            (near for near in self.nearest if sorted([*map(relation_key, path)] for path in near.paths) == own), None
        )

    def is_same_question(self, precedent: Blueprint | None) -> bool:
        return precedent is not None and name_key(precedent.anchor) == name_key(self.masked)

    def bonus(self, routes: Sequence[Route]) -> float:
        if (precedent := self.precedent(routes)) is None:
            return 0
        nearness = max(precedent.similarity - _NEAR_FROM, 0) / (1 - _NEAR_FROM)
        return _NEAR_QUESTION * nearness + _SAME_QUESTION * self.is_same_question(precedent)


@dataclass(frozen=True)
class Reading:
    """A route from each topic. Several routes intersect, and the tail then goes on from their common ends."""

    frame: Frame = field(repr=False)
    topics: tuple[Entity, ...]
    routes: tuple[Route, ...]
    cost: float
    tail: Route = ()
    ends: tuple[Entity, ...] = ()
    incomplete: bool = False

    @property
    def slots(self) -> Route:
        return (*(count for route in self.routes for count in route), *self.tail)

    def choices(self, trail: Trail) -> list[Choice]:
        """Its hops on a trail that has its topics: each topic's route in turn, and then the tail."""
        topics = [next(at for at, own in enumerate(trail.topics) if topic in own) for topic in self.topics]
        choices = [
            Choice((Take(path=(count.relation,), topics=(topic,), entities=() if depth else (start.id,)),))
            for topic, start, route in zip(topics, self.topics, self.routes, strict=True)
            for depth, count in enumerate(route)
        ]
        choices[-1] = choices[-1]._replace(intersect=len(topics) > 1)
        return choices + [Choice((Take(path=(count.relation,), topics=tuple(topics)),)) for count in self.tail]

    def trail(self) -> Trail:
        """A trail that has followed it."""
        start = Trail(question=self.frame.question, topics=tuple((topic,) for topic in self.topics))
        everyone = tuple(range(len(self.topics)))
        return start.but(
            hops=tuple(Hop(takes=own.takes, intersect=everyone * own.intersect) for own in self.choices(start))
        )

    @property
    def has_grounds(self) -> bool:
        fit = max(anchors(self.frame.fits, count).max(initial=0) for count in self.slots)
        return (
            fit > _GROUNDLESS or len(self.topics) > 1 or self.frame.is_same_question(self.frame.precedent(self.routes))
        )

    def describe(self) -> str:
        paths = (
            f"{topic.shown} → {'/'.join(count.relation for count in route)}"
            for topic, route in zip(self.topics, self.routes, strict=True)
        )
        return " ∩ ".join(paths) + "".join(f", then {count.relation}" for count in self.tail)
