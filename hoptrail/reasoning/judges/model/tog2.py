"""ToG-2's decisions, by the chat model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hoptrail.domain.graph import Edge, Entity
from hoptrail.domain.limits import QUESTION_CHARACTERS
from hoptrail.domain.results import Passage
from hoptrail.domain.trail import Take
from hoptrail.domain.words import shorten
from hoptrail.reasoning.judges.decisions import Context, Ruling
from hoptrail.reasoning.judges.model import prompts, replies
from hoptrail.reasoning.judges.model.base import ModelJudge
from hoptrail.reasoning.judges.model.exhibits import block, chosen, numbered, quote
from hoptrail.reasoning.steps.relations import Option

_QUERY_CHARACTERS = 300


class Tog2Judge(ModelJudge):
    def prune_relations(self, question: str, query: str, options: Mapping[Entity, Sequence[Option]]) -> list[Take]:
        settings = self.ground.settings
        calls = [options] if settings.tog2_pruning == "combined" else [{entity: own} for entity, own in options.items()]
        offers = [numbered("R", ((entity, option) for entity in call for option in call[entity])) for call in calls]
        requests = [
            self.request(
                prompts.RELATIONS,
                replies.Relations,
                question,
                block(
                    "Relations",
                    (
                        f"{id_} {quote(f'{entity.shown}: {own.relation} ({own.sample.shown})')}"
                        for id_, (entity, own) in offer.items()
                    ),
                ),
                f"Looking for: {quote(query)}",
            )
            for offer in offers
        ]
        takes: list[Take] = []
        for call, offer, reply in zip(calls, offers, self.ask_all(requests), strict=True):
            if reply is None or (reply.choices and not chosen(offer, (choice.id for choice in reply.choices))):
                takes += super().prune_relations(question, query, call)
                continue
            ranked = sorted(reply.choices, key=lambda choice: -choice.score)
            kept = chosen(offer, (choice.id for choice in ranked if choice.score >= settings.tog2_threshold))
            takes += super().prune_relations(
                question, query, {entity: [own for of, own in kept if of == entity] for entity in call}
            )
        return takes

    def rate(self, query: str, texts: Sequence[str]) -> list[float] | None:
        offered = numbered("C", range(len(texts)))
        lines = block("Texts", (f"{id_} {quote(texts[at])}" for id_, at in offered.items()))
        if not (reply := self.ask(self.request(prompts.RATINGS, replies.Ratings, query, lines))):
            return None
        ratings = {
            at: rated.score for rated in reply.scores for at in chosen(offered, [rated.id]) if 0 <= rated.score <= 1
        }
        return [ratings.get(at, 0) for at in range(len(texts))] if ratings else None

    def weigh(self, question: str, so_far: Ruling, context: Context) -> Ruling:
        evidence: list[Passage | Edge] = [*context.facts, *context.passages]
        if not evidence:
            return so_far
        clues = so_far.clues and f"Clues so far: {quote(so_far.clues)}"
        request = self.request(
            prompts.GLANCE if context.more_at_hand else prompts.WEIGHING,
            replies.Weighing,
            question,
            block("Evidence", self.exhibits.lines(evidence)),
            clues,
        )
        if not (reply := self.ask(request)):
            return so_far
        ruling = self.exhibits.ruling(reply.answers if reply.sufficient else (), reply.evidence, evidence)
        # Clues keep the ids of their evidence, so that a later answer can cite it.
        grounds = chosen({self.exhibits.id_of(own): self.exhibits.id_of(own) for own in evidence}, reply.evidence)
        clues = (
            f"{so_far.clues} {reply.clues} ({', '.join(grounds)})".removesuffix(" ()").strip()
            if reply.clues
            else so_far.clues
        )
        next_query = shorten(reply.next_query, _QUERY_CHARACTERS) or so_far.next_query
        return replace(ruling, clues=clues[-QUESTION_CHARACTERS:], next_query=next_query)
