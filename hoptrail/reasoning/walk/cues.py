"""The cues that score a step of a chain, and their weights. `benchmarks/tune.py` fits the weights."""

import json
from enum import IntEnum, auto
from importlib.resources import files

import numpy as np

from hoptrail.storage.index.arrays import Floats


class Cue(IntEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count

    # What a chunk covers of the question that its chain did not.
    WORDS = auto()  # BM25.
    TERMS = auto()  # The share of the question's terms, by rarity.
    HEADING = auto()  # Terms in its title and headings.
    PHRASES = auto()
    NAMES = auto()
    SUBJECTS = auto()  # It is about a name of the question.
    MEANING = auto()  # Closeness to each word of the question, in the encoder's space.
    # The chunk by itself.
    SIMILARITY = auto()  # Its cosine to the question, less the best one.
    OPEN_MEANING = auto()  # Its closeness to the words that the chain lacks.
    BEST_SENTENCE = auto()
    SAME_TOPIC = auto()  # Its cosine to the chunk before it.
    SAME_DOCUMENT = auto()
    SECOND = auto()
    THIRD = auto()
    FOURTH = auto()
    # The name that joins it to the chain.
    EXCLUSIVE = auto()  # One over the number of chunks that the name leads to.
    CERTAIN = auto()
    LABEL = auto()
    PHRASE_NAME = auto()
    ASKED = auto()  # The question has the name too, so it is no discovery.
    LATE = auto()  # The chain has two steps or more already.
    # Where the name stands in the chunk that is left.
    FROM_MATCH = auto()  # Its sentence matches the question.
    FROM_ARRIVAL = auto()  # Its sentence or row is the one by which the chain came in.
    FROM_FOCUS = auto()  # No other sentence of a chunk with many names fits better.
    FROM_MARKED = auto()
    FROM_SUBJECT = auto()
    FROM_CROWD = auto()  # The logarithm of the number of ways out.
    # Where it stands in the chunk that is reached.
    TO_SUBJECT = auto()
    TO_OPEN = auto()  # Its sentence has terms that the chain lacks.
    TO_REPEAT = auto()  # Its sentence has terms that the chain has.
    TO_DEPTH = auto()  # How far down its sentence is.
    # A chunk that is reached by a name needs less likeness to the question.
    LINKED_WORDS = auto()
    LINKED_SIMILARITY = auto()


def _load() -> dict[bool, Floats]:
    table = json.loads(files(__package__).joinpath("weights.json").read_text())
    return {
        has_vectors: np.array([[table[name][step].get(cue.name, 0) for cue in Cue] for step in STEPS], np.float32)
        for has_vectors, name in MODES.items()
    }


STEPS = ("start", "hop")
MODES = {True: "with vectors", False: "without vectors"}
WEIGHTS = _load()  # By whether vectors are used: a row for a chain's start, and a row for each hop.
