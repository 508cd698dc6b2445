"""Loads each model on first use, and keeps it."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from hoptrail.domain.errors import ModelError
from hoptrail.domain.settings import DEFAULT_ENCODER, Settings
from hoptrail.models.encoder import ONNX_WEIGHTS, Encoder
from hoptrail.models.likeness import Likeness
from hoptrail.models.transformer_models import Reranker, TransformerEncoder

if TYPE_CHECKING:
    from hoptrail.models.chat import Chat

Model = TypeVar("Model")

_RETRY_SECONDS = 60  # After a model failed to load.


class Models:
    """Each method raises ModelError if its model cannot be had."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._loaded: dict[tuple[str, str], Any] = {}
        self._failures: dict[tuple[str, str], tuple[float, str]] = {}
        self._lock = threading.Lock()

    def encoder(self, name: str) -> Encoder:
        def load() -> Encoder:
            if name.startswith("Xenova/") or (Path(name).is_absolute() and Path(name, ONNX_WEIGHTS).is_file()):
                from hoptrail.models.onnx_encoder import OnnxEncoder

                return OnnxEncoder(name, self._settings.model_folder if name == DEFAULT_ENCODER else None)
            return TransformerEncoder(name)

        return self._once(("encoder", name), load)

    def likeness(self, encoder: Encoder | None) -> Likeness:
        return self._once(("likeness", encoder.name if encoder else ""), lambda: Likeness(encoder))

    def reranker(self) -> Reranker:
        return self._once(("reranker", ""), lambda: Reranker(self._settings.reranker))

    def chat(self) -> "Chat":
        if not self._settings.model:
            raise ModelError("This needs a chat model. Set HOPTRAIL_MODEL and HOPTRAIL_BASE_URL.")
        from hoptrail.models.chat import Chat

        return self._once(("chat", ""), lambda: Chat(self._settings))

    def _once(self, key: tuple[str, str], load: Callable[[], Model]) -> Model:
        with self._lock:
            if key not in self._loaded:
                retry_at, message = self._failures.get(key, (0.0, ""))
                if time.time() < retry_at:
                    raise ModelError(message)
                try:
                    self._loaded[key] = load()
                except ModelError as error:
                    self._failures[key] = (time.time() + _RETRY_SECONDS, str(error))
                    raise
            model: Model = self._loaded[key]
            return model
