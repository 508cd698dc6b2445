"""Publishing, pinning and removing generations. Readers never wait for a writer."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from hoptrail.storage.files import discard, replace_text
from hoptrail.storage.index.cache import cache_names
from hoptrail.storage.layout import Layout
from hoptrail.storage.manifest import Kind, Manifest


def publish(layout: Layout, manifest: Manifest) -> None:
    """Make a generation the current one. The caller holds the write lock."""
    text = manifest.model_dump_json(indent=2)
    replace_text(layout.generations / f"{manifest.generation}.json", text)
    replace_text(layout.current, text)


@contextmanager
def pinned(layout: Layout) -> Iterator[Manifest]:
    """The current generation, whose parts stay until the block ends."""
    while True:
        manifest = layout.manifest()
        with _pin(layout, manifest.generation):
            # A writer may have swept this generation before the pin was there.
            if layout.manifest() is manifest:
                yield manifest
                return


@contextmanager
def _pin(layout: Layout, generation: int) -> Iterator[None]:
    path = layout.pins / f"{generation}.{secrets.token_hex(6)}"
    lock = FileLock(path)
    with suppress(OSError):  # A read-only or full disk can still be read from.
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
        discard(path)


def sweep(layout: Layout) -> None:
    """Remove what neither the current nor a pinned generation needs. The caller holds the write lock."""
    current = layout.manifest()
    live = [current]
    pinned_numbers = _pinned_before(layout, current.generation)
    for path in layout.generations.iterdir():
        if path.name in {f"{number}.json" for number in pinned_numbers}:
            live.append(Manifest.parse(path.read_bytes(), layout.root))
        elif path.name != f"{current.generation}.json":
            discard(path)
    needed = {name for manifest in live for name in (*manifest.parts_of(*Kind), *cache_names(manifest))}
    for path in (*layout.parts.iterdir(), *layout.cache.glob("*")):
        if path.name not in needed:
            discard(path)


def _pinned_before(layout: Layout, generation: int) -> set[str]:
    numbers = set()
    for path in layout.pins.glob("*"):
        if path.stem == str(generation):
            continue
        try:
            FileLock(path).acquire(blocking=False).lock.release()
            discard(path)  # Its reader died.
        except Timeout:
            numbers.add(path.stem)
    return numbers
