# ruff: noqa: B006  A list as default keeps `anyOf` out of the schemas, which some clients mishandle.
"""The tools with which an assistant drives ToG-2 or CoG itself. Their docstrings address the assistant."""

from typing import Annotated, Literal

from mcp.types import CallToolResult
from pydantic import Field

from hoptrail.domain.graph import MENTIONED_WITH
from hoptrail.domain.ids import NAME
from hoptrail.domain.steps import Candidate, End, Ends, Links, Relations, Retrieved, Scores
from hoptrail.tools.replies import evidence_blocks, extent, listed, noted, reply, stated
from hoptrail.tools.toolset import Cursor, Question, Toolset

Handle = Annotated[str, Field(description="From an earlier reply.")]
Note = Annotated[str, Field(description="A finding for the trail to keep.")]
Entities = Annotated[list[str], Field(description="Ids or names: start only from these.")]


class StepTools(Toolset):
    def link_entities(
        self,
        question: Question,
        entities: Annotated[list[str], Field(description="Ids or names to start from instead.")] = [],
        note: Note = "",
    ) -> Annotated[CallToolResult, Links]:
        """Start a step-by-step search: find the entities that a question names, and what tells namesakes apart.

        Returns a trail with one branch per name. Every later step returns a new trail; older ones stay valid.
        """
        found = self.hoptrail().link_entities(question, entities, note)
        blocks = [
            listed(f'"{own.text}"' + ("" if own.exact else " (no exact match; nearest)"), map(_candidate, own.entities))
            + ("\n" + listed("  Similar names, not followed", map(_candidate, own.similar)) if own.similar else "")
            for own in found.mentions
        ]
        return reply(
            found,
            *(blocks or ["The question names no known entity."]),
            noted(found.notes),
            f"Trail: {found.trail}",
            next_step="list_relations, or follow_relations if you know the relation; score_chunks reads their text."
            if blocks
            else "give `entities`, or use find_evidence or search.",
        )

    def retrieve_blueprint(self, trail: Handle, note: Note = "") -> Annotated[CallToolResult, Retrieved]:
        """Find the relation paths that answered similar questions, and attach the best to the trail as a guide."""
        found = self.hoptrail().retrieve_blueprint(trail, note)
        lines = (
            f"{' ∩ '.join(map('/'.join, own.paths))} ({own.similarity:.2f}, for: {own.anchor})"
            for own in found.blueprints
        )
        return reply(
            found,
            listed(f"Blueprints for: {found.masked_question}", lines) or "The store has no blueprints.",
            f"Advice: {found.advice}. Trail: {found.trail}",
            next_step={
                "copy": "check that the first fits the question's order of relations, and pass it to follow_relations.",
                "adapt": "write your own sequence of relations, and give it to list_relations as `blueprint`.",
                "none": "list_relations.",
            }[found.advice],
        )

    def list_relations(
        self,
        trail: Handle,
        entities: Entities = [],
        subgoal: Annotated[str, Field(description="What this hop should find, in a few words.")] = "",
        blueprint: Annotated[list[str], Field(description="The relations you expect, in order.")] = [],
        note: Note = "",
        cursor: Cursor = "",
    ) -> Annotated[CallToolResult, Relations]:
        """List the relations at the trail's frontier, best first, with counts and a sample. `^r` is r backwards."""
        return _relations(self.hoptrail().list_relations(trail, entities, subgoal, blueprint, note, cursor))

    def follow_relations(
        self,
        trail: Handle,
        relations: Annotated[
            list[str], Field(description="Like `spouse`, `^spouse` or the path `^located_in/^plays_for`.")
        ],
        entities: Entities = [],
        intersect: Annotated[bool, Field(description="Keep the ends that all followed branches reach.")] = False,
        where: Annotated[
            list[str], Field(description="Like `age > 30`, `club/country = Peru` or `value < 1990`.")
        ] = [],
        order_by: Annotated[str, Field(description="Like `age`, or `-age` for highest first.")] = "",
        safeguard: Annotated[bool, Field(description="Also follow the relation most like the blueprint's.")] = True,
        note: Note = "",
        cursor: Cursor = "",
    ) -> Annotated[CallToolResult, Ends]:
        """Follow relations, and get the whole set of far ends with its total and each end's path.

        Each relation moves the branches that have it; the others stay. Filters and order apply to the whole set.
        With no relations, it filters or lists the current ends.
        """
        found = self.hoptrail().follow_relations(
            trail, relations, entities, intersect, where, order_by, safeguard, note, cursor
        )
        apart = (
            f"{own.relation} reached {own.total:,}: {', '.join(end.name for end in own.ends)}"
            for own in found.safeguard
        )
        if found.cursor:
            next_step = "repeat the call with the cursor for more, or go on: the trail holds the whole set."
        elif found.total:
            next_step = "answer, follow on with this trail, or score_chunks to read the ends' text."
        else:
            next_step = "nothing is left. Use backtrack, or repeat the call with the earlier trail and other arguments."
        return reply(
            found,
            noted(found.notes),
            listed(f"Hop {found.hop} reached {'at least ' * found.incomplete}{found.total:,}", map(_end, found.ends)),
            stated(found.facts),
            listed("Safeguard, apart from your choice", apart),
            f"Trail: {found.trail}. {extent(len(found.ends), found.total, found.cursor)}",
            next_step=next_step,
        )

    def score_chunks(
        self,
        trail: Handle,
        query: Annotated[str, Field(description="The fact that is still missing. Default: the question.")] = "",
        scorer: Literal["default", "bm25", "bi-encoder", "cross-encoder"] = "default",
        note: Note = "",
        cursor: Cursor = "",
    ) -> Annotated[CallToolResult, Scores]:
        """Read the best passages of the last hop's ends, score the ends by them, and prune the frontier to the best.

        On a fresh trail it gives the topic entities' own passages.
        """
        found = self.hoptrail().score_chunks(trail, query, None if scorer == "default" else scorer, note, cursor)
        lines = (
            f"{_named(own.id, own.name)}: {own.score:.3f}{'' if own.kept else ', pruned'}" for own in found.entities
        )
        return reply(
            found,
            noted(found.notes),
            listed(f"Entities after hop {found.hop}", lines),
            *evidence_blocks(found),
            f"Trail: {found.trail}. {extent(len(found.passages) + len(found.facts), found.total, found.cursor)}",
            next_step="answer if this is enough. If not, follow_relations for another hop (`mentioned_with` follows "
            "shared passages), or backtrack.",
        )

    def backtrack(
        self,
        trail: Handle,
        step: Annotated[int, Field(ge=0, description="The hop to undo. 0: the latest with an untried branch.")] = 0,
        entities: Annotated[list[str], Field(description="Pruned entities to recall instead.")] = [],
        note: Note = "",
        cursor: Cursor = "",
    ) -> Annotated[CallToolResult, Relations]:
        """Go back to before a hop that led nowhere. It is marked as failed, and the untried relations are listed."""
        return _relations(self.hoptrail().backtrack(trail, step, entities, note, cursor))


