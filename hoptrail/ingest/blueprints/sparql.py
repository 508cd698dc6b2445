"""The relation paths of a SPARQL query, without its entities, variables and filters (C1)."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyparsing import ParseBaseException, ParseResults
from rdflib import BNode, URIRef, Variable
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.parserutils import CompValue

from hoptrail.domain import rdf
from hoptrail.domain.graph import reverse
from hoptrail.domain.relations import UNDIRECTED

_BOOKKEEPING = re.compile(r"(?:.*\.)?(?:type|label|name|alias|notable_types)|P31")
# Virtuoso's words for || and &&, outside of strings and IRIs.
_DIALECT = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|<[^<>\s]*>)|(?<=[\s)])(OR|AND)(?=[\s(])""")
# Filters hold no relation of the path, and are four fifths of the parser's time.
_FILTER_LINE = re.compile(r"^[ \t]*FILTER\b[^{}\n]*\)[ \t.]*$", re.MULTILINE | re.IGNORECASE)


class _Pattern(NamedTuple):
    subject: object
    relations: tuple[str, ...]
    object: object


def paths_of(query: str) -> list[list[str]]:
    """The walk from the topic entity to the answer, then each side branch. Raises ValueError if it is not SPARQL."""
    query = _DIALECT.sub(lambda match: match[1] or {"OR": "||", "AND": "&&"}[match[2]], query)
    query = _FILTER_LINE.sub(lambda match: match[0] * (match[0].count("(") != match[0].count(")")), query)
    try:
        body = parseQuery(query)[1]
    except (ParseBaseException, RecursionError) as error:
        raise ValueError(f"its SPARQL cannot be parsed (near line {getattr(error, 'lineno', 1)})") from error
    patterns = [own for own in dict.fromkeys(_patterns(body)) if not _BOOKKEEPING.fullmatch(own.relations[0])]
    answer = next(_variables(body.projection), None)
    topics = [node for own in patterns for node in (own.subject, own.object) if isinstance(node, URIRef)]
    walk = next(filter(None, (_walk(topic, answer, patterns) for topic in topics)), None)
    if not walk:
        return [[UNDIRECTED + name.removeprefix("^") for own in patterns for name in own.relations]] if patterns else []
    sides = [list(own.relations) for own in patterns if own not in walk]
    return [[name for relations in walk.values() for name in relations], *sides]


def _walk(start: object, answer: object, patterns: list[_Pattern]) -> dict[_Pattern, tuple[str, ...]]:
    queue: deque[tuple[object, dict[_Pattern, tuple[str, ...]]]] = deque([(start, {})])
    seen = {start}
    while queue:
        node, walked = queue.popleft()
        if node == answer:
            return walked
        for own in patterns:
            backwards = tuple(map(reverse, own.relations[::-1]))
            for here, there, relations in (
                (own.subject, own.object, own.relations),
                (own.object, own.subject, backwards),
            ):
                if here == node and there not in seen and isinstance(there, Variable | BNode):
                    seen.add(there)
                    queue.append((there, walked | {own: relations}))
    return {}


def _children(tree: Any) -> list[Any]:
    return (
        list(tree.values())
        if isinstance(tree, CompValue)
        else list(tree)
        if isinstance(tree, list | ParseResults)
        else []
    )


def _variables(tree: Any) -> Iterator[Variable]:
    if isinstance(tree, Variable):
        yield tree
    for child in _children(tree):
        yield from _variables(child)


def _patterns(tree: Any) -> Iterator[_Pattern]:
    kind = tree.name if isinstance(tree, CompValue) else ""
    if kind == "TriplesBlock":
        terms = [term for block in tree.triples for term in block]
        for subject, path, object_ in zip(terms[::3], terms[1::3], terms[2::3], strict=True):
            if relations := _relations(path):
                yield _Pattern(_node(subject), relations, _node(object_))
    elif kind not in ("Filter", "MinusGraphPattern", "ServiceGraphPattern"):
        for child in _children(tree):
            yield from _patterns(child)


def _relations(path: Any) -> tuple[str, ...]:
    if isinstance(path, URIRef):
        return (rdf.local_name(str(path)),)
    if not isinstance(path, CompValue):
        return ()
    if path.name == "pname":
        return (path.localname or "",)
    parts = _children(path.part) if isinstance(path.part, list | ParseResults) else [path.part]
    names = tuple(
        name for part in (parts[:1] if path.name == "PathAlternative" else parts) for name in _relations(part)
    )
    return tuple(map(reverse, names[::-1])) if path.name == "PathEltOrInverse" else names


def _node(term: Any) -> object:
    if not isinstance(term, CompValue):
        return term
    return URIRef(f"{term.prefix}:{term.localname}") if term.name == "pname" else repr(term)
