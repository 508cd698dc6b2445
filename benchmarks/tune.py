"""Fits the walk's weights on every other question of the tuning sets: python benchmarks/tune.py [--write]

The walk's scores are read as log-odds over its chains. The loss rewards weight on chains through each
evidence document, and on the chains that are closest to the whole evidence. Each round adds the chains
that the latest weights find, so that the fit also sees the mistakes that it would cause.
"""

import json
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib.resources import files
from statistics import fmean

import numpy as np
from harness import print_table
from question_sets import TUNING
from scipy.optimize import minimize
from scipy.special import softmax

from hoptrail.domain.settings import DEFAULT_ENCODER, Settings
from hoptrail.evaluation.metrics import recall
from hoptrail.evaluation.questions import read_questions
from hoptrail.models.registry import Models
from hoptrail.reasoning.walk.beam import walk
from hoptrail.reasoning.walk.cues import MODES, STEPS, WEIGHTS, Cue
from hoptrail.reasoning.walk.question import Question, pose
from hoptrail.reasoning.walk.ranking import rank_chunks
from hoptrail.storage.store import Store

ROUNDS = 3
SHRINKAGE = 0.004
WHOLE_CHAIN = 0.7
OUT_OF_REACH = 0.003  # Caps the loss of a question that no weights can solve.
# Labels name documents, so they can never reward a hop within one. Long documents need such hops.
FIXED = {Cue.SAME_DOCUMENT: -3.0}
# Sets that one rule solves count for less, and so do small groups.
SHARES = {"2wiki": 0.4, "2wiki, untitled": 0.3, "hotpotqa, untitled": 0.3, "musique, untitled": 0.6}
SMALL_GROUPS = {"chinese": 0.15, "single": 0.1}


@dataclass
class Case:
    group: str
    share: float
    fitted: bool
    question: Question
    names: list[str]  # Of each chunk's document.
    evidence: list[str]
    chains: dict = field(default_factory=dict)

    def run(self, weights):
        """Walk, keep the chains for fitting, and return Recall@5."""
        chains = walk(self.question, weights=weights)
        for chain in chains if self.fitted else ():
            self.chains[chain.steps] = np.concatenate((chain.cues[0], sum(chain.cues[1:], np.zeros(len(Cue)))))
        ranked = rank_chunks(chains, self.question.index.document)
        return recall((self.names[chunk] for chunk in ranked[:8]), self.evidence, 5)

    def targets(self):
        """Rows of flags over the chains, each with its share of the loss."""
        documents = [{self.names[step.chunk] for step in steps} for steps in self.chains]
        holds = np.array([[wanted in found for found in documents] for wanted in self.evidence])
        overlap = holds.sum(axis=0) / [len(steps) + len(self.evidence) for steps in self.chains]
        whole = (overlap == overlap.max()) & (overlap > 0)
        return np.vstack((holds, whole)), np.array([1 / len(holds)] * len(holds) + [WHOLE_CHAIN])


def load_cases(stack, with_vectors):
    encoder = Models(Settings()).encoder(DEFAULT_ENCODER) if with_vectors else None
    for name, chosen in TUNING.items():
        snapshot = stack.enter_context(Store(chosen.store()).reading())
        names = snapshot.text.chunks["document"].to_pylist()
        for number, labelled in enumerate(read_questions(chosen.questions)):
            question = pose(labelled.question, snapshot, encoder)
            if labelled.evidence and question.has_vectors == with_vectors:
                group = f"{name}, {labelled.type}" if labelled.type in SMALL_GROUPS else name
                share = SMALL_GROUPS.get(labelled.type) or SHARES.get(name, 1)
                yield Case(group, share, number % 2 == 0, question, names, sorted(set(labelled.evidence)))


def fit(cases, weights):
    cases = [case for case in cases if case.chains]
    sizes = Counter(case.group for case in cases)
    total = sum(case.share / sizes[case.group] for case in cases)
    tables = [(np.array(list(c.chains.values())), *c.targets(), c.share / sizes[c.group] / total) for c in cases]
    spread = np.concatenate([cues - cues.mean(axis=0) for cues, *_ in tables]).std(axis=0)
    free = spread > 1e-6
    fixed = np.zeros(len(free))
    for cue, value in FIXED.items():
        free[len(Cue) + cue], fixed[len(Cue) + cue] = False, value

    def unpack(scaled):
        flat = fixed.copy()
        flat[free] = scaled / spread[free]
        return flat

    def loss(scaled):
        flat, value, slope = unpack(scaled), 0.0, np.zeros(len(free))
        for cues, targets, shares, share in tables:
            odds = softmax(cues @ flat)
            reached = targets @ odds
            value -= share * shares @ np.log(reached + OUT_OF_REACH)
            pull = shares / (reached + OUT_OF_REACH)
            slope -= share * (odds * (pull @ targets - pull @ reached)) @ cues
        return value + SHRINKAGE * scaled @ scaled, slope[free] / spread[free] + 2 * SHRINKAGE * scaled

    best = minimize(loss, (weights.ravel() * spread)[free], jac=True, method="L-BFGS-B", options={"maxiter": 120})
    return unpack(best.x).reshape(weights.shape).round(2).astype(np.float32)


def tune(with_vectors):
    weights = WEIGHTS[with_vectors]
    with ExitStack() as stack:
        cases = list(load_cases(stack, with_vectors))
        for _ in range(ROUNDS):
            for case in cases:
                if case.fitted:
                    case.run(weights)
            weights = fit(cases, weights)
        scores = defaultdict(lambda: ([], []))
        for case in cases:
            scores[case.group][not case.fitted].append(100 * case.run(weights))
    rows = ((group, *(f"{fmean(half):.1f}" for half in (a + b, a, b))) for group, (a, b) in scores.items())
    print_table((f"Recall@5 {MODES[with_vectors]}", "all", "fitted half", "other half"), rows)
    return {
        step: {cue.name: round(float(row[cue]), 2) for cue in Cue if row[cue]}
        for step, row in zip(STEPS, weights, strict=True)
    }


if __name__ == "__main__":
    table = json.dumps({name: tune(with_vectors) for with_vectors, name in MODES.items()}, indent=2) + "\n"
    if "--write" in sys.argv:
        files("hoptrail.reasoning.walk").joinpath("weights.json").write_text(table)
