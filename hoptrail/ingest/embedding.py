"""Computes the pending vectors on every core, and publishes them as it goes."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from hoptrail.domain.documents import encoder_input
from hoptrail.domain.progress import Progress
from hoptrail.models.encoder import Encoder, Vectors
from hoptrail.storage.store import Store

_BATCH = 16
_SECONDS_BETWEEN_SAVES = 30  # The most work that a kill can cost.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def embed_pending(store: Store, encoder: Callable[[], Encoder], progress: Progress) -> int:
    """Return the number of texts encoded. The encoder is asked for only if there are any."""
    with store.layout.lock("embed"):  # Not the write lock: others may write while this runs.
        pending = _pending_texts(store)
        if pending:
            _embed(store, encoder(), pending, progress)
        return len(pending)


def _pending_texts(store: Store) -> dict[str, str]:
    with store.reading() as snapshot:
        rows = snapshot.text.chunks.select(["vector_key", "context", "text"]).take(snapshot.vectors.pending)
        return {row["vector_key"]: encoder_input(row["context"], row["text"]) for row in rows.to_pylist()}


def _embed(store: Store, encoder: Encoder, pending: dict[str, str], progress: Progress) -> None:
    keys, texts = list(pending), list(pending.values())
    batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
    unsaved: list[Vectors] = []
    saved = done = 0
    saved_at = time.monotonic()
    pool = ThreadPoolExecutor(cores())
    try:
        for vectors in pool.map(encoder.encode, batches):
            unsaved.append(vectors)
            done += len(vectors)
            progress("Embedding", done, len(texts))
            if done == len(texts) or time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                with store.writing() as writer:
                    writer.add_vectors(encoder.name, keys[saved:done], np.concatenate(unsaved))
                unsaved, saved, saved_at = [], done, time.monotonic()
    finally:
        pool.shutdown(cancel_futures=True)
