"""CoG's decisions, by the chat model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hoptrail.domain.graph import Edge, Entity, Sort, is_backward
from hoptrail.domain.limits import PATH_RELATIONS, TITLE_CHARACTERS
from hoptrail.domain.relations import UNDIRECTED
from hoptrail.domain.steps import Blueprint
from hoptrail.domain.trail import Trail
from hoptrail.domain.words import name_key, shorten
from hoptrail.models.requests import Shaped
from hoptrail.reasoning.judges import decisions
from hoptrail.reasoning.judges.decisions import Assessment, Checks, Choice, EndSet, Memory, Ruling, Subgoal, Verdict
from hoptrail.reasoning.judges.model import prompts, replies
from hoptrail.reasoning.judges.model.base import ModelJudge
from hoptrail.reasoning.judges.model.exhibits import block, chosen, numbered, quote
from hoptrail.reasoning.steps.ranking import most_alike
from hoptrail.reasoning.steps.relations import Option, Ranking

_MOST_TRAITS = 8
_ENDS_NAMED = 3
_MOST_PATHS = 1_000


class CogJudge(ModelJudge):
    @property
    def calls_left(self) -> float:
        return self.ground.settings.cog_calls - self.conversation.calls

    def adapt(self, trail: Trail, nearest: Sequence[Blueprint]) -> tuple[str, ...]:
        if not nearest:  # With nothing to go by, the labels would be guesses.
            return ()
        examples = (
            f"{quote(own.anchor)}: {quote(', '.join(own.slots))}"
            for own in nearest[: self.ground.settings.cog_exemplars]
        )
        reply = self._ask(prompts.ADAPTATION, replies.Adaptation, trail, block("Examples", examples))
        if not reply or not reply.slots:
            return super().adapt(trail, nearest)
        marks = {"out": "", "in": "^"}
        slots = (
            marks.get(slot.direction or "", UNDIRECTED) + slot.label.lstrip("^")
            for slot in reply.slots[:PATH_RELATIONS]
        )
        return tuple(shorten(slot, TITLE_CHARACTERS) for slot in slots)

    def plan(self, trail: Trail) -> Memory:
        entities = block("Entities", (quote(entity.shown) for topic in trail.topics for entity in topic))
        if not (reply := self._ask(prompts.PLAN, replies.Plan, trail, entities)) or not reply.subgoals:
            return super().plan(trail)
        return Memory(tuple(map(Subgoal, _clipped(reply.subgoals))), _clipped(reply.constraints))

    def select(self, trail: Trail, memory: Memory, ranking: Ranking) -> Choice:
        offered = numbered("R", [own for own in ranking.options if not own.tried][: self.ground.settings.cog_shortlist])
        if not offered:
            return Choice()
        relations = block("Relations", (f"{id_} {_option(trail, own)}" for id_, own in offered.items()))
        goal = f"Subgoal: {quote(memory.open_subgoal)}"
        reply = self._ask(prompts.SELECTION, replies.Selection, trail, _memory(trail, memory), relations, goal)
        if not reply or not (picks := chosen(offered, reply.keep)):
            return super().select(trail, memory, ranking)
        return Choice(tuple(option.take() for option in picks), reply.intersect and len(trail.topics) > 1)

    def verify(self, trail: Trail, memory: Memory, sets: Sequence[EndSet]) -> Checks:
        named = [end for own in sets for end in self._best_ends(trail, own, len(sets)) if end.sort != Sort.UNNAMED]
        if not memory.constraints or not named:
            return Checks()
        offered = numbered("C", dict.fromkeys(named))
        topics = {entity.id for topic in trail.topics for entity in topic}
        lines = []
        for (id_, end), found in zip(
            offered.items(), self.ground.graph.facts.relations([(end.id,) for end in offered.values()]), strict=True
        ):
            # Literal attributes and edges to other topic entities come first.
            counts = sorted(
                found.items,
                key=lambda own: (not own.sample.is_literal and own.sample.id not in topics, is_backward(own.relation)),
            )
            traits = "; ".join(
                f"{own.relation}: {shorten(own.sample.name, 60)}"
                for own in counts[: _MOST_TRAITS * (not end.is_literal)]
            )
            lines.append(f"{id_} {quote(f'{end.shown} ({traits})' if traits else end.shown)}")
        candidates = block(f"Candidates ({len(offered)} of {sum(len(own.ends) for own in sets):,})", lines)
        reply = self._ask(prompts.VERIFICATION, replies.Verification, trail, _memory(trail, memory), candidates)
        if not reply:
            return Checks()
        return Checks(
            tuple(end.id for end in chosen(offered, reply.failed)), _clipped(reply.where), reply.order_by.strip()
        )

    def assess(self, trail: Trail, memory: Memory, sets: Sequence[EndSet]) -> Assessment:
        offered = numbered("S", sets)
        shown, facts = self._show(trail, offered)
        if not (reply := self._ask(prompts.ASSESSMENT, replies.Assessment, trail, _memory(trail, memory), *shown)):
            return super().assess(trail, memory, sets)
        still_open = (
            _clipped(reply.open_constraints) if "open_constraints" in reply.model_fields_set else memory.constraints
        )
        memory = memory.advanced(shorten(reply.finding, 300), shorten(reply.next_subgoal, TITLE_CHARACTERS), still_open)
        if reply.verdict != Verdict.SUFFICIENT:
            return Assessment(reply.verdict, memory)
        if whole := chosen(offered, [reply.count_of, reply.whole_set]):
            ruling = _whole(whole[0], counted=bool(chosen(offered, [reply.count_of])))
        else:
            ruling = _with_paths(self.exhibits.ruling(reply.answers, reply.evidence, facts), sets)
        if not ruling.answers:  # An answer that nothing supports counts as insufficient.
            return Assessment(Verdict.MISSING_EVIDENCE, memory)
        return Assessment(Verdict.SUFFICIENT, memory, ruling)

    def diagnose(
        self, trail: Trail, memory: Memory, untried: Mapping[int, Sequence[Option]]
    ) -> decisions.Diagnosis | None:
        offered = numbered("B", ((step, option) for step, options in untried.items() for option in options))
        branches = block(
            "Untried branches", (f"{id_} at step {step}: {_option(trail, own)}" for id_, (step, own) in offered.items())
        )
        reply = self._ask(prompts.DIAGNOSIS, replies.Diagnosis, trail, _memory(trail, memory), branches)
        if reply and reply.action == "give_up":
            return None
        recalled = chosen(offered, reply.recall) if reply else []
        if not reply or not (recalled or reply.step in untried):
            return super().diagnose(trail, memory, untried)
        step = reply.step if not recalled or reply.step in {own for own, _ in recalled} else recalled[0][0]
        options = [option for own, option in recalled if own == step] or [max(untried[step], key=lambda own: own.step)]
        return decisions.Diagnosis(step, Choice(tuple(option.take() for option in options)), shorten(reply.reason, 300))

    def fall_back(self, trail: Trail, memory: Memory, fragments: Sequence[EndSet]) -> Ruling:
        nothing = super().fall_back(trail, memory, fragments)
        shown, facts = self._show(trail, numbered("S", fragments))
        if not facts or not (
            reply := self._ask(
                prompts.FALLBACK, replies.Fallback, trail, *shown, block("Unmet", map(quote, nothing.missing))
            )
        ):
            return nothing
        ruling = _with_paths(self.exhibits.ruling(reply.answers, reply.evidence, facts), fragments)
        missing = [
            *(_clipped(reply.unmet) or nothing.missing or ["the search ended without a full answer"]),
            *ruling.missing,
        ]
        return replace(ruling, status="partial" if ruling.answers else "abstained", missing=missing, ends=())

    def _ask(self, instructions: str, shape: type[Shaped], trail: Trail, *blocks: str) -> Shaped | None:
        kept = 0 if shape is replies.Fallback else 1
        if self.calls_left <= kept:
            return None
        return self.ask(self.request(instructions, shape, trail.question, *blocks), again=self.calls_left > kept + 1)

    def _best_ends(self, trail: Trail, own: EndSet, sets: int) -> list[Entity]:
        most = max(self.ground.settings.cog_shown // sets, 1)
        if own.is_ordered or len(own.ends) <= most:
            return list(own.ends[:most])
        return [
            own.ends[at]
            for at in most_alike(self.ground.likeness, trail.question, [end.name for end in own.ends], most)
        ]

    def _show(self, trail: Trail, sets: Mapping[str, EndSet]) -> tuple[list[str], list[Edge]]:
        blocks, facts = [], []
        for id_, own in sets.items():
            ends = self._best_ends(trail, own, len(sets))
            edges = [edge for end in ends for path in own.paths_to(end.id) for edge in path]
            names = ", ".join(quote(end.shown) for end in ends[:_ENDS_NAMED]) + ", …" * (len(own.ends) > _ENDS_NAMED)
            size = f"{'at least ' * own.incomplete}{len(own.ends):,}" + f", of which {len(ends)} are shown" * (
                len(ends) < len(own.ends)
            )
            blocks.append(
                block(
                    f"Set {id_}, {quote(own.route)}, with {size}", [*self.exhibits.lines(edges), f"Its ends: {names}"]
                )
            )
            facts += edges
        return blocks, facts


def _clipped(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        shorten(text, TITLE_CHARACTERS) for text in texts[:PATH_RELATIONS] if name_key(text) not in ("", "none")
    )


def _option(trail: Trail, option: Option) -> str:
    start = f"from {', '.join(trail.topics[at][0].shown for at in option.topics)}: " * (len(trail.topics) > 1)
    return quote(f"{start}{option.relation} ({option.edges:,}, such as {shorten(option.sample.name, 60)})")


def _memory(trail: Trail, memory: Memory) -> str:
    return block(
        "Memory",
        [
            *(
                f"Subgoal, {'done' if goal.done else 'open'}: {quote(f'{goal.text} {goal.finding}'.strip())}"
                for goal in memory.subgoals
            ),
            *(f"Open constraint: {quote(constraint)}" for constraint in memory.constraints),
            *(f"Step {step} followed {quote(', '.join(hop.relations))}" for step, hop in enumerate(trail.hops, 1)),
            *(f"Failed at step {len(tried.after) + 1}: {quote(tried.relation)}" for tried in trail.tried),
            *(f"Note: {quote(note)}" for note in trail.notes),
        ],
    )


def _whole(own: EndSet, *, counted: bool) -> Ruling:
    """The server lists or counts the set, since the model may have seen only part of it."""
    ends = [end for end in own.ends if counted or end.sort != Sort.UNNAMED]
    return Ruling(
        status="partial" if own.incomplete else "answered",
        answers=[str(len(ends))] if counted else [end.shown for end in ends],
        paths=[path for end in ends[:_MOST_PATHS] for path in own.paths_to(end.id)],
        missing=["the set was cut at a limit"] * own.incomplete,
        ends=ends,
    )


def _with_paths(ruling: Ruling, sets: Sequence[EndSet]) -> Ruling:
    """An answer that is an end gets the graph's spelling and its whole path. An unnamed node is no answer."""
    if not ruling.answers:
        return ruling
    by_key = {name_key(end.name): (end, own) for own in sets[::-1] for end in own.ends}
    found = {answer: by_key.get(name_key(answer)) for answer in ruling.answers}
    found = {answer: hit for answer, hit in found.items() if not hit or hit[0].sort != Sort.UNNAMED}
    hits = [hit for hit in found.values() if hit]
    paths = [path for end, own in hits for path in own.paths_to(end.id)]
    on_a_path = {edge.id for path in paths for edge in path}
    return replace(
        ruling,
        answers=[hit[0].shown if hit else answer for answer, hit in found.items()],
        paths=[*paths, *(path for path in ruling.paths if path[0].id not in on_a_path)],
        ends=[end for end, _ in hits],
    )
