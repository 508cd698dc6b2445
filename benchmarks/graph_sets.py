"""The graph question sets, each with all, some and none of its examples."""

from harness import HOPTRAIL, ingest, run
from question_sets import DATA, WORK

GRAPHS = ("family2", "family3", "freebase2", "worldcup")
EXAMPLES = {"all examples": None, "first 50 examples": 50, "no examples": 0}


def graph_store(name, examples):
    store = WORK / f"{name}-{'all' if examples is None else examples}"
    if not store.exists():
        ingest(store, DATA / name / "graph.tsv")
        if examples != 0:
            rows = (DATA / name / "examples.jsonl").read_text("utf-8").splitlines(keepends=True)
            (chosen := store.with_suffix(".jsonl")).write_text("".join(rows[:examples]), "utf-8")
            run(*HOPTRAIL, "blueprints", "add", chosen, "--store", store)
    return store
