"""File operations that survive a kill or a power cut."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def fresh_name(kind: str, suffix: str = "") -> str:
    return f"{kind}-{secrets.token_hex(8)}{suffix}"


def flush(path: Path) -> None:
    """Force a file, or a folder and all in it, onto the disk, along with its name."""
    for entry in (*path.rglob("*"), path, path.parent):
        _flush_entry(entry)


def _flush_entry(path: Path) -> None:
    if path.is_dir() and os.name == "nt":
        return  # Windows cannot open a folder.
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the file's place if the block succeeds. Readers see the old file or the new, never a part."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
        _flush_entry(draft)
        draft.replace(path)
        _flush_entry(path.parent)
    finally:
        discard(draft)


def replace_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def check_room(path: Path, size: int) -> None:
    """Raises OSError unless a new file of this size could be written there."""
    if shutil.disk_usage(path.parent).free < size:
        raise OSError(errno.ENOSPC, f"the disk has less than the {size / 2**20:.0f} MB free that this needs")
    with path.open("xb") as file:
        file.truncate(size)
    path.unlink()


def discard(path: Path) -> None:
    """Remove a file or folder if possible. Windows refuses while it is open; a later sweep gets it."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()
