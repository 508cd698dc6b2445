"""A shard's inverted index of terms, and of phrases: two terms side by side, stop words aside."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hoptrail.domain.words import STOP_WORDS, is_unspaced, token_terms
from hoptrail.storage.index.arrays import Groups, Hashes, Ints, first_of_each
from hoptrail.storage.index.keys import FACTORS
from hoptrail.storage.index.sentences import Sentences

LAST_SENTENCE = 31  # The later sentences of a chunk share this bit.


@dataclass(frozen=True)
class Postings:
    keys: Hashes
    by_key: Groups
    chunk: Ints
    count: Ints
    sentences: NDArray[np.uint32]  # A bit for each sentence of the chunk that holds the key.
    length: Ints  # By chunk, in terms.


def pairs_up(token: str) -> bool:
    """Unspaced scripts need no phrases, because their terms are pairs already."""
    return token not in STOP_WORDS and not is_unspaced(token)


def build_postings(corpus: Sentences) -> Postings:
    terms, term, term_sentence = corpus.expand(token_terms)
    stems, stem, stem_sentence = corpus.expand(lambda token: token_terms(token) if pairs_up(token) else ())
    adjacent = stem_sentence[1:] == stem_sentence[:-1]
    phrases = stems[stem[:-1][adjacent]] + stems[stem[1:][adjacent]] * FACTORS[1]
    keys, numbers = np.unique(np.concatenate((terms, phrases)), return_inverse=True)

    # One sorted number per occurrence groups them by key, then by sentence and so by chunk.
    occurrences = np.concatenate((numbers[term], numbers[len(terms) :])) << 32
    occurrences |= np.concatenate((term_sentence, stem_sentence[1:][adjacent]))
    occurrences.sort()
    key, sentence = occurrences >> 32, occurrences.astype(np.int32)
    chunk_of = corpus.by_chunk.owners()
    chunk = chunk_of[sentence]
    firsts = np.flatnonzero(first_of_each(key) | first_of_each(chunk))
    place = np.minimum(sentence - corpus.by_chunk.starts[chunk], LAST_SENTENCE).astype(np.uint32)
    return Postings(
        keys=keys,
        by_key=Groups(Groups.of(key[firsts], len(keys)).starts.astype(np.int32)),
        chunk=chunk[firsts],
        count=np.diff(firsts, append=len(chunk)).astype(np.int16),
        sentences=np.bitwise_or.reduceat(np.uint32(1) << place, firsts),
        length=np.bincount(chunk_of[term_sentence], minlength=len(corpus.by_chunk)).astype(np.int32),
    )
