"""Keeps folders in sync while the server answers."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from hoptrail.domain.errors import HoptrailError
from hoptrail.domain.results import IngestReport, Problem

if TYPE_CHECKING:
    from watchfiles.main import FileChange

    from hoptrail.api import Hoptrail

_SMALL_CHANGE_FILES = 20
_SMALL_CHANGE_BYTES = 2**20
_CHECK_SECONDS = 300  # Network drives send no events, and a missing folder may come back.

log = logging.getLogger(__name__)


class BackgroundSync:
    """Large syncs run in a child process, so that their memory stays out of the server. Small ones run here."""

    def __init__(self, paths: Sequence[Path], store: Path, hoptrail: Callable[[], "Hoptrail"]) -> None:
        self._hoptrail = hoptrail
        self.running = bool(paths)
        self.failures: Sequence[Problem] = ()
        self._paths = [path.expanduser().resolve() for path in paths]
        self._store = store
        self._stopped = threading.Event()
        self._child: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._keep_in_sync, daemon=True)

    def start(self) -> None:
        if self._paths:
            self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        while self._thread.is_alive():
            if self._child:
                self._child.terminate()
            self._thread.join(0.05)

    def _keep_in_sync(self) -> None:
        import watchfiles

        while not self._stopped.is_set():
            # A file is watched through its folder, because editors save by replacing it.
            folders = {path if path.is_dir() else path.parent for path in self._paths if path.exists()}
            changes = watchfiles.watch(
                *folders,
                watch_filter=lambda _, path: self._matters(Path(path)),
                stop_event=self._stopped,
                rust_timeout=200,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            try:
                self._follow(changes)
            except (OSError, RuntimeError) as error:
                log.warning("Cannot watch for changes (%s); checking every %d s.", error, _CHECK_SECONDS)
                self._sync(is_small=False)
                self._stopped.wait(_CHECK_SECONDS)

    def _follow(self, changes: Iterator[set["FileChange"]]) -> None:
        """Sync once the watch is on, so that no edit falls between the two, and then after each change."""
        due = time.monotonic() + _CHECK_SECONDS
        for turn, changed in enumerate(changes):
            if changed or turn == 0:
                self._sync(is_small=turn > 0 and _is_small([Path(path) for _, path in changed]))
            elif time.monotonic() > due:
                return

    def _matters(self, path: Path) -> bool:
        inside = (path.relative_to(root).parts for root in self._paths if path.is_relative_to(root))
        visible = any(not any(part.startswith(".") and part != ".gitignore" for part in parts) for parts in inside)
        return visible and not path.is_relative_to(self._store)

    def _sync(self, *, is_small: bool) -> None:
        self.running = True
        try:
            report = self._hoptrail().ingest(*self._paths, by_name=False) if is_small else self._ingest_in_child()
            pending = [Problem(path=report.store, reason=note) for note in report.notes if report.pending_vectors]
            self.failures = [*report.failed, *pending]
        except Exception as error:  # Whatever went wrong, the watch must go on and `status` must say so.
            self.failures = [Problem(path=str(self._paths[0]), reason=f"the sync failed: {error}")]
        self.running = False

    def _ingest_in_child(self) -> IngestReport:
        command = [
            sys.executable,
            "-P",
            "-m",
            "hoptrail",
            "ingest",
            "--json",
            "--keep-forgotten",
            f"--store={self._store}",
        ]
        self._child = subprocess.Popen(
            [*command, *map(str, self._paths)], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        output, errors = self._child.communicate()
        try:
            return IngestReport.model_validate_json(output)
        except ValidationError as error:
            raise HoptrailError(
                errors.decode(errors="replace").strip().rpartition("\n")[2] or "it was killed"
            ) from error


def _is_small(changed: Sequence[Path]) -> bool:
    """A folder that was moved in is one change, whatever it holds."""
    if len(changed) > _SMALL_CHANGE_FILES or any(path.is_dir() or path.name == ".gitignore" for path in changed):
        return False
    return sum(path.stat().st_size for path in changed if path.is_file()) <= _SMALL_CHANGE_BYTES
