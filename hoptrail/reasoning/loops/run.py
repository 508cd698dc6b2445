"""What a loop has seen and done so far. It outlives the loop, so an unfinished call still has it to show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hoptrail.domain.graph import Edge
from hoptrail.domain.results import Chain, Lead, Passage
from hoptrail.domain.trail import Trail
from hoptrail.reasoning.ground import Ground
from hoptrail.reasoning.judges.judge import Judge
from hoptrail.reasoning.linking import link_question
from hoptrail.reasoning.steps.topics import starting_at


@dataclass
class Run:
    ground: Ground
    trail: Trail
    passages: list[Passage] = field(default_factory=list)  # The latest first, as are the facts and chains.
    facts: list[Edge] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)

    def log(self, step: str) -> None:
        self.steps.append(step)
        self.ground.restart_clock()

    def saw(self, passages: Iterable[Passage] = (), facts: Iterable[Edge] = (), chains: Sequence[Chain] = ()) -> None:
        self.passages = list(dict.fromkeys((*passages, *self.passages)))
        self.facts = list(dict.fromkeys((*facts, *self.facts)))
        self.chains = [*chains, *self.chains]


def link_topics(run: Run, judge: Judge) -> Trail:
    """T1 and T2. A trail that has topics keeps them."""
    trail, graph = run.trail, run.ground.graph
    if not trail.topics:
        links = link_question(trail.question, graph)
        links = links or [link for name in judge.mentions(trail.question) for link in link_question(name, graph)]
        trail = starting_at(trail, judge.keep_topics(trail.question, links))
    run.log(f"Topics: {', '.join(entity.shown for topic in trail.topics for entity in topic) or 'none'}")
    return trail
