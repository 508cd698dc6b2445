"""The command line's grammar."""

import argparse
from pathlib import Path

from hoptrail import __version__
from hoptrail.domain.limits import DEFAULT_PASSAGES


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hoptrail",
        description="Find evidence that is spread over several documents, and show the trail.",
    )
    parser.add_argument("--version", action="version", version=f"hoptrail {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        sub.add_argument("--store", type=Path, help="the store's folder (default: HOPTRAIL_STORE, or your data folder)")
        sub.add_argument("--json", action="store_true", help="print the result as JSON")
        return sub

    ingest = command("ingest", "read files and folders into the store; a rerun syncs edits and deletions")
    ingest.add_argument("paths", nargs="+", type=Path, metavar="PATH")

    ask = command("ask", "show the chains of evidence for a question")
    ask.add_argument("question", nargs="+", metavar="QUESTION")
    ask.add_argument("--limit", type=int, default=DEFAULT_PASSAGES, help="the most passages (default: %(default)s)")

    serve = command("serve", "run the MCP server on stdio, and keep the paths in sync")
    serve.add_argument("paths", nargs="*", type=Path, metavar="PATH")

    evaluate = command("eval", "score the store on a JSON Lines file of labelled questions")
    evaluate.add_argument("questions", type=Path, metavar="QUESTIONS")
    evaluate.add_argument("--type", action="append", default=[], help="only questions of this type; repeatable")

    for sub in (ask, evaluate):
        sub.add_argument("--method", choices=["evidence"], default="evidence", help="(default: %(default)s)")

    command("status", "show what the store holds, what is pending and what failed")
    command("reembed", "compute all vectors again, with the encoder that HOPTRAIL_EMBEDDING_MODEL names")
    return parser
