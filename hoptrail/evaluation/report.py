"""Runs labelled questions against a store, and sums up the scores."""

import time
from collections.abc import Sequence
from statistics import fmean, median, quantiles

from hoptrail.api import Hoptrail
from hoptrail.domain.errors import InputError
from hoptrail.domain.progress import Progress, silent
from hoptrail.domain.results import Value
from hoptrail.evaluation.metrics import holds_answer, recall
from hoptrail.evaluation.questions import LabelledQuestion

_MOST_MISSES = 10


class Outcome(Value):
    id: str
    question: str
    type: str
    scores: dict[str, float]  # From 0 to 1. A metric that the labels do not allow is left out.
    expected: list[str]
    returned: list[str]
    milliseconds: float


class Summary(Value):
    questions: int
    scores: dict[str, float]  # Percentages.


class Report(Value):
    method: str
    overall: Summary
    by_type: dict[str, Summary]
    median_ms: float
    p95_ms: float
    worst_misses: list[Outcome]
    notes: list[str]


def evaluate(hoptrail: Hoptrail, questions: Sequence[LabelledQuestion], progress: Progress = silent) -> Report:
    notes = dict.fromkeys([*_check_labels(hoptrail, questions), *hoptrail.status().notes])
    hoptrail.warm_up()
    outcomes = []
    for done, question in enumerate(questions, 1):
        outcomes.append(_ask(hoptrail, question))
        progress("Asking", done, len(questions))
    times = [outcome.milliseconds for outcome in outcomes]
    types = sorted({outcome.type for outcome in outcomes if outcome.type})
    misses = [outcome for outcome in outcomes if outcome.scores.get("recall@5", 1) < 1]
    return Report(
        method="evidence",
        overall=_summary(outcomes),
        by_type={name: _summary([outcome for outcome in outcomes if outcome.type == name]) for name in types},
        median_ms=round(median(times), 2),
        p95_ms=round(quantiles(times * 2, n=20, method="inclusive")[-1], 2),
        worst_misses=sorted(misses, key=lambda outcome: outcome.scores["recall@5"])[:_MOST_MISSES],
        notes=list(notes),
    )


def _check_labels(hoptrail: Hoptrail, questions: Sequence[LabelledQuestion]) -> list[str]:
    labelled = list(dict.fromkeys(document for question in questions for document in question.evidence))
    if not (unknown := hoptrail.unknown_documents(labelled)):
        return []
    message = (
        f"{len(unknown)} of the {len(labelled)} evidence documents are not in the store, such as "
        f"{unknown[0]!r}. Evidence is a row's id, or a path relative to the folder that was ingested."
    )
    if unknown == labelled:
        raise InputError(message)
    return [message]


def _ask(hoptrail: Hoptrail, question: LabelledQuestion) -> Outcome:
    started = time.perf_counter()
    evidence = hoptrail.find_evidence(question.question)
    milliseconds = (time.perf_counter() - started) * 1000
    documents = list(dict.fromkeys(passage.document for passage in evidence.passages))
    scores: dict[str, float] = {}
    if question.evidence:
        scores = {f"recall@{k}": recall(documents, question.evidence, k) for k in (2, 5)}
        scores["all@5"] = scores["recall@5"] == 1
    if question.answers:
        scores["answer shown"] = holds_answer((passage.text for passage in evidence.passages), question.answers)
    return Outcome(
        id=question.id,
        question=question.question,
        type=question.type,
        scores=scores,
        expected=question.evidence,
        returned=documents[:5],
        milliseconds=round(milliseconds, 2),
    )


def _summary(outcomes: Sequence[Outcome]) -> Summary:
    metrics = dict.fromkeys(metric for outcome in outcomes for metric in outcome.scores)
    scores = {
        metric: round(100 * fmean(outcome.scores[metric] for outcome in outcomes if metric in outcome.scores), 1)
        for metric in metrics
    }
    return Summary(questions=len(outcomes), scores=scores)
