"""A judge has a method for each decision of the papers. These are the choices that need no model.

The local and the model judges override those that they can make better. None of these supplies an answer.
"""

from collections.abc import Mapping, Sequence
from typing import Literal

from hoptrail.domain.graph import Entity
from hoptrail.domain.steps import Blueprint
from hoptrail.domain.trail import Take, Trail
from hoptrail.reasoning.ground import Ground
from hoptrail.reasoning.judges.decisions import (
    Assessment,
    Checks,
    Choice,
    Context,
    Diagnosis,
    EndSet,
    Memory,
    Ruling,
    Subgoal,
    Verdict,
)
from hoptrail.reasoning.linking import Link, likely_topics
from hoptrail.reasoning.steps.relations import Option, Ranking


class Judge:
    name: Literal["local", "model"] = "local"

    def __init__(self, ground: Ground) -> None:
        self.ground = ground

    @property
    def calls_left(self) -> float:
        return float("inf")

    def mentions(self, question: str) -> list[str]:
        """T1, if linking found nothing."""
        return []

    def keep_topics(self, question: str, links: Sequence[Link]) -> list[Link]:
        """T2."""
        return likely_topics(links)

    def prune_relations(self, question: str, query: str, options: Mapping[Entity, Sequence[Option]]) -> list[Take]:
        """T5. The options come in order of their likeness to the query."""
        width = self.ground.settings.tog2_width
        return [option.take((entity.id,)) for entity, own in options.items() for option in own[:width]]

    def rate(self, query: str, texts: Sequence[str]) -> list[float] | None:
        """T7 with the scorer `llm`. None leaves it to the encoder."""
        return None

    def weigh(self, question: str, so_far: Ruling, context: Context) -> Ruling:
        """T3 and T10."""
        return so_far

    def adapt(self, trail: Trail, nearest: Sequence[Blueprint]) -> tuple[str, ...]:
        """C5."""
        return nearest[0].slots if nearest else ()

    def plan(self, trail: Trail) -> Memory:
        """The subgoals and constraints."""
        return Memory((Subgoal(trail.question),))

    def select(self, trail: Trail, memory: Memory, ranking: Ranking) -> Choice:
        """C8."""
        return Choice(tuple(option.take() for option in ranking.options[:1] if not option.tried))

    def verify(self, trail: Trail, memory: Memory, sets: Sequence[EndSet]) -> Checks:
        """C9."""
        return Checks()

    def assess(self, trail: Trail, memory: Memory, sets: Sequence[EndSet]) -> Assessment:
        """C10 and C11."""
        return Assessment(Verdict.MISSING_EVIDENCE, memory)

    def diagnose(self, trail: Trail, memory: Memory, untried: Mapping[int, Sequence[Option]]) -> Diagnosis | None:
        """C12. None gives up."""
        step = max(untried)
        return Diagnosis(step, Choice((max(untried[step], key=lambda option: option.step).take(),)))

    def fall_back(self, trail: Trail, memory: Memory, fragments: Sequence[EndSet]) -> Ruling:
        """C14."""
        return Ruling(missing=[goal.text for goal in memory.subgoals if not goal.done] + list(memory.constraints))
