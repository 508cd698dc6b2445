"""The tools that run a whole loop. Their docstrings address the assistant."""

import asyncio
import threading
from typing import Annotated, Any, Literal

from anyio import to_thread
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

from hoptrail.domain.results import Answer
from hoptrail.tools.replies import evidence_blocks, listed, noted, reply
from hoptrail.tools.toolset import Question, Toolset

Earlier = Annotated[str, Field(description="Continues an earlier or unfinished search.")]
LookAhead = Annotated[bool, Field(description="False gives the paper's own order, with more model calls.")]

_NEXT_STEPS = {
    "answered": "give the answer with its citations.",
    "partial": "check the answer against the evidence and what is missing. The step tools can go on from this trail.",
    "evidence_only": "answer from this evidence, citing it. If a link is missing, read a lead.",
    "abstained": "say that the evidence is not enough, or try find_evidence or the step tools.",
    "unfinished": "call this tool again with the same question and this trail. No work is lost.",
}


class AnswerTools(Toolset):
    async def tog2_answer(
        self, question: Question, context: Context[Any, Any], trail: Earlier = "", look_ahead: LookAhead = True
    ) -> Annotated[CallToolResult, Answer]:
        """Have the server's chat model answer from documents and facts (ToG-2), with citations, or refuse.

        With no model set, it returns the evidence only.
        """
        return await self._answer("tog2_answer", question, trail, look_ahead, context)

    async def cog_answer(
        self, question: Question, context: Context[Any, Any], trail: Earlier = "", look_ahead: LookAhead = True
    ) -> Annotated[CallToolResult, Answer]:
        """Answer a question from the graph's facts (CoG), with a path for every answer. Needs no chat model.

        Trust only `answered`; `partial` says what is in doubt. For counts and filters, use follow_relations.
        """
        return await self._answer("cog_answer", question, trail, look_ahead, context)

    async def _answer(
        self,
        method: Literal["tog2_answer", "cog_answer"],
        question: str,
        trail: str,
        look_ahead: bool,
        context: Context[Any, Any],
    ) -> CallToolResult:
        loop, cancelled = asyncio.get_running_loop(), threading.Event()

        def report(stage: str, done: int, _: int) -> None:
            asyncio.run_coroutine_threadsafe(context.report_progress(done, message=stage), loop)

        def work() -> Answer:
            hoptrail = self.hoptrail()
            from hoptrail.api import Controls  # Loaded by now; at start-up it would slow the handshake.

            found: Answer = getattr(hoptrail, method)(
                question, trail, look_ahead, controls=Controls(report, cancelled, True)
            )
            return found

        try:
            return _reply(await to_thread.run_sync(work, abandon_on_cancel=True))
        finally:
            cancelled.set()


def _reply(found: Answer) -> CallToolResult:
    usage = found.usage
    return reply(
        found,
        f"Status: {found.status}",
        noted(found.notes),
        listed(
            f"Answers ({len(found.answers)} of {found.total_answers:,})" if found.total_answers > 1 else "Answer",
            found.answers,
        ),
        (found.citations and f"Citations: {' '.join(found.citations)}") or "",
        listed("Missing or in doubt", found.missing),
        listed("Rival readings", (f"{own.reading}: {', '.join(own.answers)}" for own in found.rivals)),
        *evidence_blocks(found),
        listed("Steps", found.steps),
        f"Trail: {found.trail}. Judge: {found.judge}. Model calls: {usage.model_calls} "
        f"({usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} completion tokens).",
        next_step=_NEXT_STEPS[found.status],
    )
