"""Turns the model's triples into facts that the passage supports."""

from typing import Annotated, ClassVar

from pydantic import BeforeValidator

from hoptrail.domain import ids, rdf
from hoptrail.domain.words import STOP_WORDS, find_name, name_key, one_line
from hoptrail.ingest.readers.contents import Facts
from hoptrail.ingest.readers.graphs.values import type_values
from hoptrail.models.requests import Shape

_LONGEST_RELATION = 60


class Triple(Shape):
    head: str
    relation: str
    tail: str


def _whole_triples(value: object) -> object:
    """One broken or cut-off triple does not spoil the others."""
    if not isinstance(value, list):
        return value
    rows = (dict(zip(Triple.model_fields, own, strict=False)) if isinstance(own, list) else own for own in value)
    whole = [
        own
        for own in rows
        if isinstance(own, dict) and all(isinstance(own.get(name), str | int | float) for name in Triple.model_fields)
    ]
    return whole if whole or not value else None


class Extraction(Shape):
    usable_if_cut_off: ClassVar[bool] = True
    triples: Annotated[list[Triple], BeforeValidator(_whole_triples)]


def grounded(extraction: Extraction, passage: str, allowed: dict[str, str]) -> Facts:
    """The triples whose two ends are in the passage, as the passage spells them."""
    facts, seen = Facts(""), set()
    for triple in extraction.triples:
        key = name_key(triple.relation)
        relation = allowed.get(key, "") if allowed else key.replace(" ", "_")
        spans = [find_name(name, passage) for name in (triple.head, triple.tail) if _can_be_end(name)]
        if len(spans) == 2 and all(spans) and spans[0] != spans[1] and 0 < len(relation) <= _LONGEST_RELATION:
            head, tail = (one_line(passage[start:end]) for (start, end), *_ in spans)
            tail = triple.tail.strip() if triple.tail.strip() in passage else tail  # With its sign or unit.
            if (head, relation, tail) not in seen:
                seen.add((head, relation, tail))
                facts.add(head, relation, tail, "", 0)
    type_values(facts, decimal_comma_likely=False)
    return facts


def _can_be_end(name: str) -> bool:
    """Small models give pronouns and whole clauses, such as "she trained as a pilot"."""
    first, *rest = name_key(name).split() or [""]
    return first not in STOP_WORDS or (bool(rest) and (first in ("the", "a", "an") or name.istitle()))


def identified(facts: Facts, known: dict[str, str]) -> Facts:
    """A name stands for the entity that has it. New ones get the id of the name, so that all passages agree."""
    named = Facts("")
    labels: dict[str, str] = {}

    def id_of(name: str) -> str:
        id_ = known.get(name_key(name), ids.NAME + name_key(name))
        if id_.startswith(ids.NAME):
            labels[id_] = name
        return id_

    for subject, relation, object_, datatype in zip(
        facts.subjects, facts.relations, facts.objects, facts.datatypes, strict=True
    ):
        named.add(id_of(subject), relation, object_ if datatype else id_of(object_), datatype, 0)
    for id_, name in labels.items():
        named.add(id_, rdf.LABEL, name, rdf.STRING, 0)
    return named
