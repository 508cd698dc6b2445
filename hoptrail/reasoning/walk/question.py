"""A question as the walk sees it: a row of aspects, which a chain tries to cover."""

from collections.abc import Sequence

import numpy as np

from hoptrail.domain.words import STOP_WORDS, is_unspaced, token_terms, tokens, words
from hoptrail.models.encoder import Reading
from hoptrail.reasoning.linking import Link
from hoptrail.reasoning.walk.cues import Cue
from hoptrail.storage.index.arrays import Flags, Floats, Ints, totals
from hoptrail.storage.index.phrases import pairs_up
from hoptrail.storage.index.text import TextIndex

_MOST_TERMS = 48  # A sentence's terms are kept as the bits of one float.
_MOST_LINKS = 16
_LONE_CHARACTER = 0.3  # In an unspaced script, one character says less than a pair.


class Question:
    """An aspect is one term, phrase or name under one cue. The first aspects are the terms under WORDS."""

    def __init__(
        self, text: str, links: Sequence[Link], index: TextIndex, vectors: Floats, reading: Reading | None
    ) -> None:
        self.index = index
        self.links = links
        self.has_vectors = reading is not None
        self._vectors = vectors if self.has_vectors else vectors[:, :0]
        self._cue_of_aspect: list[Cue] = []
        self._postings: list[tuple[Ints, Ints, Floats]] = []

        spoken = [token for token in tokens(text) if token not in STOP_WORDS] or tokens(text)
        self.terms, numbers, emphasis = _rarest_terms(spoken, index)
        self._add_terms(numbers, emphasis)
        self._add_phrases(spoken, dict(zip(self.terms, numbers.tolist(), strict=True)))
        self._add_names(sorted(links, key=lambda link: -link.confidence)[:_MOST_LINKS])
        self._chunks, self._aspects, self._values = map(np.concatenate, zip(*self._postings, strict=True))
        self._meaning = self._new_aspects(Cue.MEANING, len(self.terms))
        self.cue_of_aspect = np.eye(len(Cue), dtype=np.float32)[self._cue_of_aspect]

        self.similarity: Floats = np.zeros(len(index), np.float32)
        self.term_vectors: Floats = np.zeros((len(self.terms), self._vectors.shape[1]), np.float32)
        if reading is not None:
            self._add_meaning(text, reading)

    def measure(self, chunks: Ints) -> tuple[Floats, Floats]:
        """For distinct chunks: how far each covers each aspect, and their vectors."""
        row_of = np.full(len(self.index), len(chunks), np.int32)
        row_of[chunks] = np.arange(len(chunks))
        cover = np.zeros((len(chunks) + 1, len(self._cue_of_aspect)), np.float32)  # A last row for the rest.
        cover[row_of[self._chunks], self._aspects] = self._values
        vectors = self.vectors_of(chunks)
        cover[:-1, self._meaning :] = vectors @ self.term_vectors.T
        return cover[:-1], vectors

    def vectors_of(self, chunks: Ints | list[int]) -> Floats:
        return self._vectors[chunks]

    def word_scores(self, terms: Flags) -> Floats:
        """Every chunk's BM25 for some of the terms."""
        chunks, aspects, values = self._postings[0]
        return totals(chunks, values * terms[aspects], len(self.index))

    def subject_scores(self) -> Floats:
        chunks, _, values = self._postings[-1]
        return totals(chunks, values, len(self.index))

    def sentence_terms(self, sentences: Ints) -> Floats:
        """For each sentence and term: the term's rarity if the sentence has it."""
        bits = self._terms_by_sentence[sentences].astype("<u8").view(np.uint8).reshape(-1, 8)
        matches: Floats = np.unpackbits(bits, 1, len(self.terms), "little") * self.rarity
        return matches

    def _new_aspects(self, cue: Cue, count: int) -> int:
        self._cue_of_aspect += [cue] * count
        return len(self._cue_of_aspect) - count

    def _add(self, cue: Cue, count: int, chunks: Ints, aspects: Ints, values: Floats) -> None:
        self._postings.append((chunks, aspects + self._new_aspects(cue, count), values))

    def _add_terms(self, numbers: Ints, emphasis: Floats) -> None:
        index, count = self.index.terms, len(numbers)
        known = np.flatnonzero(numbers >= 0)
        rows, places = index.chunks_by_term.rows(numbers[known])
        chunks, term = index.chunks[rows], known[places]
        weights = index.weights[rows] * emphasis[term]
        # Halfway between the best score and a typical one, so that a weak best match still looks weak.
        best = totals(chunks, weights).max(initial=1e-6)
        self._scale = float(np.sqrt(best * 3 * np.log(len(self.index) + 2)))
        self.rarity: Floats = np.zeros(count, np.float32)
        self.rarity[known] = index.rarity[numbers[known]] * emphasis[known] / self._scale
        self.term_shares = self.rarity / (self.rarity.sum() + 1e-6)
        self._add(Cue.WORDS, count, chunks, term, weights / self._scale)
        self._add(Cue.TERMS, count, chunks, term, self.term_shares[term])
        heads = index.in_context[rows]
        self._add(Cue.HEADING, count, chunks[heads], term[heads], self.rarity[term[heads]])
        rows, places = index.sentences_by_term.rows(numbers[known])
        sentences = int(self.index.sentences_by_chunk.starts[-1])
        self._terms_by_sentence = totals(index.sentences[rows], (2.0**known)[places], sentences)

    def _add_phrases(self, spoken: list[str], number_of: dict[str, int]) -> None:
        numbers = np.array([number_of.get(token_terms(t)[0], -1) for t in spoken if pairs_up(t)], np.int64)
        known = np.flatnonzero((numbers[:-1] >= 0) & (numbers[1:] >= 0))[:_MOST_TERMS]
        found = [chunks for chunks in self.index.phrases.chunks_with(numbers[known], numbers[known + 1]) if len(chunks)]
        sizes = np.array([len(chunks) for chunks in found], np.int64)
        phrase = np.arange(len(found)).repeat(sizes)
        rarity = np.log1p(len(self.index) / (sizes + 0.5)) / self._scale
        self._add(Cue.PHRASES, len(found), np.concatenate([sizes[:0], *found]), phrase, rarity[phrase])

    def _add_names(self, links: Sequence[Link]) -> None:
        index = self.index.names
        names = index.vocabulary.find(link.key for link in links)
        confidence = np.array([link.confidence for link in links])[names >= 0]
        self.names = names = names[names >= 0]
        rarity = index.rarity(names)
        rows, group = index.by_name.rows(np.add.outer(2 * names, (0, 1)).ravel())
        chunks, link = index.chunk[index.rows_by_name[rows]], group // 2
        self._add(Cue.NAMES, len(names), chunks, link, (confidence * rarity)[link])
        about = group % 2 == 0
        self._add(Cue.SUBJECTS, len(names), chunks[about], link[about], (confidence * (1 + rarity) / 2)[link[about]])

    def _add_meaning(self, text: str, reading: Reading) -> None:
        """A sentence vector is a sum over tokens, so each term has its own share of it at no further cost."""
        self.similarity = self._vectors @ reading.vector
        self.similarity -= self.similarity.max()
        place_of = {term: place for place, term in enumerate(self.terms)}
        owner = np.full(len(text) + 1, -1)
        for word in words(text):
            owner[word.start : word.end] = place_of.get(token_terms(word.text)[0], -1)
        self.term_vectors = (np.arange(len(self.terms))[:, None] == owner[reading.token_starts]) @ reading.token_vectors


def _rarest_terms(spoken: list[str], index: TextIndex) -> tuple[list[str], Ints, Floats]:
    """The terms, their numbers in the index, and their emphasis. Unknown terms still carry meaning."""
    terms = list(dict.fromkeys(term for token in spoken for term in token_terms(token)))
    numbers = index.terms.vocabulary.find(terms)
    emphasis = np.array([_LONE_CHARACTER if len(term) == 1 and is_unspaced(term) else 1.0 for term in terms])
    worth = np.zeros(len(terms))
    worth[numbers >= 0] = index.terms.rarity[numbers[numbers >= 0]]
    kept = np.sort((-worth * emphasis).argsort(kind="stable")[:_MOST_TERMS])
    return [terms[place] for place in kept], numbers[kept], emphasis[kept]
