"""Import and the step tools at 1,000,000 facts, as ratios from one run: python benchmarks/graph_scale.py"""

import asyncio
import json
import random
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from harness import BASELINES, HOPTRAIL, print_table, ratio, run, serve

SIZES = (10_000, 1_000_000)
ROUNDS = 60
IMPORTS = 2


def generate(path, facts):
    """Five facts a person. Each of two countries has a tenth of all facts."""
    chance, people = random.Random(facts), facts // 5
    with path.open("w") as file:
        file.write("subject\trelation\tobject\n")
        for number in range(people):
            ends = {
                "citizen_of": ("Norland", "Sudland")[number % 2],
                "works_for": f"firm_{chance.randrange(people // 10)}",
                "age": chance.randrange(18, 90),
                "spouse": f"person_{chance.randrange(people)}",
                "mentor": f"person_{chance.randrange(people)}",
            }
            file.writelines(f"person_{number}\t{relation}\t{end}\n" for relation, end in ends.items())
    return path


async def steps(stores):
    """The two servers take turns, so that both meet the same machine."""
    times = {size: defaultdict(list) for size in SIZES}
    async with serve(stores[SIZES[0]]) as small, serve(stores[SIZES[1]]) as large:

        async def call(size, tool, **arguments):
            started = time.perf_counter()
            result = await (small if size == SIZES[0] else large).call_tool(tool, arguments)
            times[size][tool].append((time.perf_counter() - started) * 1000)
            assert not result.is_error, result.content[0].text
            return result.structured_content

        for number in range(ROUNDS):
            for size in SIZES:
                question = f"What is the age of the mentor of person {number * 31 % 2000}?"
                trail = (await call(size, "link_entities", question=question))["trail"]
                await call(size, "retrieve_blueprint", trail=trail)
                await call(size, "list_relations", trail=trail, subgoal="mentor")
                trail = (
                    await call(
                        size, "follow_relations", trail=trail, relations=["works_for/^works_for"], order_by="age"
                    )
                )["trail"]
                await call(size, "score_chunks", trail=trail)
                await call(size, "backtrack", trail=trail)
                await call(size, "cog_answer", question=question)
                await call(size, "find_evidence", question=question)

        trail = (await large.call_tool("link_entities", {"question": "Norland"})).structured_content["trail"]
        started = time.perf_counter()
        hub = await large.call_tool(
            "follow_relations", {"trail": trail, "relations": ["^citizen_of"], "order_by": "-age"}
        )
        return times, hub.structured_content, time.perf_counter() - started


def measure(folder):
    graphs = {size: generate(folder / f"{size}.tsv", size) for size in SIZES}
    ours, bare = [], []
    for turn in range(IMPORTS):
        stores = {size: folder / f"store-{size}-{turn}" for size in SIZES}
        ours.append(run(*HOPTRAIL, "ingest", graphs[SIZES[1]], "--store", stores[SIZES[1]]))
        bare.append(run(sys.executable, BASELINES / "bare_copy.py", graphs[SIZES[1]], folder / f"bare-{turn}").seconds)
    yield ratio("Import", [own.seconds for own in ours], bare, "pyarrow and COPY")
    yield "Peak memory of the import", f"{max(own.memory for own in ours) / 1e6:.0f} MB", "", ""

    run(*HOPTRAIL, "ingest", graphs[SIZES[0]], "--store", stores[SIZES[0]])
    example = {"question": "How old is the mentor of Ada?", "paths": [{"from": "Ada", "relations": ["mentor", "age"]}]}
    (folder / "examples.jsonl").write_text(json.dumps(example))
    for store in stores.values():
        run(*HOPTRAIL, "blueprints", "add", folder / "examples.jsonl", "--store", store)
    times, hub, seconds = asyncio.run(steps(stores))
    for tool, own in times[SIZES[1]].items():
        yield ratio(f"`{tool}`", own, times[SIZES[0]][tool], "at 10,000 facts", "ms")
    size = f"{len(hub['ends'])} ends in {len(json.dumps(hub)):,} characters"
    yield f"Ordering all {hub['total']:,} ends of a hub", f"{median([seconds]):.1f} s", size, ""


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(("Work", "hoptrail", "Baseline", "Ratio"), measure(Path(scratch)))