def _relations(found: Relations) -> CallToolResult:
    several = len({topic for own in found.relations for topic in own.topics}) > 1
    lines = (
        f"{own.relation} ({own.count:,}, such as {own.sample}) {own.score:.2f}"
        + f", from {' and '.join(own.topics)}" * several
        + ", already failed" * own.tried
        + ", shares a passage; not a fact" * (own.relation == MENTIONED_WITH)
        for own in found.relations
    )
    return reply(
        found,
        noted(found.notes),
        listed("Frontier", found.frontier),
        listed(f"Relations for hop {found.hop}, with count, sample and score", lines)
        or "The frontier has no relations.",
        found.slot and noted([f"Blueprint slot: {found.slot}. Safeguard: {found.safeguard or 'none'}."]),
        f"Trail: {found.trail}. {extent(len(found.relations), found.total, found.cursor)}",
        next_step="follow_relations with the ones that fit. If none does, backtrack."
        if any(not own.tried for own in found.relations)
        else "backtrack further, or try find_evidence or search.",
    )


def _named(id_: str, name: str) -> str:
    return name if id_ == name or id_.startswith(NAME) else f"{name} [{id_}]"


def _candidate(candidate: Candidate) -> str:
    return _named(candidate.id, candidate.name) + (candidate.about and f" ({candidate.about})")


def _end(end: End) -> str:
    return _named(end.id, end.name) + (end.value and f": {end.value}") + f" via {' '.join(end.path)}" * bool(end.path)
