"""What judges are shown, and what they decide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from hoptrail.domain.graph import Edge, Entity
from hoptrail.domain.results import AnswerStatus, Passage, Rival
from hoptrail.domain.trail import Take


class Context(NamedTuple):
    """What ToG-2's judge reads in one round."""

    passages: Sequence[Passage] = ()
    facts: Sequence[Edge] = ()
    more_at_hand: bool = False  # If this is not enough, more is shown, so no clues or query are needed.


class EndSet(NamedTuple):
    """The whole set of ends of one route, or of an intersection."""

    route: str
    ends: Sequence[Entity]
    paths_to: Callable[[str], list[list[Edge]]]
    incomplete: bool = False
    is_ordered: bool = False


@dataclass(frozen=True)
class Ruling:
    """An answer, or what is known so far."""

    status: AnswerStatus = "abstained"
    answers: Sequence[str] = ()
    passages: Sequence[Passage] = ()  # Cited, as are the paths.
    paths: Sequence[Sequence[Edge]] = ()
    missing: Sequence[str] = ()
    rivals: Sequence[Rival] = ()
    ends: Sequence[Entity] = ()  # If the answers are entities of the frontier.
    clues: str = ""
    next_query: str = ""


class Subgoal(NamedTuple):
    text: str
    done: bool = False
    finding: str = ""


@dataclass(frozen=True)
class Memory:
    """C10. The trajectory and the failed branches are in the trail, and its triples come only from the graph."""

    subgoals: tuple[Subgoal, ...]
    constraints: tuple[str, ...] = ()  # Those that are still open.

    @property
    def open_subgoal(self) -> str:
        return next((goal.text for goal in self.subgoals if not goal.done), self.subgoals[-1].text)

    def advanced(self, finding: str, next_subgoal: str, constraints: tuple[str, ...]) -> "Memory":
        """Closes the open subgoal, and rewords the one after it."""
        done = [goal for goal in self.subgoals if goal.done]
        later = [goal for goal in self.subgoals if not goal.done][1:]
        later = [Subgoal(next_subgoal), *later[1:]] if next_subgoal else later
        return Memory((*done, Subgoal(self.open_subgoal, True, finding), *later), constraints)


class Choice(NamedTuple):
    takes: tuple[Take, ...] = ()
    intersect: bool = False


class Checks(NamedTuple):
    """C9: the ends that clearly fail, and what the server is to compute over the whole set."""

    failed: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    order_by: str = ""


class Verdict(StrEnum):
    SUFFICIENT = "sufficient"
    MISSING_EVIDENCE = "missing_evidence"
    WRONG_TURN = "wrong_turn"


@dataclass(frozen=True)
class Assessment:
    verdict: Verdict
    memory: Memory
    ruling: Ruling = field(default_factory=Ruling)


class Diagnosis(NamedTuple):
    step: int
    recall: Choice
    reason: str = ""
