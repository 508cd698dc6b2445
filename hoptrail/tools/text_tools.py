"""The tools that find and read evidence. Their docstrings address the assistant."""

from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from hoptrail.domain.limits import DEFAULT_PASSAGES, MOST_PASSAGES
from hoptrail.domain.results import Excerpt, Matches, PagedEvidence, Status
from hoptrail.tools.replies import chain_line, extent, listed, quoted, reply
from hoptrail.tools.toolset import Cursor, Toolset

_SYNCING = "Files are being synced, so the newest changes may be missing."


class TextTools(Toolset):
    def find_evidence(
        self,
        question: Annotated[str, Field(description="The whole question, with every name and id in it.")],
        limit: Annotated[int, Field(ge=1, le=MOST_PASSAGES)] = DEFAULT_PASSAGES,
        trail: Annotated[str, Field(description="Walk on from the evidence of this trail.")] = "",
        cursor: Cursor = "",
    ) -> Annotated[CallToolResult, PagedEvidence]:
        """Find the evidence for a question, even when it is spread over several documents. Try this first.

        Returns quoted passages, the chains that join them through shared names, and leads to go on from.
        """
        found = self.hoptrail().find_evidence(question, limit, trail, cursor)
        if self.sync.running:
            found = found.model_copy(update={"notes": [*found.notes, _SYNCING]})
        leads = (f"{lead.name} (in {lead.documents} more)" for lead in found.leads)
        return reply(
            found,
            "\n".join(found.notes),
            listed("Chains (-[x]-> both name x; + each fits the question)", map(chain_line, found.chains)),
            quoted(found.passages),
            listed("Leads (names here that other documents have too)", leads),
            f"Trail: {found.trail}. {extent(len(found.passages), found.total, found.cursor)}",
            next_step="answer from these, citing document and location. If a link is missing, read a lead by "
            "its name, or call find_evidence with the open sub-question and this trail."
            if found.passages
            else "try other words, or call status to see what the store covers.",
        )

    def search(
        self,
        text: Annotated[str, Field(description='Words that must all occur. Use "quotes" for a phrase.')],
        source: Annotated[str, Field(description="Only in this file or folder.")] = "",
        cursor: Cursor = "",
    ) -> Annotated[CallToolResult, Matches]:
        """List every passage that holds all these words, with the total. For "list all" and exact terms."""
        found = self.hoptrail().search(text, source, cursor)
        if found.cursor:
            next_step = "repeat the call with the cursor before you call the list complete."
        else:
            next_step = "read an id for its context." if found.total else "try fewer words, or find_evidence."
        return reply(
            found,
            _SYNCING if self.sync.running else "",
            f"Matches in {found.documents:,} documents. {extent(len(found.passages), found.total, found.cursor)}",
            quoted(found.passages),
            next_step=next_step,
        )

    def read(
        self,
        id: Annotated[str, Field(description="A passage id, a document, an entity's id or name, or a trail.")],
        cursor: Cursor = "",
    ) -> Annotated[CallToolResult, Excerpt]:
        """Read a passage with its neighbours, a whole document, all that mentions an entity, or a trail.

        Reading a lead makes the next hop.
        """
        found = self.hoptrail().read(id, cursor)
        return reply(
            found,
            f"{found.kind.capitalize()} {found.id}: {found.title}",
            listed("Chains", map(chain_line, found.chains)),
            quoted(found.passages),
            listed("Mentioned with (leads, not facts)", found.mentioned_with),
            extent(len(found.passages), found.total, found.cursor),
            next_step="repeat the call with the cursor for the rest."
            if found.cursor
            else "answer, or read another name or document from these passages.",
        )

    def status(self, cursor: Cursor = "") -> Annotated[CallToolResult, Status]:
        """See what the store covers: sources, main entities, pending work, and failed files with the cause."""
        found = self.hoptrail().status(cursor, sync_failures=self.sync.failures)
        found = found.model_copy(update={"syncing": self.sync.running})
        return reply(
            found,
            f"Store {found.store} (format {found.format}, generation {found.generation}): {found.files:,} files, "
            f"{found.documents:,} documents, {found.passages:,} passages, {found.names:,} names. "
            f"Encoder {found.encoder}, {found.pending_vectors:,} vectors pending.",
            "\n".join([*found.notes, _SYNCING] if found.syncing else found.notes),
            listed("Sources", (f"{root.path} ({root.files:,} files)" for root in found.sources)),
            listed("Main entities", found.main_entities),
            listed(f"Problems in {found.failed_files:,} files", (f"{p.path}: {p.reason}" for p in found.failed)),
            found.cursor and f'Partial list of problems. More: cursor="{found.cursor}".',
            next_step="ask with find_evidence.",
        )
