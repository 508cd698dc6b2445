"""Exhaustive keyword search."""

import re
from pathlib import PurePath

import numpy as np

from hoptrail.domain.errors import InputError
from hoptrail.domain.words import is_unspaced, name_key, terms, tokens
from hoptrail.storage.index.arrays import Ints
from hoptrail.storage.index.text import TextIndex

_GROUP = re.compile(r'["“]([^"“”]+)["”]|(\S+)')


class Keywords:
    """Words that must all occur. Those in quotes, or written as one like INC-2041, must stand together."""

    def __init__(self, text: str) -> None:
        self.terms = list(dict.fromkeys(terms(text)))
        if not self.terms:
            raise InputError(f"{text[:40]!r} has no letters or digits to search for. Give at least one word.")
        groups = [tokens(quoted or bare.removesuffix("'s").removesuffix("’s")) for quoted, bare in _GROUP.findall(text)]
        self.phrases = [
            f" {name_key(' '.join(group))} "
            for group in groups
            if len(group) > 1 or any(is_unspaced(token) and len(token) > 2 for token in group)
        ]

    def has_phrases(self, text: str) -> bool:
        key = f" {name_key(text)} "
        return all(phrase in key for phrase in self.phrases)


def matching_chunks(keywords: Keywords, index: TextIndex) -> Ints:
    """Every chunk that holds the keywords in its text or headings, best first."""
    numbers = index.terms.vocabulary.find(keywords.terms)
    if (numbers < 0).any():
        return numbers[:0]
    rows, _ = index.terms.chunks_by_term.rows(numbers)
    holders = index.terms.chunks[rows]
    chunks = np.flatnonzero(np.bincount(holders) == len(numbers))
    if keywords.phrases:
        texts = index.chunks.select(["context", "text"]).take(chunks).to_pylist()
        chunks = chunks[[keywords.has_phrases(f"{row['context']}\n{row['text']}") for row in texts]]
    return chunks[(-np.bincount(holders, index.terms.weights[rows])[chunks]).argsort(kind="stable")]


def lies_under(path: str, wanted: str) -> bool:
    """Whether a path holds the wanted file or folder, which may be given by any run of its parts."""
    return f"/{_slashed(wanted)}/" in f"/{_slashed(path)}/"


def _slashed(path: str) -> str:
    return PurePath(path).as_posix().strip("/").casefold()
