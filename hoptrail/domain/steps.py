"""What the step-by-step tools return. Lists are best first."""

from typing import Literal

from hoptrail.domain.results import Evidence, Fact, Problem, RelationSummary, Value


class Candidate(Value):
    id: str
    name: str
    about: str  # What tells it from a namesake.


class LinkedMention(Value):
    text: str
    exact: bool  # If not, the entities are near names.
    entities: list[Candidate]  # A branch starts at all of these.
    similar: list[Candidate]  # Other names that may mean the same. These start none.


class Links(Value):
    trail: str
    mentions: list[LinkedMention]
    notes: list[str]


class Blueprint(Value):
    id: str
    paths: list[list[str]]  # Several paths intersect.
    anchor: str  # A question that it answers, with the entities masked.
    similarity: float = 0
    anchors: int = 1

    @property
    def slots(self) -> tuple[str, ...]:
        return tuple(relation for path in self.paths for relation in path)


class Retrieved(Value):
    trail: str
    masked_question: str
    advice: Literal["copy", "adapt", "none"]
    blueprints: list[Blueprint]


class LibraryReport(Value):
    examples: int  # That gave a blueprint.
    blueprints: int  # In the store afterwards, as are the anchors.
    anchors: int
    failed: list[Problem]


class RelationOption(RelationSummary):
    score: float
    topics: list[str]  # Whose branches have it.
    tried: bool = False


class Relations(Value):
    trail: str
    hop: int  # The one that following would make.
    frontier: list[str]
    relations: list[RelationOption]
    slot: str  # The blueprint's relation for this hop.
    safeguard: str
    total: int
    cursor: str
    notes: list[str]


class End(Value):
    id: str
    name: str
    value: str = ""  # That it was ordered by.
    path: list[str]  # Ids of facts, or of passages that mention both ends of a step.


class Apart(Value):
    relation: str
    total: int
    ends: list[Candidate]


class Ends(Value):
    trail: str
    hop: int
    ends: list[End]
    facts: list[Fact]
    total: int
    incomplete: bool  # A limit cut the set, so the total is too low.
    cursor: str
    safeguard: list[Apart]
    notes: list[str]


class EntityScore(Value):
    id: str
    name: str
    score: float
    kept: bool


class Scores(Evidence):
    hop: int
    entities: list[EntityScore]
    total: int
    cursor: str
    notes: list[str]
