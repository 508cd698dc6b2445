"""Notices text that an English encoder cannot read."""

import numpy as np

from hoptrail.models.encoder import Encoder
from hoptrail.storage.index.text import TextIndex

_MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_SAMPLE = 60


def language_notes(index: TextIndex, encoder: Encoder) -> list[str]:
    texts = [text for (text,) in index.rows(np.unique(np.linspace(0, len(index) - 1, _SAMPLE, dtype=int)), "text")]
    if 2 * sum(map(encoder.knows, texts)) >= len(texts):
        return []
    return [
        f"Most of this store's text is not English, which is all that {encoder.name} knows, so questions in its "
        "language are matched by words and names. To match by meaning too, install the extra `models`, set "
        f"HOPTRAIL_EMBEDDING_MODEL={_MULTILINGUAL_ENCODER} and run `hoptrail reembed`."
    ]
