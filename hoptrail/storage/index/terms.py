"""The term index: BM25 weights by chunk, and the sentences that hold each term."""

from dataclasses import dataclass

import numpy as np

from hoptrail.domain.words import token_terms
from hoptrail.storage.index.arrays import Flags, Floats, Groups, Ints, Vocabulary, first_of_each
from hoptrail.storage.index.sentences import Sentences

_SATURATION = 1.2  # BM25's k1.
_LENGTH_EFFECT = 0.75  # BM25's b.


@dataclass(frozen=True)
class TermIndex:
    vocabulary: Vocabulary
    rarity: Floats  # Inverse document frequency, by term.
    chunks_by_term: Groups
    chunks: Ints
    weights: Floats
    in_context: Flags  # The term is in the chunk's title, headings or table header.
    sentences_by_term: Groups
    sentences: Ints

    def chunks_with(self, term: int) -> Ints:
        return self.chunks[self.chunks_by_term.span(term)]


def build_term_index(corpus: Sentences) -> TermIndex:
    terms_of = [token_terms(spelling) for spelling in corpus.spellings]
    vocabulary, numbers = Vocabulary.of(term for terms in terms_of for term in terms)
    terms_by_token = Groups(np.cumsum([0, *map(len, terms_of)]))
    rows, token_places = terms_by_token.rows(corpus.tokens)

    # One sorted number per occurrence groups them by term, then by sentence and so by chunk.
    occurrences = numbers[rows] << 32 | corpus.sentence_of_token[token_places]
    occurrences.sort()
    terms, sentences = (occurrences >> 32).astype(np.int32), occurrences.astype(np.int32)
    chunks = corpus.chunk[sentences]
    new_sentence = first_of_each(occurrences)
    new_chunk = first_of_each(terms) | first_of_each(chunks)

    counts = np.diff(np.flatnonzero(new_chunk), append=len(chunks))
    lengths = np.bincount(chunks, minlength=corpus.chunks)
    relative_length = lengths[chunks[new_chunk]] / (len(chunks) / max(corpus.chunks, 1) or 1)
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length)
    chunks_by_term = Groups.of(terms[new_chunk], len(vocabulary))
    spread = np.diff(chunks_by_term.starts)
    rarity = np.log1p((corpus.chunks - spread + 0.5) / (spread + 0.5)).astype(np.float32)
    return TermIndex(
        vocabulary=vocabulary,
        rarity=rarity,
        chunks_by_term=chunks_by_term,
        chunks=chunks[new_chunk],
        weights=(rarity[terms[new_chunk]] * counts * (_SATURATION + 1) / (counts + damping)).astype(np.float32),
        in_context=corpus.start[sentences[new_chunk]] < 0,
        sentences_by_term=Groups.of(terms[new_sentence], len(vocabulary)),
        sentences=sentences[new_sentence],
    )
