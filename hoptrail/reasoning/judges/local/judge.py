"""CoG's decisions without a chat model. The judge reads the question as paths, and steers the loop along the best."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hoptrail.domain.graph import Sort
from hoptrail.domain.results import Rival
from hoptrail.domain.steps import Blueprint
from hoptrail.domain.trail import Trail
from hoptrail.reasoning.ground import Ground
from hoptrail.reasoning.judges.decisions import Assessment, Choice, Diagnosis, EndSet, Memory, Ruling, Subgoal, Verdict
from hoptrail.reasoning.judges.judge import Judge
from hoptrail.reasoning.judges.local.doubts import CLOSE, doubts, rivals_of, words_by_slot
from hoptrail.reasoning.judges.local.probing import find_readings
from hoptrail.reasoning.judges.local.readings import Reading
from hoptrail.reasoning.judges.local.wording import NEGATIONS
from hoptrail.reasoning.linking import Link
from hoptrail.reasoning.steps.following import frontier_of
from hoptrail.reasoning.steps.relations import Option, Ranking
from hoptrail.reasoning.steps.topics import links_of

_MOST_RIVALS = 3
_RIVAL_ANSWERS = 5


def in_order_of_reading(ground: Ground, trail: Trail, nearest: Sequence[Blueprint]) -> list[Blueprint]:
    """An encoder hardly sees word order. Among blueprints close enough to copy, the one that reads right leads."""
    readings = find_readings(ground, trail.question, links_of(trail))
    read = readings[0].frame.precedent(readings[0].routes) if readings else None
    fits = read.id if read and read.similarity >= ground.settings.cog_copy_threshold else ""
    return sorted(nearest, key=lambda own: own.id != fits)


class LocalJudge(Judge):
    def __init__(self, ground: Ground) -> None:
        super().__init__(ground)
        self.readings: list[Reading] = []  # The first is the one that is being followed.
        self._links: Sequence[Link] | None = None
        self._lost: list[Reading] = []

    def keep_topics(self, question: str, links: Sequence[Link]) -> list[Link]:
        self._read(question, links)
        if not self.readings:
            return super().keep_topics(question, links)
        best = self.readings[0]
        return [replace(link, entities=[topic]) for link, topic in zip(best.frame.links, best.topics, strict=True)]

    def adapt(self, trail: Trail, nearest: Sequence[Blueprint]) -> tuple[str, ...]:
        best = self._best(trail)
        return tuple(count.relation for count in best.slots) if best else super().adapt(trail, nearest)

    def plan(self, trail: Trail) -> Memory:
        if not (best := self._best(trail)):
            return super().plan(trail)
        words, left = best.frame.wording.words, len(best.frame.wording.left)
        spoken = (
            [words[at].text for at in sorted(span, key=lambda at: at if at >= left else -at)]
            for span in words_by_slot(best)
        )
        return Memory(tuple(Subgoal(" ".join(own) or trail.question) for own in spoken))

    def select(self, trail: Trail, memory: Memory, ranking: Ranking) -> Choice:
        choices = self._choices(trail)
        return choices[len(trail.hops)] if self._agreed(trail) == len(trail.hops) < len(choices) else Choice()

    def assess(self, trail: Trail, memory: Memory, sets: Sequence[EndSet]) -> Assessment:
        done = len(trail.hops)
        memory = Memory(tuple(goal._replace(done=at < done) for at, goal in enumerate(self.plan(trail).subgoals)))
        frontier = frontier_of(self.ground, trail)
        ends = [reach.entity for reach in frontier.found.values() if reach.entity.sort != Sort.UNNAMED]
        if self._agreed(trail) < done or not frontier.found:
            return Assessment(Verdict.WRONG_TURN, memory)
        if done < len(self._choices(trail)):
            return Assessment(Verdict.MISSING_EVIDENCE, memory)
        if not ends:
            return Assessment(Verdict.WRONG_TURN, memory)
        best = self.readings[0]
        missing = list(dict.fromkeys(doubts(self.ground, best, self._links or ())))
        missing += ["the set of answers was cut at a limit"] * frontier.incomplete
        missing += (f"the graph has nothing for {lost.describe()}" for lost in self._lost[:1])
        rivals = rivals_of(best, self.readings[1:], CLOSE * (3 if missing else 1))[:_MOST_RIVALS]
        missing += ["other readings of the question fit about as well"] * bool(rivals and not missing)
        if missing and any(word.text in NEGATIONS for word in best.frame.wording.words):
            return Assessment(
                Verdict.SUFFICIENT, memory, Ruling(missing=missing)
            )  # These ends may be the very opposite.
        ruling = Ruling(
            status="partial" if missing else "answered",
            answers=[end.shown for end in ends],
            ends=ends,
            missing=missing,
            rivals=[
                Rival(reading=own.describe(), answers=[end.shown for end in own.ends[:_RIVAL_ANSWERS]])
                for own in rivals
            ],
        )
        return Assessment(Verdict.SUFFICIENT, memory, ruling)

    def diagnose(self, trail: Trail, memory: Memory, untried: Mapping[int, Sequence[Option]]) -> Diagnosis | None:
        """Go back to where the next best reading of the same topics parts from this one."""
        if self.readings and self._agreed(trail) == len(trail.hops):
            self._lost.append(self.readings[0])
            self.readings = [own for own in self.readings[1:] if own.topics == self._lost[0].topics]
        step, choices = min(self._agreed(trail) + 1, len(trail.hops)), self._choices(trail)
        return (
            Diagnosis(step, choices[step - 1], f"trying {self.readings[0].describe()}")
            if step <= len(choices)
            else None
        )

    def fall_back(self, trail: Trail, memory: Memory, fragments: Sequence[EndSet]) -> Ruling:
        if not trail.topics:
            return Ruling(missing=["the question names no entity of the graph"])
        tried = [f"the graph has nothing for {lost.describe()}" for lost in self._lost]
        return Ruling(missing=tried or ["no path from the entities of the question fits its words"])

    def _read(self, question: str, links: Sequence[Link]) -> None:
        self._links, self.readings = links, find_readings(self.ground, question, links)

    def _best(self, trail: Trail) -> Reading | None:
        if self._links is None:  # The topics came with the trail.
            self._read(trail.question, links_of(trail))
        return self.readings[0] if self.readings else None

    def _choices(self, trail: Trail) -> list[Choice]:
        best = self._best(trail)
        return best.choices(trail) if best else []

    def _agreed(self, trail: Trail) -> int:
        """How many of the trail's hops the best reading shares."""
        made = (
            Choice(tuple(take for take in hop.takes if not take.safeguard), bool(hop.intersect)) for hop in trail.hops
        )
        same = [own == planned for own, planned in zip(made, self._choices(trail), strict=False)]
        return [*same, False].index(False)
