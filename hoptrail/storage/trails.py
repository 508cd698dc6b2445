"""Saved trails: small files outside the generations, which any process on the store can take up."""

import re
import secrets
import time
from collections.abc import Set
from contextlib import suppress

import platformdirs

from hoptrail.domain.errors import InputError
from hoptrail.domain.ids import TRAIL
from hoptrail.domain.trail import Trail
from hoptrail.storage.files import discard
from hoptrail.storage.layout import Layout

LIFETIME_HOURS = 24
_HANDLE = re.compile(rf"{TRAIL}([0-9a-f]{{10}})")
_CONTENT_ID = re.compile(r"\b[pf]:[0-9a-f]+")


class TrailFiles:
    def __init__(self, layout: Layout, store_id: str) -> None:
        in_cache = platformdirs.user_cache_path("hoptrail", appauthor=False) / "trails" / store_id
        self._folder = layout.trails if layout.writable else in_cache
        self._purged_at = 0.0

    def save(self, trail: Trail) -> str:
        if time.time() - self._purged_at > 3600:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.purge()
        name = secrets.token_hex(5)
        (self._folder / name).write_bytes(trail.model_dump_json(exclude_defaults=True).encode())
        return TRAIL + name

    def load(self, handle: str) -> Trail:
        if match := _HANDLE.fullmatch(handle.strip()):
            with suppress(FileNotFoundError, ValueError):
                return Trail.model_validate_json((self._folder / match[1]).read_bytes())
        raise InputError(
            f"There is no trail {handle[:40]!r} in this store. A trail lasts {LIFETIME_HOURS} hours, ends when "
            "its evidence is removed, and works only in the store that made it. Start a new one with "
            "find_evidence."
        )

    def purge(self, removed: Set[str] = frozenset()) -> None:
        """Remove the trails that have expired or that hold one of the removed ids."""
        self._purged_at = time.time()
        for path in self._folder.glob("*"):
            with suppress(OSError):  # Another process may be purging too.
                expired = self._purged_at - path.stat().st_mtime > LIFETIME_HOURS * 3600
                if expired or (removed and removed & set(_CONTENT_ID.findall(path.read_text("utf-8")))):
                    discard(path)
