"""What hoptrail takes from RDF: datatypes, the relations that give names, and short names for IRIs."""

import re
from urllib.parse import unquote

from hoptrail.domain.graph import Sort

XSD = "http://www.w3.org/2001/XMLSchema#"
STRING, INTEGER, DECIMAL, DOUBLE = XSD + "string", XSD + "integer", XSD + "decimal", XSD + "double"
DATE, DATE_TIME = XSD + "date", XSD + "dateTime"
BLANK = "_:"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
ALIAS = "http://www.w3.org/2004/02/skos/core#altLabel"
MERGED = "urn:hoptrail:merged-with"
LOCAL = "urn:hoptrail:id:"  # Wraps an id that is not an IRI when facts are exported as RDF.

# Best first. These name their subject, and are not offered as relations to follow.
LABELS = (
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    LABEL,
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
    "rdfs:label",
    "label",
)
ALIASES = (
    ALIAS,
    "http://www.w3.org/2004/02/skos/core#hiddenLabel",
    "http://schema.org/alternateName",
    "https://schema.org/alternateName",
    "skos:altLabel",
    "alias",
)

_IRI = re.compile(r"(?:[a-z][a-z0-9+.\-]*://|urn:|mailto:|tag:)\S+")
_NUMERIC = re.compile(r"decimal|float|double|(?:unsigned)?(?:int|long|short|byte)|\w*integer", re.IGNORECASE)
_TEMPORAL = ("date", "dateTime", "dateTimeStamp", "gYear", "gYearMonth")


def is_iri(text: str) -> bool:
    return ":" in text and _IRI.fullmatch(text) is not None


def local_name(text: str) -> str:
    """The last part of an IRI. Any other text is its own name."""
    if not is_iri(text):
        return text
    body = text.rstrip("/#")
    return unquote(re.split("[/#]" if "/" in body else ":", body)[-1]) or text


def sort_of(datatype: str) -> Sort:
    """A datatype is an IRI, `@` and a language, or empty for an entity."""
    name = datatype.removeprefix(XSD)
    if _NUMERIC.fullmatch(name):
        return Sort.NUMBER
    return Sort.DATE if name in _TEMPORAL else Sort.TEXT if datatype else Sort.ENTITY
