"""The front door of the Python interface."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hoptrail.api import finding, overview, reading
from hoptrail.api.workspace import Workspace
from hoptrail.domain.errors import HoptrailError
from hoptrail.domain.limits import DEFAULT_PASSAGES
from hoptrail.domain.progress import Progress, silent
from hoptrail.domain.results import Excerpt, IngestReport, Matches, PagedEvidence, Problem, Status
from hoptrail.domain.settings import Settings


class Hoptrail:
    """One store. Safe to share between threads; every failure is a `HoptrailError`."""

    def __init__(self, store: str | Path | None = None, *, settings: Settings | None = None) -> None:
        """Without `settings`, they come from the environment, and `store` overrides HOPTRAIL_STORE."""
        self._workspace = Workspace(settings or Settings.from_environment(store=store))

    def ingest(self, *paths: str | Path, progress: Progress = silent) -> IngestReport:
        """Read new and changed files under the paths, drop deleted ones, and return once the vectors are in."""
        from hoptrail.api import ingesting  # Readers are imported only by those who read files.

        return ingesting.ingest(self._workspace, paths, progress)

    def reembed(self, *, progress: Progress = silent) -> IngestReport:
        """Compute every vector again with the encoder of the settings. Text and graph stay as they are."""
        from hoptrail.api import ingesting

        return ingesting.reembed(self._workspace, progress)

    def find_evidence(
        self, question: str, limit: int = DEFAULT_PASSAGES, trail: str = "", cursor: str = ""
    ) -> PagedEvidence:
        """The best chains of evidence for a question. With a trail, walk on from its evidence."""
        return finding.find_evidence(self._workspace, question, limit, trail, cursor)

    def search(self, text: str, source: str = "", cursor: str = "") -> Matches:
        """Everything that holds all these words. `source` narrows it to a file or folder."""
        return finding.search(self._workspace, text, source, cursor)

    def read(self, id: str, cursor: str = "") -> Excerpt:
        """A passage with its neighbours, a document, an entity with its mentions, or a trail."""
        return reading.read(self._workspace, id, cursor)

    def status(self, cursor: str = "", *, sync_failures: Sequence[Problem] = ()) -> Status:
        """What the store holds, what is pending and what failed."""
        return overview.status(self._workspace, cursor, sync_failures)

    def unknown_documents(self, documents: Sequence[str]) -> list[str]:
        """Those of the document names that the store lacks."""
        with self._workspace.content() as snapshot:
            known = set(snapshot.text.chunks["document"].to_pylist())
        return [document for document in documents if document not in known]

    def warm_up(self) -> None:
        """Load now what the first question would have to. Faults are left for that question to report."""
        with suppress(HoptrailError), self._workspace.content() as snapshot:
            self._workspace.ranking_encoder(snapshot, [])
