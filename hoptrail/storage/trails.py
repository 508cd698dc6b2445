"""Saved trails: small files outside the generations, which any process on the store can take up."""

import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from hoptrail.domain.errors import InputError
from hoptrail.domain.ids import NAME, PASSAGE, TRAIL
from hoptrail.domain.trail import Trail
from hoptrail.storage.files import discard
from hoptrail.storage.layout import Layout
from hoptrail.storage.snapshot import Snapshot

LIFETIME_HOURS = 24
_HANDLE = re.compile(rf"{TRAIL}([0-9a-f]{{10}})")


class TrailFiles:
    def __init__(self, layout: Layout, store_id: str) -> None:
        in_cache = platformdirs.user_cache_path("hoptrail", appauthor=False) / "trails" / store_id
        self._folder = layout.trails if layout.writable else in_cache
        self._purged_at = 0.0

    def save(self, trail: Trail, snapshot: Snapshot) -> str:
        if time.time() - self._purged_at > 3600:
            self._purged_at = time.time()
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._unexpired()
        name = secrets.token_hex(5)
        stamped = trail.but(removals=snapshot.manifest.removals)
        # On a full disk the evidence is still worth having, and `load` explains the missing trail.
        with suppress(OSError):
            (self._folder / name).write_bytes(stamped.model_dump_json(exclude_defaults=True).encode())
        return TRAIL + name

    def load(self, handle: str, snapshot: Snapshot) -> Trail:
        match = _HANDLE.fullmatch(handle.strip())
        if match and (trail := _read(self._folder / match[1])) and not _outdated([trail], snapshot)[0]:
            return trail
        raise InputError(
            f"There is no trail {handle[:40]!r} in this store. A trail lasts {LIFETIME_HOURS} hours, ends when "
            "its evidence is removed, and works only in the store that made it. Start a new one with "
            "find_evidence or link_entities."
        )

    def purge(self, snapshot: Snapshot) -> None:
        """Remove the trails that have expired, or that touch something which the snapshot lacks."""
        trails = {path: trail for path in self._unexpired() if (trail := _read(path))}
        for path, outdated in zip(trails, _outdated(list(trails.values()), snapshot), strict=True):
            if outdated:
                discard(path)

    def _unexpired(self) -> list[Path]:
        paths = []
        for path in self._folder.glob("*"):
            with suppress(OSError):  # Another process may be purging too.
                if time.time() - path.stat().st_mtime > LIFETIME_HOURS * 3600:
                    discard(path)
                else:
                    paths.append(path)
        return paths


def _read(path: Path) -> Trail | None:
    with suppress(FileNotFoundError, ValueError):
        return Trail.model_validate_json(path.read_bytes())
    return None


def _passages(trail: Trail) -> list[str]:
    return [*trail.passages, *(id_ for id_ in trail.shown if id_.startswith(PASSAGE))]


def _outdated(trails: list[Trail], snapshot: Snapshot) -> list[bool]:
    now = snapshot.manifest.removals
    older = [trail for trail in trails if trail.removals != now]
    if not older:
        return [False] * len(trails)
    entities = {id_ for trail in older for id_ in trail.entity_ids()}
    keys = [id_.removeprefix(NAME) for id_ in entities if id_.startswith(NAME)]
    present = {
        *snapshot.text.ids(snapshot.text.where("id", [id_ for trail in older for id_ in _passages(trail)])),
        *(NAME + key for key in snapshot.mention_graph.find_names(keys)),
        *snapshot.fact_graph.labels(entities),
    }

    def is_outdated(trail: Trail) -> bool:
        # A trail does not list the facts that its hops passed, so any removed fact may have been one.
        lost_facts = trail.removals.facts != now.facts and bool(trail.hops or trail.facts or trail.shown)
        return lost_facts or not present.issuperset((*_passages(trail), *trail.entity_ids()))

    return [trail.removals != now and is_outdated(trail) for trail in trails]
