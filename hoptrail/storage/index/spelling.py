"""Finds the name keys that hold some words, allowing one typo in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.storage.index.arrays import Groups, Hashes, Ints, find, hashes, sorted_rows, top, totals

_MOST_PER_WORD = 2_000
_MOST_FOUND = 40
_TYPO_LETTERS = range(4, 25)  # In a shorter word, one changed letter makes another word.
_TYPO_WORTH = 0.8


@dataclass(frozen=True)
class SpellingIndex:
    words: Hashes
    by_word: Groups
    keys: Ints
    sizes: Ints  # By key, in words.

    def near(self, words: Sequence[str]) -> Ints:
        """The rows of the keys that share the most with these words, rare ones counting most."""
        variants = [[word, *_typos(word)] for word in words]
        numbers = find(self.words, hashes(variant for own in variants for variant in own))
        worth = np.array([_TYPO_WORTH if place else 1 for own in variants for place in range(len(own))])[numbers >= 0]
        numbers = numbers[numbers >= 0]
        rows, places = self.by_word.rows(numbers, _MOST_PER_WORD)
        keys, owner = np.unique(self.keys[rows], return_inverse=True)
        scores = totals(owner, (worth * np.log1p(len(self.sizes) / self.by_word.sizes(numbers)))[places])
        return keys[top(scores / self.sizes[keys] ** 0.3, _MOST_FOUND)]


def build_spelling_index(keys: pa.ChunkedArray) -> SpellingIndex:
    split = pc.split_pattern(keys.combine_chunks(), " ")
    coded = split.flatten().dictionary_encode()
    words, numbers = np.unique(hashes(coded.dictionary.to_pylist()), return_inverse=True)
    word = numbers[coded.indices.to_numpy()]
    owners = pc.list_parent_indices(split).to_numpy().astype(np.int32)
    return SpellingIndex(
        words, Groups.of(word, len(words)), owners[sorted_rows(word)], split.value_lengths().to_numpy()
    )


def _typos(word: str) -> set[str]:
    if len(word) not in _TYPO_LETTERS or not word.isalpha():
        return set()
    letters = {*ascii_lowercase, *word}
    cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    dropped_or_swapped = {head + end for head, tail in cuts for end in (tail[1:], tail[1:2] + tail[:1] + tail[2:])}
    added_or_changed = {head + letter + end for head, tail in cuts for letter in letters for end in (tail, tail[1:])}
    return (dropped_or_swapped | added_or_changed) - {word}
