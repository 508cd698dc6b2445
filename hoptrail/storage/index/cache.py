"""Keeps an index as memory-mapped files, so that it opens at once and processes share its memory."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from hoptrail.domain.ids import digest
from hoptrail.storage.files import discard, flush, fresh_name
from hoptrail.storage.manifest import Kind, Manifest

# Raise this when an index's arrays change in name or meaning. Older caches are then rebuilt.
_VERSION = "1"
_BUILT_FROM = {
    "sources": (Kind.SOURCES,),
    "text": (Kind.CHUNKS, Kind.MENTIONS),
    "vectors": (Kind.CHUNKS, Kind.VECTORS),
}

Index = TypeVar("Index")


def cache_name(index: str, manifest: Manifest) -> str:
    return f"{index}-{digest(_VERSION, *manifest.parts_of(*_BUILT_FROM[index]), size=8)}"


def cache_names(manifest: Manifest) -> list[str]:
    return [cache_name(index, manifest) for index in _BUILT_FROM]


def cached(folder: Path, shape: type[Index], build: Callable[[], Index]) -> Index:
    """Open the index in `folder`, or build it and keep it there if the disk allows."""
    with suppress(OSError, ValueError, EOFError):
        return _load(folder, shape)  # type: ignore[no-any-return]
    index = build()
    draft = folder.with_name(fresh_name("draft"))
    try:
        _save(draft, index)
        flush(draft)
        discard(folder)
        draft.rename(folder)
    except OSError:
        discard(draft)
    return index


def _save(path: Path, value: Any) -> None:
    if is_dataclass(value):
        path.mkdir(parents=True)
        for field in fields(value):
            _save(path / field.name, getattr(value, field.name))
    elif isinstance(value, pa.Table):
        with pa.ipc.new_file(str(path.with_suffix(".arrow")), value.schema) as file:
            file.write_table(value.combine_chunks())
    else:
        np.save(path.with_suffix(".npy"), value)


def _load(path: Path, shape: Any) -> Any:
    if isinstance(shape, type) and is_dataclass(shape):
        return shape(**{field.name: _load(path / field.name, field.type) for field in fields(shape)})
    if shape is pa.Table:
        return pa.ipc.open_file(pa.memory_map(str(path.with_suffix(".arrow")))).read_all()
    return np.asarray(np.load(path.with_suffix(".npy"), mmap_mode="r"))
