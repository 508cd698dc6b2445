"""The store, the settings and the models that every operation shares."""

from collections.abc import Iterator
from contextlib import contextmanager

from hoptrail.domain.errors import ModelError, StoreError
from hoptrail.domain.settings import Settings
from hoptrail.models.encoder import Encoder, Encoders
from hoptrail.storage.snapshot import Snapshot
from hoptrail.storage.store import Store


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings.store)
        self.encoders = Encoders(settings)

    @contextmanager
    def content(self) -> Iterator[Snapshot]:
        """The current generation, which must hold something to search."""
        with self.store.reading() as snapshot:
            if not len(snapshot.text):
                raise StoreError(
                    f"The store at {self.settings.store} is empty. Add documents with `hoptrail ingest "
                    "FOLDER`; if a first sync is running, `status` shows it."
                )
            yield snapshot

    def encoder_name(self, snapshot: Snapshot) -> str:
        return snapshot.manifest.choose_encoder(self.settings.embedding_model)

    def ranking_encoder(self, snapshot: Snapshot, notes: list[str]) -> Encoder | None:
        """The encoder if its vectors can be used. If not, a note says why."""
        name = self.encoder_name(snapshot)
        # With some vectors missing, the newest text would rank last. Words and names treat all text alike.
        if pending := len(snapshot.vectors.pending):
            notes.append(f"{pending_note(pending)} This ranking used words and names only.")
            return None
        try:
            return self.encoders.get(name)
        except ModelError as error:
            notes.append(f"This ranking used words and names only. {error}")
            return None


def pending_note(pending: int) -> str:
    return f"Vectors are pending for {pending:,} passages; if no ingest is running, run it again."
