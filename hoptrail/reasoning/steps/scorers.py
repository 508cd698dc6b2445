"""The scorers of T3 and T7. Each gives raw scores to rank by, and the same within [0, 1] for T9."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hoptrail.domain.errors import InputError
from hoptrail.domain.settings import Scorer
from hoptrail.domain.words import STOP_WORDS, terms, token_terms, tokens
from hoptrail.reasoning.ground import Ground
from hoptrail.storage.index.arrays import Floats
from hoptrail.storage.index.text import bm25, rarity

Rater = Callable[[str, Sequence[str]], list[float] | None]


class Scored(NamedTuple):
    raw: Floats
    bounded: Floats


def score_texts(ground: Ground, scorer: Scorer, query: str, texts: Sequence[str], rate: Rater | None) -> Scored:
    if scorer == "llm":
        if rate is None:
            raise InputError("The scorer `llm` works only in tog2_answer with a chat model. Choose another scorer.")
        if (ratings := rate(query, texts)) is not None:
            return Scored(np.array(ratings), np.clip(ratings, 0, 1))
    if scorer == "cross-encoder":
        return from_logits(ground.models.reranker().logits(query, texts))
    if scorer == "bm25" or not ground.likeness.knows(query):
        raw = _bm25(query, texts)
        return Scored(raw, raw / (raw.max(initial=0) or 1))
    (cosines,) = ground.likeness.between([query], texts)
    return Scored(cosines, cosines.clip(0, 1))


def from_logits(logits: Floats) -> Scored:
    return Scored(logits, 1 / (1 + np.exp(-logits.astype(np.float64))))


def _bm25(query: str, texts: Sequence[str]) -> Floats:
    """With the statistics of these texts alone."""
    wanted = list({term: 0 for token in tokens(query) if token not in STOP_WORDS for term in token_terms(token)})
    held = [Counter(terms(text)) for text in texts]
    counts = np.array([[own[term] for term in wanted] for own in held], np.int64).reshape(len(texts), len(wanted))
    lengths = np.array([own.total() for own in held], np.float32)
    relative = lengths[:, None] / (lengths.sum() / max(len(texts), 1) or 1)
    scores: Floats = bm25(counts, rarity((counts > 0).sum(axis=0), len(texts)), relative).sum(axis=1)
    return scores
