"""Runs a whole loop for a question, and shapes what it found into an answer."""

import threading
import time
from dataclasses import dataclass
from typing import Literal

from hoptrail.api import library
from hoptrail.api.workspace import Workspace
from hoptrail.domain.errors import InputError, StoreError
from hoptrail.domain.graph import Edge, chain_of
from hoptrail.domain.limits import DEFAULT_REPLY_CHARACTERS, checked_text
from hoptrail.domain.paging import size_of, within
from hoptrail.domain.progress import Progress, silent
from hoptrail.domain.results import Answer, Chain, Passage, Usage
from hoptrail.domain.trail import Trail
from hoptrail.domain.words import shorten
from hoptrail.models.conversation import Conversation, OutOfTime
from hoptrail.reasoning.judges.decisions import Ruling
from hoptrail.reasoning.judges.judge import Judge
from hoptrail.reasoning.judges.local.judge import LocalJudge
from hoptrail.reasoning.judges.model.base import ModelJudge
from hoptrail.reasoning.judges.model.cog import CogJudge
from hoptrail.reasoning.judges.model.tog2 import Tog2Judge
from hoptrail.reasoning.loops.cog import cog, cog_looking_ahead
from hoptrail.reasoning.loops.run import Run
from hoptrail.reasoning.loops.tog2 import tog2

Method = Literal["tog2", "cog"]


@dataclass(frozen=True)
class Controls:
    """How a caller watches and bounds a loop."""

    progress: Progress = silent
    cancelled: threading.Event | None = None
    as_reply: bool = False  # Return `unfinished` in time for an MCP client, and keep within its size budget.


def answer(
    workspace: Workspace, method: Method, question: str, handle: str, look_ahead: bool, controls: Controls
) -> Answer:
    settings, trails = workspace.settings, workspace.store.trails
    deadline = time.monotonic() + (settings.call_seconds if controls.as_reply else float("inf"))
    question = checked_text(question, "question")
    with workspace.ground() as ground:
        if method == "cog" and not ground.has_facts and not workspace.is_syncing():
            raise InputError(
                "CoG follows facts, and this store has only text. Use find_evidence or tog2_answer, or add facts: "
                "ingest a graph, or run `hoptrail ingest --extract`."
            )
        start = _start(question, trails.load(handle, ground.snapshot) if handle else None)
        run = Run(ground, start)
        judge = LocalJudge(ground) if method == "cog" else Judge(ground)
        if settings.model:
            conversation = Conversation(
                workspace.models.chat(), start.replies, deadline, controls.cancelled, controls.progress
            )
            kind, temperature = (
                (CogJudge, settings.cog_temperature) if method == "cog" else (Tog2Judge, settings.tog2_temperature)
            )
            judge = kind(ground, conversation, temperature)
        try:
            ruling = _loop(method, run, judge, look_ahead)
        except OutOfTime:
            ruling = Ruling("unfinished")
        result, ended = _result(run, judge, ruling, DEFAULT_REPLY_CHARACTERS if controls.as_reply else 10**9)
        if isinstance(judge, ModelJudge):
            # An unfinished loop is run again from its start, with the replies so far in place of calls.
            ended = (
                start.but(replies=tuple(judge.conversation.replies.items())) if ruling.status == "unfinished" else ended
            )
            ended = ended.but(shown=tuple(dict.fromkeys((*start.shown, *judge.exhibits.shown))))
        result = result.model_copy(update={"trail": trails.save(ended, ground.snapshot)})
    if method == "cog" and settings.learn_blueprints and judge.name == "model" and ruling.status == "answered":
        try:
            library.learn(workspace, run.trail, ruling)
        except StoreError as error:
            return result.model_copy(
                update={"notes": [*result.notes, f"The path was not saved as a blueprint. {error}"]}
            )
    return result


def _start(question: str, earlier: Trail | None) -> Trail:
    if earlier is None or earlier.question == question:
        return earlier or Trail(question=question)
    return Trail(question=question, passages=earlier.passages, notes=earlier.notes, shown=earlier.shown)


def _loop(method: Method, run: Run, judge: Judge, look_ahead: bool) -> Ruling:
    if method == "cog":
        return cog_looking_ahead(run, judge) if look_ahead and judge.name == "model" else cog(run, judge)
    ruling = tog2(run, judge, look_ahead=look_ahead)
    if judge.name == "local" and (run.passages or run.facts):
        run.ground.note("No chat model is set, so this is the evidence alone. Answer from it.")
        return Ruling("evidence_only")
    return ruling


def _result(run: Run, judge: Judge, ruling: Ruling, characters: int) -> tuple[Answer, Trail]:
    """The cited evidence comes first. What else was seen fills the room that is left."""
    notes = run.ground.notes
    if isinstance(judge, ModelJudge) and judge.conversation.invalid:
        notes.append(
            f"The model's reply stayed invalid, so rules chose instead: {', '.join(judge.conversation.invalid)}."
        )
    answers = within(characters // 5, ruling.answers)
    steps = within(characters // 10, [shorten(step, 240) for step in run.steps[::-1]])[::-1]
    missing = within(characters // 16, [shorten(own, 400) for own in ruling.missing])
    rivals = within(characters // 12, ruling.rivals)
    room = characters - 1_300 - size_of([answers, steps, missing, rivals, notes, run.leads])

    shown: dict[str, Passage | Edge] = {}
    chains: list[Chain] = []

    def add(evidence: list[Passage | Edge], chain: Chain | None) -> bool:
        nonlocal room
        new = {own.id: own for own in evidence if own.id not in shown and (isinstance(own, Passage) or own.is_fact)}
        cost = sum(size_of(own.fact() if isinstance(own, Edge) else own) + 24 for own in new.values()) + size_of(chain)
        if fits := cost <= room or not shown:
            room -= cost
            shown.update(new)
            chains.extend([chain] if chain else [])
        return fits

    whole = all(add([passage], None) for passage in ruling.passages)
    whole &= all(add(list(path), chain_of(path) if len(path) > 1 or ruling.ends else None) for path in ruling.paths)
    citations = list(dict.fromkeys((*shown, *(id_ for chain in chains for id_ in chain.evidence))))
    if not whole or len(answers) < len(ruling.answers):
        notes.append(
            "Not all answers and their evidence fit. For the rest, read this trail, or give it to "
            "follow_relations with no relations."
        )
    if not ruling.ends:
        others: list[Passage | Edge] = [*run.facts[:10], *run.passages, *run.facts[10:]]
        all(add([own], None) for own in others)
        all(add([], chain) for chain in run.chains if shown.keys() >= set(chain.evidence) and chain not in chains)
    passages = [own for own in shown.values() if isinstance(own, Passage)]
    facts = [own for own in shown.values() if isinstance(own, Edge)]
    result = Answer(
        trail="",
        passages=passages,
        facts=[edge.fact() for edge in facts],
        chains=chains,
        leads=run.leads if not ruling.answers else [],
        status=ruling.status,
        answers=answers,
        total_answers=len(ruling.answers),
        citations=citations,
        missing=missing,
        rivals=rivals,
        judge=judge.name,
        usage=judge.conversation.usage if isinstance(judge, ModelJudge) else Usage(),
        steps=steps,
        notes=notes,
    )
    seen = dict.fromkeys(passage.id for passage in (*ruling.passages, *run.passages))
    return result, run.trail.but(passages=tuple(seen), facts=tuple(facts[:200]), chains=tuple(chains[:50]), replies=())
