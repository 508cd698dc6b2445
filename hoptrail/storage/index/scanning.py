"""Finds names in a shard's sentences, so that a name from one file is found in all the others."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hoptrail.domain.documents import Role
from hoptrail.domain.limits import NAME_WORDS
from hoptrail.domain.words import join_key
from hoptrail.storage.index.arrays import Flags, Groups, Hashes, Ints, find, first_of_each
from hoptrail.storage.index.keys import FACTORS, Keys
from hoptrail.storage.index.sentences import Sentences

UNMARKED = len(Role)
_SIEVE_BITS = 22


@dataclass(frozen=True)
class Occurrences:
    """One row per candidate and sentence, in that order of sentence and candidate."""

    sentence: Ints
    candidate: Ints
    role: Ints
    nested: Flags  # It stands only within a longer name, as "Priya" in "Priya Nair".

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        columns = zip(*((part.sentence, part.candidate, part.role, part.nested) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def take(self, rows: Ints | Flags | slice) -> Self:
        return type(self)(self.sentence[rows], self.candidate[rows], self.role[rows], self.nested[rows])

    def places(self) -> Ints:
        return self.sentence.astype(np.int64) << 32 | self.candidate


@dataclass(frozen=True)
class Words:
    """A shard's text, ready to be scanned, and the candidates that its own chunks proposed."""

    hashes: Hashes
    text: Ints
    by_sentence: Groups
    covered: Ints  # By word: how many words from here on lie within something written as a name.
    keys: Keys
    spellings: pa.Table  # By key: its most common written form, and how often the text writes that.
    proposed: Occurrences


class Scanner:
    """Looks for some of the candidates, whose hashes are sorted."""

    def __init__(self, candidates: Keys, sought: Ints) -> None:
        self._keys, self._numbers = candidates.take(sought), sought.astype(np.int32)
        # Sieves spare nearly all words a binary search.
        self._longest = np.zeros(2**_SIEVE_BITS, np.int8)
        np.maximum.at(self._longest, _sifted(self._keys.first_word), np.minimum(self._keys.words, NAME_WORDS))
        self._possible = np.zeros(2**_SIEVE_BITS, bool)
        self._possible[_sifted(self._keys.hash)] = True

    def scan(self, words: Words) -> Occurrences:
        start, length, sentence, candidate = self.spans(words)
        within_earlier = (start > 0) & (length < words.covered[start - 1])
        nested = within_earlier | (length < words.covered[start])
        return Occurrences(sentence, candidate, np.full(len(start), UNMARKED, np.int8), nested)

    def spans(self, words: Words) -> tuple[Ints, Ints, Ints, Ints]:
        """The first word, length, sentence and candidate of every match."""
        longest = self._longest[_sifted(words.hashes)][words.text]
        start = np.flatnonzero(longest)
        sentence = (words.by_sentence.starts.searchsorted(start, "right") - 1).astype(np.int32)
        room = np.minimum(longest[start], words.by_sentence.starts[sentence + 1] - start)
        sums = np.zeros(len(start), np.uint64)
        found = []
        for place in range(NAME_WORDS):
            sums += words.hashes[words.text[start + place]] * FACTORS[place]
            likely = np.flatnonzero(self._possible[_sifted(sums)])
            keys = find(self._keys.hash, sums[likely])
            hits = likely[keys >= 0]
            found.append((start[hits], np.full(len(hits), place + 1), sentence[hits], self._numbers[keys[keys >= 0]]))
            longer = np.flatnonzero(room > place + 1)
            start, sentence, room, sums = start[longer], sentence[longer], room[longer], sums[longer]
        starts, lengths, sentences, candidates = map(np.concatenate, zip(*found, strict=True))
        return starts, lengths, sentences, candidates


def merge(known: Occurrences, scanned: Occurrences) -> Occurrences:
    """One row per name and sentence, with its strongest role. It is nested if all its occurrences are."""
    both = Occurrences.joined([known, scanned])
    places = both.places()
    order = places.argsort(kind="stable")
    firsts = np.flatnonzero(first_of_each(places[order]))
    role = both.role[order]
    # A proposal that the scan did not find, such as a file name, stands by itself.
    nested = np.logical_and.reduceat(both.nested[order], firsts) & (np.maximum.reduceat(role, firsts) == UNMARKED)
    return replace(both.take(order[firsts]), role=np.minimum.reduceat(role, firsts), nested=nested)


def build_words(corpus: Sentences, chunks: pa.Table, mentions: pa.Table) -> Words:
    hashes, text, sentence_of_word = corpus.expand(lambda token: join_key([token]).split())
    spellings = _spellings(mentions)
    keys = Keys.of(spellings["key"].to_pylist())
    order = keys.hash.argsort()
    keys, spellings = keys.take(order), spellings.take(order)
    proposed = _proposed(corpus, chunks, mentions, spellings["key"])
    by_sentence = Groups.of(sentence_of_word, len(corpus.start))
    words = Words(hashes, text.astype(np.int32), by_sentence, np.zeros(len(text), np.int8), keys, spellings, proposed)

    start, length, sentence, candidate = Scanner(keys, np.arange(len(keys))).spans(words)
    as_name = np.isin(sentence.astype(np.int64) << 32 | candidate, proposed.places()[proposed.role < Role.LABEL])
    ends = np.arange(len(text))
    np.maximum.at(ends, start[as_name], (start + length)[as_name])
    return replace(words, covered=(np.maximum.accumulate(ends) - np.arange(len(text))).astype(np.int8))


def _proposed(corpus: Sentences, chunks: pa.Table, mentions: pa.Table, keys: pa.ChunkedArray) -> Occurrences:
    chunk = pc.index_in(mentions["chunk"], chunks["id"]).to_numpy().astype(np.int64)
    sentence_places = corpus.by_chunk.owners().astype(np.int64) << 32 | corpus.start + 1
    sentence = sentence_places.searchsorted(chunk << 32 | mentions["start"].to_numpy() + 1, "right") - 1
    candidate = pc.index_in(mentions["key"], keys).to_numpy()
    return Occurrences(sentence.astype(np.int32), candidate, mentions["role"].to_numpy(), np.ones(len(chunk), bool))


def _spellings(mentions: pa.Table) -> pa.Table:
    # File names are often in lower case, so what the text itself writes comes first.
    in_text = mentions.append_column("in_text", pc.greater_equal(mentions["start"], 0))
    counted = in_text.group_by(["key", "written"]).aggregate([("in_text", "sum")])
    ranked = counted.sort_by([("in_text_sum", "descending"), ("written", "ascending")])
    best = ranked.take(pc.index_in(pc.unique(ranked["key"]), ranked["key"]))
    return pa.table({"key": best["key"], "written": best["written"], "uses": best["in_text_sum"].cast(pa.int32())})


def _sifted(hashes: Hashes) -> Ints:
    return (hashes >> (64 - _SIEVE_BITS)).view(np.int64)
