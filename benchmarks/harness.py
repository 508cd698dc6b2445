"""What the benchmarks share: running hoptrail as a user would, and printing a table."""

import json
import os
import subprocess
import sys
import time

from mcp import Client, StdioServerParameters

HOPTRAIL = [sys.executable, "-m", "hoptrail"]


def run(*command):
    """Run a whole process, and return its wall and processor seconds."""
    before, started = os.times(), time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - started, processor


def ingest(store, *paths):
    return run(*HOPTRAIL, "ingest", *paths, "--store", store)


def report(*arguments):
    """What a command prints with --json."""
    return json.loads(subprocess.check_output([*HOPTRAIL, *map(str, arguments), "--json"]))


def client(*command):
    program, *arguments = map(str, command)
    return Client(StdioServerParameters(command=program, args=arguments, env=dict(os.environ)))


def serve(store):
    return client(*HOPTRAIL, "serve", "--store", store)


def print_table(header, rows):
    print(f"| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
