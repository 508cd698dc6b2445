"""Both loops on a real chat model, beside that model reading plain hybrid search results.

Set HOPTRAIL_MODEL and HOPTRAIL_BASE_URL, then: python benchmarks/real_model.py [QUESTIONS PER SET]
"""

import sys
import tempfile
from collections import Counter
from statistics import fmean

from baselines.plain_hybrid import PlainHybrid
from graph_sets import graph_store
from harness import print_table
from question_sets import DATA, TUNING

from hoptrail.api import Hoptrail
from hoptrail.domain.errors import ModelError
from hoptrail.domain.settings import Settings
from hoptrail.evaluation.metrics import answer_scores
from hoptrail.evaluation.questions import read_questions
from hoptrail.models.conversation import Conversation
from hoptrail.models.registry import Models
from hoptrail.models.requests import Request, Shape

PLAIN = 'Answer the question from the passages, in as few words as possible. Reply with only this JSON:\n{"answer": ""}'


class PlainAnswer(Shape):
    answer: str


def plain_reader(store, scratch):
    settings, hybrid = Settings.from_environment(), PlainHybrid(store, scratch)
    chat = Models(settings).chat()

    def read(question):
        passages = "\n\n".join(row["text"] for row in hybrid.search(question, settings.tog2_chunks))
        conversation = Conversation(chat)
        reply = conversation.ask(Request(PLAIN, f"{passages}\n\nQuestion: {question}", PlainAnswer, 0))
        return "answered" if reply else "invalid", [reply.answer] if reply else [], conversation.usage

    return read


def loop(method, **options):
    return lambda question: ((found := method(question, **options)).status, found.answers, found.usage)


def measure(name, answer, questions):
    statuses, scores, calls = Counter(), [], []
    for labelled in questions:
        try:
            status, answers, usage = answer(labelled.question)
            calls.append(usage.model_calls)
        except ModelError:
            status, answers = "failed", []
        statuses[status] += 1
        scores.append(answer_scores(answers, labelled.answers))
        print(name, status, calls[-1:], labelled.question, answers[:3], labelled.answers[:3], file=sys.stderr)
    means = (f"{100 * fmean(own[metric] for own in scores):.0f}" for metric in ("hits@1", "f1"))
    outcomes = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    return (
        name,
        *means,
        outcomes,
        f"{fmean(calls or [0]):.1f}",
    )


def rows(count, scratch):
    text, graph = TUNING["2wiki"].store(), graph_store("family2", None)
    on_text, on_graph = (read_questions(DATA / name / "questions.jsonl")[:count] for name in ("2wiki", "family2"))
    yield measure("CoG, family2", loop(Hoptrail(graph).cog_answer), on_graph)
    yield measure("ToG-2, 2wiki", loop(Hoptrail(text).tog2_answer), on_text)
    yield measure("Plain hybrid search, 2wiki", plain_reader(text, scratch), on_text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        header = ("Run", "Exact match", "F1", "Results", "Calls")
        print_table(header, rows(int(sys.argv[1]) if len(sys.argv) > 1 else 20, folder))
