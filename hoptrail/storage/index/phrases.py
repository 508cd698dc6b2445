"""The phrase index: which chunks hold two terms side by side, stop words aside."""

from dataclasses import dataclass

import numpy as np

from hoptrail.domain.words import STOP_WORDS, is_unspaced, token_terms
from hoptrail.storage.index.arrays import Ints, Vocabulary, first_of_each
from hoptrail.storage.index.sentences import Sentences


@dataclass(frozen=True)
class PhraseIndex:
    pairs: Ints  # Sorted, with the first term in the high half.
    chunks: Ints

    def chunks_with(self, firsts: Ints, seconds: Ints) -> list[Ints]:
        pairs = firsts << 32 | seconds
        starts, ends = self.pairs.searchsorted(pairs).tolist(), self.pairs.searchsorted(pairs + 1).tolist()
        return [self.chunks[start:end] for start, end in zip(starts, ends, strict=True)]


def pairs_up(token: str) -> bool:
    """Unspaced scripts need no phrases, because their terms are pairs already."""
    return token not in STOP_WORDS and not is_unspaced(token)


def build_phrase_index(corpus: Sentences, terms: Vocabulary) -> PhraseIndex:
    term_of = terms.find(token_terms(token)[0] if pairs_up(token) else "" for token in corpus.spellings)
    term = term_of[corpus.tokens]
    term, sentence = term[term >= 0], corpus.sentence_of_token[term >= 0]
    adjacent = sentence[1:] == sentence[:-1]
    pairs, chunks = (term[:-1] << 32 | term[1:])[adjacent], corpus.chunk[sentence[1:][adjacent]]
    order = pairs.argsort(kind="stable")
    pairs, chunks = pairs[order], chunks[order]
    distinct = np.flatnonzero(first_of_each(pairs) | first_of_each(chunks))
    return PhraseIndex(pairs[distinct], chunks[distinct])
