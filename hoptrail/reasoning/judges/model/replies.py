"""The shape of each reply. Ids that were not offered are discarded by whoever reads one."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from hoptrail.models.requests import Shape
from hoptrail.reasoning.judges.decisions import Verdict


def _listed(value: object) -> object:
    values = value if isinstance(value, list) else [] if value is None else [value]
    return [("yes" if own else "no") if isinstance(own, bool) else own for own in values if own not in (None, "")]


# Small models write one string for a list of one, and null for an empty one.
Texts = Annotated[list[str], BeforeValidator(_listed)]
Text = Annotated[
    str, BeforeValidator(lambda value: " ".join(map(str, value)) if isinstance(value, list) else value or "")
]


class Mentions(Shape):
    mentions: Texts


class Topics(Shape):
    keep: Texts


class Rated(Shape):
    id: str
    score: float


class Relations(Shape):
    choices: list[Rated]


class Ratings(Shape):
    scores: list[Rated]


class Weighing(Shape):
    answers: Texts = []
    evidence: Texts = []
    sufficient: bool
    clues: Text = ""
    next_query: Text = ""


class Slot(Shape):
    label: str
    direction: Literal["out", "in", "unknown"] | None = None


class Adaptation(Shape):
    slots: list[Slot]


class Plan(Shape):
    subgoals: Texts
    constraints: Texts = []


class Selection(Shape):
    keep: Texts
    intersect: bool = False


class Verification(Shape):
    where: Texts = []
    order_by: Text = ""
    failed: Texts


class Assessment(Shape):
    answers: Texts = []
    evidence: Texts = []
    whole_set: Text = ""
    count_of: Text = ""
    verdict: Verdict
    finding: Text = ""
    next_subgoal: Text = ""
    open_constraints: Texts = []


class Diagnosis(Shape):
    reason: Text = ""
    action: Literal["backtrack", "give_up"]
    step: int = 0
    recall: Texts = []


class Fallback(Shape):
    answers: Texts
    evidence: Texts = []
    unmet: Texts = []
