"""The name index: finds every candidate name in every sentence, and judges it by the whole corpus."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from ahocorasick_rs import AhoCorasick, Implementation

from hoptrail.domain.documents import Role
from hoptrail.domain.words import join_key
from hoptrail.storage.index.arrays import Flags, Floats, Groups, Ints, Vocabulary, first_of_each
from hoptrail.storage.index.sentences import Sentences

_SENTENCES_PER_SCAN = 50_000
_UNMARKED = len(Role)
_LEAST_CERTAINTY = 0.1
_LOW_HALF = 0xFFFFFFFF


@dataclass(frozen=True)
class NameIndex:
    vocabulary: Vocabulary
    spellings: pa.Table  # By name: its key, and its most common written form.
    spread: Ints  # By name: the chunks that mention it. A document that is about it counts once.
    certainty: Floats  # By name: the share of its mentions that are written as a name.
    is_label: Flags  # By name: it is only ever set apart, never capitalised or shaped like an id.
    is_phrase: Flags  # By name: it has several words.
    # One row per mention, in the order of the text.
    by_chunk: Groups
    name: Ints
    sentence: Ints
    chunk: Ints
    about: Flags  # The chunk's document has this name.
    nested: Flags  # It stands only within a longer name, as "Priya" in "Priya Nair".
    marked: Flags
    # The rows of each name: group 2n is about name n, and group 2n + 1 mentions it.
    by_name: Groups
    rows_by_name: Ints

    def rows_of(self, name: int) -> Ints:
        """A name's rows, with those that are about it first."""
        return self.rows_by_name[self.by_name.starts[2 * name] : self.by_name.starts[2 * name + 2]]

    def chunks_with(self, key: str) -> Ints:
        """The chunks that are about a name, then those that mention it, then those with a longer name."""
        (name,) = self.vocabulary.find([key])
        rows = self.rows_of(name) if name >= 0 else self.rows_by_name[:0]
        chunks = self.chunk[rows[self.nested[rows].argsort(kind="stable")]]
        return chunks[np.sort(np.unique(chunks, return_index=True)[1])]

    def rarity(self, names: Ints) -> Floats:
        """1 for a name that only joins two chunks, falling to 0 for one that all chunks mention."""
        rarity: Floats = 1 - np.log(np.maximum(self.spread[names] - 1, 1)) / np.log(len(self.by_chunk) + 2)
        return rarity

    def spelt(self, names: Ints | list[int]) -> list[tuple[str, str]]:
        """The key and the written form of each name."""
        keys, written = self.spellings.columns
        return [(keys[name].as_py(), written[name].as_py()) for name in map(int, names)]


class _Found(NamedTuple):
    """Occurrences, each as one number: its sentence in the high half, and its candidate in the low."""

    places: Ints
    role: Ints
    nested: Flags


def build_name_index(corpus: Sentences, chunks: pa.Table, documents: Ints, mentions: pa.Table) -> NameIndex:
    keys = pc.unique(mentions["key"])
    stored = _stored(corpus, chunks, mentions, keys)
    places, role, nested = _merge(stored, _scan(corpus, keys.to_pylist(), stored))
    sentence, candidate = places >> 32, places & _LOW_HALF

    def count(flags: Flags) -> Ints:
        return np.bincount(candidate[flags], minlength=len(keys))

    about = role == Role.SUBJECT
    marked = (role < Role.OPENING) | (nested & (role == _UNMARKED))
    certainty = count(marked) / np.maximum(count(marked | (role == _UNMARKED)), 1)
    is_certain = certainty > _LEAST_CERTAINTY
    is_name = is_certain | (count(about) > 0)

    vocabulary, numbers = Vocabulary.of(keys.filter(is_name).to_pylist())
    candidate_of = np.flatnonzero(is_name)[numbers.argsort()]
    name_of = np.full(len(keys), -1, np.int32)
    name_of[candidate_of] = np.arange(len(candidate_of))
    # A title that is mostly an ordinary word, such as "Notes", counts only where it is written as a name.
    rows = np.flatnonzero(is_certain[candidate] | (is_name[candidate] & marked))
    rows = rows[np.lexsort((name_of[candidate[rows]], sentence[rows]))]
    name, chunk, about = name_of[candidate[rows]], corpus.chunk[sentence[rows]], about[rows]
    counted_as = np.where(about, documents.searchsorted(documents[chunk]), chunk)
    spread = np.bincount(np.unique(name.astype(np.int64) << 32 | counted_as) >> 32, minlength=len(vocabulary))
    spellings = _spellings(mentions, keys.take(candidate_of))
    return NameIndex(
        vocabulary=vocabulary,
        spellings=spellings,
        spread=spread.astype(np.int32),
        certainty=certainty[candidate_of].astype(np.float32),
        is_label=count(role < Role.LABEL)[candidate_of] == 0,
        is_phrase=pc.match_substring(spellings["key"], " ").to_numpy(),
        by_chunk=Groups.of(chunk, corpus.chunks),
        name=name,
        sentence=sentence[rows].astype(np.int32),
        chunk=chunk,
        about=about,
        nested=nested[rows] & ~about,
        marked=marked[rows],
        by_name=Groups.of(2 * name + ~about, 2 * len(vocabulary)),
        rows_by_name=np.lexsort((~about, name)).astype(np.int32),
    )


