"""The interface of a text encoder, and how one is chosen."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from hoptrail.domain.errors import ModelError
from hoptrail.domain.settings import Settings

Vectors = NDArray[np.float32]

_RETRY_SECONDS = 60


@dataclass(frozen=True)
class Reading:
    """A text's unit vector, and each token's share of it."""

    vector: Vectors
    token_vectors: Vectors
    token_starts: list[int]


class Encoder(Protocol):
    """Thread-safe. A text's vector never depends on the other texts of a call."""

    name: str
    most_tokens: int

    def count_tokens(self, texts: Sequence[str]) -> list[int]: ...

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One unit vector per text."""

    def read(self, text: str) -> Reading: ...

    def knows(self, text: str) -> bool:
        """Whether the text is in a language for which this encoder's vectors mean something."""


class Encoders:
    """Loads an encoder on first use. After a failure it waits before it tries again."""

    def __init__(self, settings: Settings) -> None:
        self._folder = settings.model_folder
        self._loaded: dict[str, Encoder] = {}
        self._failures: dict[str, tuple[float, str]] = {}
        self._lock = threading.Lock()

    def get(self, name: str) -> Encoder:
        """Raises ModelError if the model cannot be had."""
        with self._lock:
            if name not in self._loaded:
                retry_at, message = self._failures.get(name, (0.0, ""))
                if time.time() < retry_at:
                    raise ModelError(message)
                try:
                    self._loaded[name] = self._load(name)
                except ModelError as error:
                    self._failures[name] = (time.time() + _RETRY_SECONDS, str(error))
                    raise
            return self._loaded[name]

    def _load(self, name: str) -> Encoder:
        from hoptrail.models.onnx_encoder import OnnxEncoder

        return OnnxEncoder(name, self._folder)
