"""Sets up .venv from the lock file, then runs the demo, the tests or the linters. Needs only Python."""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
BIN = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
DEMO_STORE = ["--store", "build/demo"]
DEMO_QUESTION = "Who leads the team that owns the service that failed in INC-2041?"


def run(program, *arguments):
    environment = os.environ | {"UV_PROJECT_ENVIRONMENT": str(ENVIRONMENT), "VIRTUAL_ENV": str(ENVIRONMENT)}
    if status := subprocess.run([BIN / program, *arguments], cwd=ROOT, env=environment).returncode:
        sys.exit(status)


def set_up(*options):
    if not any(BIN.glob("uv*")):
        print("Setting up .venv", file=sys.stderr)
        venv.create(ENVIRONMENT, with_pip=True)
        run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    run("uv", "sync", "--quiet", "--frozen", "--inexact", "--python", BIN / "python", *options)


def demo(_):
    set_up("--no-dev")
    run("hoptrail", "ingest", "examples/office", *DEMO_STORE)
    print(f"\n{DEMO_QUESTION}\n", flush=True)
    run("hoptrail", "ask", DEMO_QUESTION, "--limit", "3", *DEMO_STORE)


def test(options):
    set_up()
    run("pytest", "--numprocesses=auto", *options)


def models(_):
    """Adds the extra `models`, whose tests are otherwise skipped. pip, unlike uv, finds a local CPU build of torch."""
    set_up()
    run(
        "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "torch==2.13.0",
        "sentence-transformers",
    )


def lint(_):
    set_up()
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("mypy")
    run("lint-imports")


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (demo, test, models, lint)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    arguments, rest = parser.parse_known_args()
    tasks[arguments.task](rest)
