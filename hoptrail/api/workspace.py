"""The store, the settings and the models that every operation shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hoptrail.domain.errors import StoreError
from hoptrail.domain.settings import Settings
from hoptrail.models.registry import Models
from hoptrail.reasoning.ground import Ground, Memo
from hoptrail.storage.joint_graph import JointGraph
from hoptrail.storage.store import Store


class Workspace:
    def __init__(self, settings: Settings, is_syncing: Callable[[], bool]) -> None:
        self.settings = settings
        self.store = Store(settings.store)
        self.models = Models(settings)
        self.is_syncing = is_syncing
        self._memo = Memo()

    @contextmanager
    def ground(self, *, may_be_empty: bool = False) -> Iterator[Ground]:
        """The current generation, which must hold something to search unless a sync is filling it."""
        is_syncing = self.is_syncing()  # Asked first: a sync that ends meanwhile has published its generation.
        with self.store.reading() as snapshot:
            graph = JointGraph(snapshot.fact_graph, snapshot.mention_graph if snapshot.manifest.text else None)
            ground = Ground(snapshot, graph, self.settings, self.models, self._memo)
            if is_syncing:
                ground.note("Files are being synced, so some may be missing. status shows when that has ended.")
            elif not (may_be_empty or ground.has_text or ground.has_facts):
                raise StoreError(
                    f"The store at {self.settings.store} is empty. Add documents or a graph with `hoptrail ingest "
                    "FOLDER`; `status` shows whether any files failed."
                )
            yield ground

    def encoder_name(self) -> str:
        return self.store.layout.manifest().choose_encoder(self.settings.embedding_model)
