"""CoG under the local judge, by `hoptrail eval`, and on questions that it must not answer.

python benchmarks/graph_accuracy.py
"""

import csv
import json
import random
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from graph_sets import EXAMPLES, GRAPHS, graph_store
from harness import print_table, report
from question_sets import DATA, WORK

from hoptrail.domain.relations import label_levels
from hoptrail.domain.words import name_key

EACH = 12
FOREIGN_RELATIONS = ("salary", "shoe size", "favourite colour", "dentist", "blood type", "phone number")
OPERATIONS = ("how many {} does {} have?", "what is not the {} of {}?", "what is the oldest {} of {}?")


def unanswerable(name):
    """Relations and entities that the graph lacks, edges that an entity lacks, and operations on a set."""
    with (DATA / name / "graph.tsv").open(encoding="utf-8") as file:
        facts = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    spoken = [(subject.replace("_", " "), label_levels(relation)[-1], end) for subject, relation, end in facts]
    words_at = defaultdict(set)
    for subject, relation, end in spoken:
        for entity in (subject, end):
            words_at[name_key(entity)] |= {word[:4] for word in relation.split()}
    chance, questions = random.Random(0), []
    for at, (subject, relation, _) in enumerate(chance.sample(spoken, EACH)):
        lacking = [own for _, own, _ in spoken if not {word[:4] for word in own.split()} <= words_at[name_key(subject)]]
        questions += [
            f"what is the {FOREIGN_RELATIONS[at % len(FOREIGN_RELATIONS)]} of {subject}?",
            f"what is the {FOREIGN_RELATIONS[at % len(FOREIGN_RELATIONS)]} of {subject}'s {relation}?",
            f"what is the {relation} of Quillon Vantrask?",
            f"what is the {relation} of {subject} Vantrask?",
            f"what is the {chance.choice(lacking or FOREIGN_RELATIONS)} of {subject}?",
            OPERATIONS[at % len(OPERATIONS)].format(relation, subject),
        ]
    path = WORK / f"{name}-unanswerable.jsonl"
    path.write_text("".join(json.dumps({"question": question}) + "\n" for question in questions), "utf-8")
    return path


def measure(run):
    label, name = run
    store = graph_store(name, EXAMPLES[label])
    found = report("eval", DATA / name / "questions.jsonl", "--method=cog", "--store", store)
    refused = report("eval", LACKING[name], "--method=cog", "--store", store)
    scores, answered = found["overall"]["scores"], found["statuses"].get("answered", 0)
    wrong = round(answered * (1 - scores.get("right if answered", 100) / 100))
    fooled = f"{refused['statuses'].get('answered', 0)} of {refused['overall']['questions']}"
    return label, name, scores["hits@1"], scores["f1"], scores["answered"], f"{wrong} of {answered}", fooled


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    LACKING = {name: unanswerable(name) for name in GRAPHS}
    header = ("Library", "Set", "Hits@1", "F1", "% answered", "Wrong if answered", "Unanswerable but answered")
    with ThreadPoolExecutor(2) as pool:
        print_table(header, pool.map(measure, [(label, name) for label in EXAMPLES for name in GRAPHS]))
