"""What the model judges of both papers share: how they ask, and the choice of topics (T1, T2)."""

from collections.abc import Sequence
from dataclasses import replace

from hoptrail.models.conversation import Conversation
from hoptrail.models.requests import Request, Shaped
from hoptrail.reasoning.ground import Ground
from hoptrail.reasoning.judges.judge import Judge
from hoptrail.reasoning.judges.model import prompts, replies
from hoptrail.reasoning.judges.model.exhibits import Exhibits, block, chosen, numbered, quote
from hoptrail.reasoning.linking import Link
from hoptrail.reasoning.steps.topics import describe

_MOST_OFFERED = 20
_MOST_MENTIONS = 8


class ModelJudge(Judge):
    name = "model"

    def __init__(self, ground: Ground, conversation: Conversation, temperature: float) -> None:
        super().__init__(ground)
        self.conversation = conversation
        self.exhibits = Exhibits()
        self._temperature = temperature

    def mentions(self, question: str) -> list[str]:
        reply = self.ask(self.request(prompts.MENTIONS, replies.Mentions, question))
        return [name[:200] for name in reply.mentions[:_MOST_MENTIONS]] if reply else []

    def keep_topics(self, question: str, links: Sequence[Link]) -> list[Link]:
        pairs = [(link, entity) for link in super().keep_topics(question, links) for entity in link.entities]
        offered = numbered("T", pairs[:_MOST_OFFERED])
        if len(offered) > 1:
            about = describe(self.ground, [entity for _, entity in offered.values()])
            lines = (
                f"{id_} {quote(f'{entity.shown} ({own})')}"
                for (id_, (_, entity)), own in zip(offered.items(), about, strict=True)
            )
            reply = self.ask(self.request(prompts.TOPICS, replies.Topics, question, block("Entities", lines)))
            pairs = (reply and chosen(offered, reply.keep)) or pairs
        kept = (replace(link, entities=[entity for own, entity in pairs if own is link]) for link in links)
        return [link for link in kept if link.entities]

    def ask(self, request: Request[Shaped], *, again: bool = True) -> Shaped | None:
        return self.ask_all([request], again=again)[0]

    def ask_all(self, requests: Sequence[Request[Shaped]], *, again: bool = True) -> list[Shaped | None]:
        replies = self.conversation.ask_all(requests, again=again)
        self.ground.restart_clock()
        return replies

    def request(self, instructions: str, shape: type[Shaped], question: str, *blocks: str) -> Request[Shaped]:
        # The question comes last, where a small model still has it in mind.
        data = "\n\n".join(filter(None, (*blocks, f"Question: {quote(question)}")))
        return Request(instructions, data, shape, self._temperature)
