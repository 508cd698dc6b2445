"""Encoders and cross-encoders on sentence-transformers, which the extra `models` installs."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from hoptrail.domain.errors import ModelError
from hoptrail.domain.words import shorten
from hoptrail.models.encoder import MULTILINGUAL_VOCABULARY, Reading, Vectors, is_english

_MOST_TOKENS = 256


class TransformerEncoder:
    def __init__(self, name: str) -> None:
        self.name = name
        self._model = _load("SentenceTransformer", name)
        self._lock = threading.Lock()  # Its tokenizer is not thread-safe, and torch uses every core anyway.
        self.most_tokens = min(_MOST_TOKENS, self._model.max_seq_length or _MOST_TOKENS)
        self.dimensions: int = self.encode([""]).shape[1]
        self.is_multilingual = len(self._model.tokenizer) > MULTILINGUAL_VOCABULARY

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        with self._lock:
            return [len(self._model.tokenizer.tokenize(text, verbose=False)) for text in texts]

    def encode(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            return np.asarray(
                self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False), np.float32
            )

    def read(self, text: str) -> Reading:
        with self._lock:
            output = self._model.encode(text, output_value=None, show_progress_bar=False)
            offsets = self._model.tokenizer(text, return_offsets_mapping=True, verbose=False)["offset_mapping"]
        vector, tokens = (output[name].float().cpu().numpy() for name in ("sentence_embedding", "token_embeddings"))
        vector /= np.linalg.norm(vector)
        if tokens.shape[1] != len(vector):  # A last layer has moved the sentence out of the tokens' space.
            return Reading(vector, np.zeros((0, len(vector)), np.float32), [])
        starts = [start + text[start : start + 1].isspace() for start, _ in offsets[1 : len(tokens) - 1]]
        return Reading(vector, tokens[1 : len(starts) + 1] / np.linalg.norm(tokens.sum(axis=0)), starts)

    def knows(self, text: str) -> bool:
        with self._lock:
            return self.is_multilingual or is_english(text, self._model.tokenizer.tokenize(text, verbose=False))


class Reranker:
    def __init__(self, name: str) -> None:
        self._model = _load("CrossEncoder", name)
        self._lock = threading.Lock()

    def logits(self, query: str, texts: Sequence[str]) -> Vectors:
        with self._lock:
            pairs = [(query, text) for text in texts]
            return np.asarray(
                self._model.predict(pairs, activation_fn=lambda logit: logit, show_progress_bar=False), np.float32
            )


def _load(kind: str, name: str) -> Any:
    try:
        import sentence_transformers
    except ImportError as error:
        raise ModelError(
            f"The model {name} needs sentence-transformers. Install hoptrail with its extra `models`, "
            'as in `pip install ".[models]"`.'
        ) from error
    load = getattr(sentence_transformers, kind)
    try:
        with suppress(OSError, ValueError):  # A cached model is used without a request.
            return load(name, local_files_only=True)
        return load(name)
    except Exception as error:  # The hub's and the loaders' errors share no base class.
        raise ModelError(
            f"The model {name} could not be loaded ({shorten(str(error), 200)}). Check its name and the "
            "connection to huggingface.co, or give the folder that holds it."
        ) from error
