"""GraphML, as LightRAG and GraphRAG write it: descriptions become documents, and keywords relations."""

from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from hoptrail.domain.errors import UnreadableFileError
from hoptrail.domain.words import shorten
from hoptrail.ingest.readers.contents import Contents
from hoptrail.ingest.readers.graphs.properties import PropertyTable

_RELATION_NAMES = ("relation", "label", "type", "keywords")
_BOOKKEEPING = {
    "entity_id",
    "source_id",
    "created_at",
    "truncate",
    "human_readable_id",
    "degree",
    "level",
    "cluster",
    "id",
}
_SEPARATOR = "<SEP>"


def read(path: Path) -> Contents:
    root = ElementTree.parse(path).getroot()
    if root is None or not root.tag.endswith("graphml"):
        raise UnreadableFileError("it is XML, but not GraphML")
    keys = {key.get("id"): key.get("attr.name") or key.get("id", "") for key in root.iterfind("{*}key")}

    def properties(element: Element) -> dict[str, list[str]]:
        named = ((keys.get(data.get("key"), ""), data.text or "") for data in element.iterfind("{*}data"))
        return {
            name: [_bare(part) for part in text.split(_SEPARATOR)]
            for name, text in named
            if name and name not in _BOOKKEEPING
        }

    contents = Contents()
    nodes, edges = (PropertyTable(contents, str(path), unit) for unit in ("node", "edge"))
    titles = {}
    for number, node in enumerate(root.iterfind(".//{*}node"), 1):
        id_, own = _bare(node.get("id", "")), properties(node)
        titles[id_] = (own.get("name") or own.get("label") or [id_])[0] or id_
        nodes.prose(titles[id_], "\n".join(own.pop("description", ())), f"{path.name}:node {number}", number)
        nodes.node(id_, id_, {name: values if len(values) > 1 else values[0] for name, values in own.items()}, number)
    for number, edge in enumerate(root.iterfind(".//{*}edge"), 1):
        start, end, own = _bare(edge.get("source", "")), _bare(edge.get("target", "")), properties(edge)
        if not start or not end:
            contents.problems.append(f"edge {number} lacks its source or target")
            continue
        relation = next((own[name][0] for name in _RELATION_NAMES if own.get(name, [""])[0]), "related_to")
        edges.edge(start, shorten(relation, 100), end, number)
        title = f"{titles.get(start, start)} and {titles.get(end, end)}"
        edges.prose(title, "\n".join(own.get("description", ())), f"{path.name}:edge {number}", number)
    nodes.finish()
    edges.finish()
    return contents


def _bare(text: str) -> str:
    """Early versions of both programs wrote every value within quotes."""
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
