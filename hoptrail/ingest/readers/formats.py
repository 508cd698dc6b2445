"""Which reader takes which file. A reader is a module with a function `read(path)`, imported on first use."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from hoptrail.ingest.readers.contents import Contents


class Format(NamedTuple):
    name: str
    module: str
    guarded: bool = True  # Its parser could hang or crash, so it runs in a process of its own.
    only_by_name: bool = False  # It is never read just because it lies in a folder.

    def read(self, path: Path) -> Contents:
        contents: Contents = import_module(f"{__package__}.{self.module}").read(path)
        return contents


_DATABASE = Format("database", "graphs.database", only_by_name=True)
_BY_SUFFIXES = {
    ".md .markdown .mdx": Format("Markdown", "documents.markdown", guarded=False),
    ".txt .text .rst": Format("text", "documents.plain", guarded=False),
    ".jsonl .ndjson": Format("JSON Lines", "json_lines", guarded=False),
    ".csv .tsv": Format("table", "delimited", guarded=False),
    ".pdf": Format("PDF", "documents.pdf"),
    ".docx": Format("Word", "documents.word"),
    ".pptx": Format("PowerPoint", "documents.slides"),
    ".xlsx .xlsm .ods": Format("spreadsheet", "documents.sheets"),
    ".html .htm .xhtml": Format("HTML", "documents.html"),
    ".eml .mbox": Format("e-mail", "documents.mail"),
    ".ttl .nt .nq .trig .rdf .owl .jsonld": Format("RDF", "graphs.rdf_files"),
    ".graphml": Format("GraphML", "graphs.graphml"),
    ".sqlite .sqlite3 .db .kuzu .kz": _DATABASE,
    ".json": Format("JSON Lines", "json_lines", guarded=False, only_by_name=True),
}
FORMATS = {suffix: format_ for suffixes, format_ in _BY_SUFFIXES.items() for suffix in suffixes.split()}
