"""What the tools and the Python interface return. Lists are best first."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)


class Passage(Value):
    id: str
    document: str
    title: str
    source: str
    location: str
    text: str


class Fact(Value):
    id: str
    subject: str
    relation: str
    object: str
    source: str


class Chain(Value):
    evidence: list[str]
    joins: list[str]  # The entity between each pair; empty where only the question joins the two.


class Lead(Value):
    id: str
    name: str
    documents: int  # Those that mention it and are not shown.


class Evidence(Value):
    trail: str
    passages: list[Passage]
    facts: list[Fact]
    chains: list[Chain]
    leads: list[Lead]


class PagedEvidence(Evidence):
    total: int  # Of the passages and facts that were ranked.
    cursor: str  # For the next page; empty on the last.
    notes: list[str]


class Matches(Value):
    passages: list[Passage]
    facts: list[Fact]
    total: int
    documents: int  # That the matching passages lie in.
    cursor: str


class Excerpt(Value):
    kind: Literal["passage", "document", "entity", "trail"]
    id: str
    title: str
    passages: list[Passage]
    facts: list[Fact] = []
    chains: list[Chain] = []
    mentioned_with: list[str] = []  # Names that share a passage with the entity. These are not facts.
    total: int
    cursor: str


class Problem(Value):
    path: str
    reason: str


class Root(Value):
    path: str
    files: int


class Status(Value):
    store: str
    format: int
    generation: int
    sources: list[Root]
    files: int
    documents: int
    passages: int
    names: int
    main_entities: list[str]
    encoder: str
    pending_vectors: int
    failed_files: int
    failed: list[Problem]
    cursor: str  # For more of `failed`.
    syncing: bool = False
    notes: list[str]


class IngestReport(Value):
    store: str
    added: int
    updated: int
    unchanged: int
    removed: int
    documents: int  # In the store afterwards, as are the passages.
    passages: int
    embedded: int
    pending_vectors: int
    skipped: list[Problem]
    failed: list[Problem]
    notes: list[str]
    seconds: float
