"""A store, as the layers above see it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from filelock import Timeout

from hoptrail.storage.generations import pinned, sweep
from hoptrail.storage.layout import Layout
from hoptrail.storage.records import Records
from hoptrail.storage.snapshot import Snapshot
from hoptrail.storage.trails import TrailFiles
from hoptrail.storage.writer import Writer, writing


class Store:
    """Safe to share between threads, and its folder between processes."""

    def __init__(self, path: Path) -> None:
        self.layout = Layout(path)
        self._latest: Snapshot | None = None

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        """The current generation. A block sees only that one, whatever is published meanwhile."""
        with pinned(self.layout) as manifest:
            snapshot = self._latest
            if snapshot is None or snapshot.manifest != manifest:
                outdated, snapshot = snapshot, Snapshot(self.layout, Records(self.layout.parts, manifest))
                self._latest = snapshot
                if outdated:
                    self._sweep_if_idle()
            yield snapshot

    def writing(self) -> AbstractContextManager[Writer]:
        return writing(self.layout)

    @cached_property
    def trails(self) -> TrailFiles:
        return TrailFiles(self.layout, self.layout.manifest().store_id)

    def _sweep_if_idle(self) -> None:
        """The writer may have left a generation behind because this reader had it pinned."""
        with suppress(Timeout, OSError), self.layout.lock("write").acquire(blocking=False):
            sweep(self.layout)
