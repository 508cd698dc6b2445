"""Simulated calls and tokens of both loops, with and without look-ahead: python benchmarks/model_calls.py [QUESTIONS]

The model is a mock on loopback that knows the gold evidence, and is satisfied only once it has been shown all of it.
It rates and picks in the order offered, unless it knows better. A token is counted as four characters.
"""

import json
import sys
import time
from statistics import fmean, median

from graph_sets import GRAPHS, graph_store
from harness import print_table
from question_sets import DATA, REPOSITORY, TUNING

from hoptrail.api import Hoptrail
from hoptrail.domain.settings import Settings
from hoptrail.domain.words import name_key
from hoptrail.evaluation.questions import read_questions

sys.path.append(str(REPOSITORY / "tests"))
from support.endpoint import Endpoint


class TextOracle:
    def __init__(self, labelled, corpus):
        self.answers = labelled.answers[:1]
        self.missing = {
            json.dumps(corpus[id_]["title"], ensure_ascii=False)[:-1] + ":": corpus[id_] for id_ in labelled.evidence
        }
        self.cited = []

    def __call__(self, call):
        if call.shape == "Weighing":
            for opening in list(self.missing):
                if found := call.ids(opening):
                    self.cited += found[:1]
                    del self.missing[opening]
            if not self.missing:
                return {"answers": self.answers, "evidence": self.cited, "sufficient": True}
            # It asks for the missing document by name, which favours the order without look-ahead.
            return {
                "sufficient": False,
                "evidence": self.cited,
                "clues": "So far.",
                "next_query": next(iter(self.missing.values()))["title"],
            }
        return {"keep": call.ids(""), "mentions": [], "choices": [{"id": id_, "score": 1} for id_ in call.ids("")]}


class GraphOracle:
    """The question files give no paths, so it takes the local judge's own for the gold path where that is right."""

    def __init__(self, labelled, local):
        self.answers = {name_key(answer) for answer in labelled.answers}
        steps = [
            step.partition("followed ")[2].split(";")[0].split(",")[0] for step in local.steps if "followed" in step
        ]
        self.path, self.intersects = steps, local.steps[0].count(",") > 0 and "," not in labelled.question

    def __call__(self, call):
        done = call.data.count(" followed ")
        if call.shape == "Selection":
            wanted = self.path[min(done, len(self.path) - 1)] if self.path else ""
            keep = call.ids(f'"{wanted} (', f": {wanted} (")[:1]
            return {"keep": keep, "intersect": self.intersects and done + 1 == len(self.path)}
        if call.shape == "Assessment":
            for block in call.data.split("\n\n"):
                ends = json.loads(f"[{block.partition('Its ends: ')[2].removesuffix(', …')}]")
                if done in (0, len(self.path)) and self.answers.intersection(map(name_key, ends)):
                    return {"verdict": "sufficient", "whole_set": block.split()[1]}
            return {"verdict": "missing_evidence" if 0 < done < len(self.path) else "wrong_turn"}
        slots = [{"label": label} for label in self.path]
        return {
            "keep": call.ids(""),
            "subgoals": self.path,
            "slots": slots,
            "action": "give_up",
            "answers": [],
            "mentions": [],
        }


def measure(name, store, method, oracle_for, questions, endpoint):
    hoptrail = Hoptrail(settings=Settings(store=store, **endpoint.settings))
    hoptrail.warm_up()
    runs = {}
    for look_ahead in (True, False):
        runs[look_ahead] = []
        for labelled in questions:
            endpoint.script = {"*": oracle_for(labelled)}
            started = time.perf_counter()
            found = getattr(hoptrail, method)(labelled.question, look_ahead=look_ahead)
            seconds = time.perf_counter() - started
            tokens = found.usage.prompt_tokens + found.usage.completion_tokens
            runs[look_ahead].append((found.usage.model_calls, tokens, bool(found.answers), seconds))
    walks = []
    fresh = Hoptrail(store)  # So that it too meets each question for the first time.
    fresh.warm_up()
    for labelled in questions:
        started = time.perf_counter()
        fresh.find_evidence(labelled.question)
        walks.append(time.perf_counter() - started)
    (calls, tokens, solved, _), (own_calls, own_tokens, own_solved, _) = (
        [*map(fmean, zip(*runs[key], strict=True))] for key in runs
    )
    return (
        name,
        f"{calls:.2f} / {own_calls:.2f}",
        f"{tokens:,.0f} / {own_tokens:,.0f} = {tokens / own_tokens:.2f}",
        f"{100 * solved:.0f} / {100 * own_solved:.0f}",
        f"{median(own[-1] for own in runs[True]) / median(walks):.1f}x",
    )


def rows(count, endpoint):
    for name in ("2wiki", "hotpotqa"):
        corpus = {row["id"]: row for row in map(json.loads, (DATA / name / "corpus.jsonl").open(encoding="utf-8"))}
        questions = read_questions(DATA / name / "questions.jsonl")[:count]
        yield measure(
            f"ToG-2, {name}",
            TUNING[name].store(),
            "tog2_answer",
            lambda own, known=corpus: TextOracle(own, known),
            questions,
            endpoint,
        )
    for name in GRAPHS:
        local = Hoptrail(store := graph_store(name, None))
        questions = read_questions(DATA / name / "questions.jsonl")[:count]
        yield measure(
            f"CoG, {name}",
            store,
            "cog_answer",
            lambda own, scout=local: GraphOracle(own, scout.cog_answer(own.question)),
            questions,
            endpoint,
        )


if __name__ == "__main__":
    header = ("With / without look-ahead", "Calls", "Tokens", "% solved", "Own time to one `find_evidence`")
    with Endpoint() as mock:
        print_table(header, rows(int(sys.argv[1]) if len(sys.argv) > 1 else 60, mock))
