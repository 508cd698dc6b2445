"""How alike short texts are: questions, relation labels and triples."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from zlib import crc32

import numpy as np
from cachetools import LRUCache

from hoptrail.domain.words import STOP_WORDS, token_terms, tokens
from hoptrail.models.encoder import Encoder, Vectors, cores

_REMEMBERED = 20_000
_WORTH_THREADS = 8
_DIMENSIONS_WITHOUT_ENCODER = 384


class Likeness:
    """Without an encoder, or in a language that it does not know, texts are alike by the words they share."""

    def __init__(self, encoder: Encoder | None) -> None:
        self._encoder = encoder
        self._dimensions = encoder.dimensions if encoder else _DIMENSIONS_WITHOUT_ENCODER
        self._known: LRUCache[str, Vectors] = LRUCache(_REMEMBERED)
        self._lock = threading.Lock()

    def vectors(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            found = {text: self._known[text] for text in texts if text in self._known}
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            with ThreadPoolExecutor(cores()) as pool:
                made = dict(zip(new, (pool.map if len(new) >= _WORTH_THREADS else map)(self._vector, new), strict=True))
            with self._lock:
                self._known.update(made)
            found |= made
        return np.array([found[text] for text in texts], np.float32).reshape(len(texts), self._dimensions)

    def between(self, firsts: Sequence[str], seconds: Sequence[str]) -> Vectors:
        """Cosines, with a row for each of the first texts."""
        return self.vectors(firsts) @ self.vectors(seconds).T

    def knows(self, text: str) -> bool:
        return self._encoder is not None and self._encoder.knows(text)

    def _vector(self, text: str) -> Vectors:
        if self._encoder and self._encoder.knows(text):
            encoded: Vectors = self._encoder.encode([text])[0]
            return encoded
        vector = np.zeros(self._dimensions, np.float32)
        for term in (term for token in tokens(text) if token not in STOP_WORDS for term in token_terms(token)):
            vector[crc32(term.encode()) % self._dimensions] = 1
        return vector / np.float32(np.linalg.norm(vector) or 1)
