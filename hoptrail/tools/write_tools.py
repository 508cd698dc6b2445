# ruff: noqa: B006  A list as default keeps `anyOf` out of the schemas, which some clients mishandle.
"""The tools that change the store. Their docstrings address the assistant."""

from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from hoptrail.domain.results import Statement, Written
from hoptrail.tools.replies import noted, reply
from hoptrail.tools.toolset import Toolset


class WriteTools(Toolset):
    def remember(
        self, text: str = "", title: str = "", facts: list[Statement] = []
    ) -> Annotated[CallToolResult, Written]:
        """Store a note, facts or both, when the user asks you to. They can be found at once."""
        done = self.hoptrail().remember(text, title, facts)
        summary = f"Stored {done.passages} passages and {done.facts} facts as {done.id}."
        return reply(done, summary, noted(done.notes), next_step=f"forget with {done.id} undoes this.")

    def merge_entities(
        self, ids: Annotated[list[str], Field(description="Ids or names. The first one's name is kept.")]
    ) -> Annotated[CallToolResult, Written]:
        """Treat several names or entities as one, once the user has confirmed that they are the same."""
        done = self.hoptrail().merge_entities(ids)
        return reply(done, noted(done.notes), next_step=f"ask again. forget with {done.id} undoes this.")

    def forget(
        self, id: Annotated[str, Field(description="Starts with note: or merge:.")]
    ) -> Annotated[CallToolResult, Written]:
        """Undo a remember or a merge, for good. It cannot remove the user's files."""
        done = self.hoptrail().forget(id)
        return reply(done, f"Forgot {done.id}: {done.passages} passages and {done.facts} facts.", next_step="nothing.")
