"""Ingest, query and handshake against their limits, as ratios from one run: python benchmarks/speed.py [SET]"""

import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from baselines.plain_hybrid import PlainHybrid
from harness import BASELINES, client, ingest, print_table, ratio, run, serve
from question_sets import TUNING

from hoptrail.evaluation.questions import read_questions

INGESTS = 3
HANDSHAKES = 9
BLOCK = 25


async def handshake(connection):
    started = time.perf_counter()
    async with connection:
        return time.perf_counter() - started


async def queries(store, hybrid, questions):
    """Both sides take turns in blocks, so that both are warm and meet the same machine."""
    ours, theirs = [], []
    async with serve(store) as server:
        await server.call_tool("find_evidence", {"question": "warm up"})
        for start in range(0, len(questions), BLOCK):
            for question in questions[start : start + BLOCK]:
                started = time.perf_counter()
                result = await server.call_tool("find_evidence", {"question": question})
                ours.append((time.perf_counter() - started) * 1000)
                assert not result.is_error
            for question in questions[start : start + BLOCK]:
                started = time.perf_counter()
                hybrid.documents(question)
                theirs.append((time.perf_counter() - started) * 1000)
        memory = sum(child.memory_info().rss for child in psutil.Process().children(recursive=True))
    return ours, theirs, memory


def measure(corpus, questions, folder):
    ours, bare = [], []
    for turn in range(INGESTS):
        ours.append(ingest(store := folder / f"store-{turn}", corpus))
        bare.append(run(sys.executable, BASELINES / "bare_encoder.py", corpus).seconds)
    yield ratio("Ingest", [own.seconds for own in ours], bare, "bare encoder")
    yield "Cores busy during ingest", f"{median(busy / wall for wall, busy, _ in ours):.2f}", f"of {os.cpu_count()}", ""

    ours, theirs, memory = asyncio.run(queries(store, PlainHybrid(store, folder / "plain"), questions))
    yield ratio("`find_evidence` over stdio", ours, theirs, "LanceDB hybrid query in process", "ms")
    yield "Server memory after all questions", f"{memory / 1e6:.0f} MB", "", ""

    ours, empty = [], []
    for _ in range(HANDSHAKES):
        ours.append(asyncio.run(handshake(serve(store))))
        empty.append(asyncio.run(handshake(client(sys.executable, BASELINES / "empty_server.py"))))
    yield ratio("Handshake", ours, empty, "empty MCPServer")


if __name__ == "__main__":
    chosen = TUNING[sys.argv[1] if len(sys.argv) > 1 else "musique"]
    asked = [labelled.question for labelled in read_questions(chosen.questions)]
    with tempfile.TemporaryDirectory() as scratch:
        print_table(("Work", "hoptrail", "Baseline", "Ratio"), measure(chosen.corpora[0], asked, Path(scratch)))
