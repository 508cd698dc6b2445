"""Which reader takes which file."""

from collections.abc import Callable
from pathlib import Path

from hoptrail.ingest.readers.document import Contents
from hoptrail.ingest.readers.json_lines import read_json_lines
from hoptrail.ingest.readers.markdown import read_markdown
from hoptrail.ingest.readers.plain import read_plain

READERS: dict[str, Callable[[Path], Contents]] = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".mdx": read_markdown,
    ".txt": read_plain,
    ".text": read_plain,
    ".rst": read_plain,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}
