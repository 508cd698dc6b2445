"""The question sets that the benchmarks use."""

import os
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("BENCHMARK_DATA", REPOSITORY.parent / "shared" / "data"))
OWN = REPOSITORY / "benchmarks" / "sets"


class QuestionSet(NamedTuple):
    corpus: Path
    questions: Path


def _public(name: str, corpus: str = "corpus.jsonl") -> QuestionSet:
    return QuestionSet(DATA / name / corpus, DATA / name / "questions.jsonl")


# The weights are fitted on every other question of these.
TUNING = {
    "2wiki": _public("2wiki"),
    "hotpotqa": _public("hotpotqa"),
    "musique": _public("musique"),
    "news": _public("news"),
    "workfolder": _public("workfolder", "folder"),
    "theatre": QuestionSet(OWN / "theatre" / "folder", OWN / "theatre" / "questions.jsonl"),
}
# Never tune on these, and do not read their misses.
UNSEEN = {
    "harbour": QuestionSet(OWN / "harbour" / "folder", OWN / "harbour" / "questions.jsonl"),
    "vault": QuestionSet(DATA / "files" / "vault", OWN / "vault" / "questions.jsonl"),
}