def _stored(corpus: Sentences, chunks: pa.Table, mentions: pa.Table, keys: pa.Array) -> _Found:
    """The candidates as each chunk proposed them."""
    chunk = pc.index_in(mentions["chunk"], chunks["id"]).to_numpy().astype(np.int64)
    sentence_places = corpus.chunk.astype(np.int64) << 32 | corpus.start + 1
    sentence = sentence_places.searchsorted(chunk << 32 | mentions["start"].to_numpy() + 1, "right") - 1
    places = sentence << 32 | pc.index_in(mentions["key"], keys).to_numpy()
    return _Found(places, mentions["role"].to_numpy(), np.ones(len(places), bool))


def _scan(corpus: Sentences, keys: list[str], stored: _Found) -> _Found:
    """Every occurrence of every candidate, so that a name from one file is found in all the others."""
    automaton = AhoCorasick([f" {key} " for key in keys], implementation=Implementation.ContiguousNFA)
    spelt = np.array([f" {join_key([spelling])}" for spelling in corpus.spellings], object)
    lengths = np.array([len(word) for word in spelt], np.int64)
    written_as_name = np.unique(stored.places[stored.role < Role.LABEL])
    places, nested = [np.empty(0, np.int64)], [np.empty(0, bool)]
    for first in range(0, len(corpus.chunk), _SENTENCES_PER_SCAN):
        starts = corpus.tokens_by_sentence.starts[first : first + _SENTENCES_PER_SCAN + 1]
        tokens, ends = corpus.tokens[starts[0] : starts[-1]], starts[1:] - starts[0]
        text = "".join(np.insert(spelt[tokens], ends, " |"))
        sentence_ends = np.concatenate(([0], lengths[tokens].cumsum()))[ends] + 2 * np.arange(1, len(ends) + 1)
        matches = np.array(automaton.find_matches_as_indexes(text, overlapping=True), np.int64).reshape(-1, 3)
        candidate, start, end = matches[np.lexsort((-matches[:, 2], matches[:, 1]))].T
        found = (first + sentence_ends.searchsorted(start, "right")) << 32 | candidate
        covered_to = np.maximum.accumulate(np.where(np.isin(found, written_as_name), end, 0))
        places.append(found)
        nested.append(end <= np.concatenate(([0], covered_to))[:-1])
    return _Found(np.concatenate(places), np.full(sum(map(len, places)), _UNMARKED), np.concatenate(nested))


def _merge(stored: _Found, scanned: _Found) -> _Found:
    """One row per name and sentence, with its strongest role. It is nested if all its occurrences are."""
    places, role, nested = (np.concatenate(pair) for pair in zip(stored, scanned, strict=True))
    order = np.lexsort((role, places))
    firsts = np.flatnonzero(first_of_each(places[order]))
    merged = places[order][firsts]
    all_nested = np.logical_and.reduceat(nested[order], firsts)
    return _Found(merged, role[order][firsts], all_nested & np.isin(merged, scanned.places))


def _spellings(mentions: pa.Table, keys: pa.Array) -> pa.Table:
    # File names are often in lower case, so what the text itself writes comes first.
    in_text = mentions.append_column("in_text", pc.greater_equal(mentions["start"], 0))
    counted = in_text.group_by(["key", "written"]).aggregate([("in_text", "sum")])
    ranked = counted.sort_by([("in_text_sum", "descending"), ("written", "ascending")])
    return ranked.take(pc.index_in(keys, ranked["key"])).select(["key", "written"]).combine_chunks()
