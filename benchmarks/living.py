"""Syncs and small writes on a large store, as ratios from one run: python benchmarks/living.py [CHUNKS] [WRITES]

The folder is made of the public sets' passages, ten to a file. Each copy of them gets names of its own.
"""

import asyncio
import json
import math
import re
import shutil
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path
from statistics import median

import psutil
from harness import ingest, print_table, ratio, report, serve
from question_sets import DATA, WIKIPEDIA

from hoptrail.api import Hoptrail
from hoptrail.evaluation.questions import read_questions

PER_FILE = 10
CHUNKS_PER_FILE = 10.3  # A long passage is cut in two.
EDITS = 3
LONG_NAME = re.compile(r"\b[A-Z][a-z]{5,}\b")


def passages():
    rows = [json.loads(line) for name in WIKIPEDIA for line in (DATA / name / "corpus.jsonl").open(encoding="utf-8")]
    for copy in count():
        for row in rows:
            text = f"## {row['title']}\n\n{row['text']}\n\n"
            yield LONG_NAME.sub(rf"\g<0>{chr(97 + copy % 26) * (1 + copy // 26)}", text) if copy else text


def generate(folder, chunks):
    source = passages()
    for number in range(math.ceil(chunks / CHUNKS_PER_FILE)):
        path = folder / str(number // 100) / f"{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(islice(source, PER_FILE)), "utf-8")
    return sorted(folder.rglob("*.md"))


def edit(path, word):
    path.write_text(f"{path.read_text('utf-8')}It was sold to Zorvath {word}.\n", "utf-8")


async def until_answered(store, folder, files):
    seconds = []
    async with serve(store, folder) as server:

        async def call(tool, **arguments):
            return (await server.call_tool(tool, arguments)).structured_content

        for number, path in enumerate(files):
            while (await call("status"))["syncing"]:
                await asyncio.sleep(0.3)
            edit(path, word := f"Served{number}")
            started = time.perf_counter()
            while not (await call("search", text=word))["total"]:
                await asyncio.sleep(0.05)
            seconds.append(time.perf_counter() - started)
        while (await call("status"))["syncing"]:
            await asyncio.sleep(0.3)
    return seconds


async def query_times(*stores):
    questions = [own.question for own in read_questions(DATA / "musique" / "questions.jsonl")[:100]]
    times, memory = [], 0
    for store in stores:
        async with serve(store) as server:
            await server.call_tool("find_evidence", {"question": "warm up"})
            times.append([])
            for question in questions:
                started = time.perf_counter()
                await server.call_tool("find_evidence", {"question": question})
                times[-1].append((time.perf_counter() - started) * 1000)
            memory = max(memory, *(child.memory_info().rss for child in psutil.Process().children()))
    return times, memory


def megabytes(store):
    files = (path for folder in ("parts", "cache") for path in (store / folder).rglob("*"))
    return [sum(path.stat().st_size for path in files if path.is_file()) / 1e6]


def measure(scratch, chunks, writes):
    folder, store = scratch / "folder", scratch / "store"
    files = generate(folder, chunks)
    first = ingest(store, folder)
    held = report("status", "--store", store)["passages"]
    yield (
        f"First ingest of {held:,} chunks in {len(files):,} files",
        f"{first.seconds:.0f} s",
        f"{first.memory / 1e6:.0f} MB at its peak",
        "",
    )
    baseline = ([first.seconds], "first ingest")
    yield ratio("Sync with nothing changed", [ingest(store, folder).seconds for _ in range(EDITS)], *baseline)
    edited = (
        edit(path, f"Edited{number}") or ingest(store, folder).seconds for number, path in enumerate(files[:EDITS])
    )
    yield ratio("Sync with one edited file", list(edited), *baseline)
    yield ratio(
        "A running server answers from an edit", asyncio.run(until_answered(store, folder, files[-EDITS:])), *baseline
    )

    shutil.copytree(store, scratch / "before")
    hoptrail, seconds = Hoptrail(store), []
    for number in range(writes):
        started = time.perf_counter()
        hoptrail.remember(f"Note {number} is about Zorvath Edited0.")
        seconds.append(time.perf_counter() - started)
    (after, before), memory = asyncio.run(query_times(store, scratch / "before"))
    yield "One `remember`", f"{median(seconds):.2f} s", "", ""
    yield ratio(f"`find_evidence` after {writes:,} writes", after, before, "before them", "ms")
    yield ratio(
        f"Disk use after {writes:,} writes", megabytes(store), megabytes(scratch / "before"), "before them", "MB"
    )
    yield "Server memory", f"{memory / 1e6:.0f} MB", "", ""


if __name__ == "__main__":
    sizes = [*map(int, sys.argv[1:]), *(100_000, 1_000)[len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as temporary:
        print_table(("Work", "hoptrail", "Baseline", "Ratio"), measure(Path(temporary), *sizes))
