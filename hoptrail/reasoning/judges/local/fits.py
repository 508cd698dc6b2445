"""How likely each word of a question is to stand for a directed relation, or for none."""

from collections.abc import Mapping, Sequence

import numpy as np

from hoptrail.domain.graph import RelationCount, Sort, is_backward
from hoptrail.domain.relations import label_levels
from hoptrail.domain.words import STOP_WORDS, name_key
from hoptrail.models.likeness import Likeness
from hoptrail.reasoning.judges.local.lexicon import NO_RELATION, Lexicon, relation_key
from hoptrail.reasoning.judges.local.wording import Role, Weight, Word, is_doer, root_of, stem_of
from hoptrail.storage.index.arrays import Floats

_SAME_STEM = 0.85
_IN_CONTEXT = 0.2  # The word is in an earlier level of the label, as "music" in music.album.genre.
_SYNONYM_COSINE = 0.85
_SHARPNESS = 6.0
_SAMPLE_WEIGHT = 0.25
_TYPICAL_WORDS = 5
_WRONG_WAY = {Role.OWNER: 0.1}
_OTHER_WRONG_WAY = 0.45
_PRIOR_COUNT = 0.7  # What the label is worth beside the library, in examples.
_UNEXPLAINED = {Weight.CONTENT: 0.02, Weight.OPERATOR: 0.05, Weight.ASKING: 0.15, Weight.LIGHT: 0.8}
_UNEXPLAINED_OWNER = 0.0002
_PLACES = {"place", "location", "located", "city", "town", "country", "region", "address"}
_TIMES = {"date", "year", "time"}
_ASKS_FOR = {"where": _PLACES, "when": _TIMES}


class Fits:
    def __init__(self, words: Sequence[Word], lexicon: Lexicon, likeness: Likeness) -> None:
        self.words = words
        self._lexicon, self._likeness = lexicon, likeness
        self._vectors = likeness.vectors([word.text for word in words])
        self._learned: list[Mapping[str, float]] = [lexicon.counts.get(word.text, {}) for word in words]
        self._seen = np.array([sum(own.values()) for own in self._learned])
        self._known: dict[tuple[str, str], Floats] = {}
        self._has_meaning = np.array([word.weight != Weight.LIGHT for word in words], bool)
        prior = [
            _UNEXPLAINED_OWNER
            if word.role == Role.OWNER and word.weight == Weight.CONTENT
            else _UNEXPLAINED[word.weight]
            for word in words
        ]
        self.unexplained = np.maximum(self._with_library(NO_RELATION, np.array(prior)), np.array(prior) / 2)

    def of(self, count: RelationCount) -> Floats:
        key = (count.relation, count.sample.id)
        if key not in self._known:
            spelt = np.array([spelt_in(word, count) for word in self.words])
            meant = np.maximum(spelt, self._by_meaning(count) * self._has_meaning)
            ways = np.array([_way(word, count.relation) for word in self.words])
            # What the label spells out holds even where the library has used that word for another relation.
            self._known[key] = np.maximum(
                self._with_library(relation_key(count.relation), meant * ways), spelt * ways * 0.6
            )
        return self._known[key]

    def is_learned(self, word: int) -> bool:
        return bool(self._seen[word] > 1.5)

    def support(self, relation: str) -> float:
        """How many examples use these words for a relation."""
        return max((own.get(relation_key(relation), 0) for own in self._learned), default=0)

    def _with_library(self, key: str, prior: Floats) -> Floats:
        counts = np.array([own.get(key, 0) for own in self._learned])
        mixed: Floats = (counts + _PRIOR_COUNT * prior) / (self._seen + _PRIOR_COUNT)
        return mixed

    def _by_meaning(self, count: RelationCount) -> Floats:
        typical = self._lexicon.typical.get(relation_key(count.relation), [])[:_TYPICAL_WORDS]
        sample = count.sample.shown.replace("_", " ")
        cosines = self._vectors @ self._likeness.vectors([sample, label_levels(count.relation)[-1], *typical]).T
        closeness = cosines[:, 1:].max(axis=1) + _SAMPLE_WEIGHT * (cosines[:, 0] - 0.3)
        fit: Floats = np.minimum(np.exp(_SHARPNESS * (closeness - _SYNONYM_COSINE)), _SAME_STEM - 0.1)
        return fit


def label_parts(relation: str) -> list[str]:
    return name_key(label_levels(relation)[-1]).split()


def spelt_in(word: Word, count: RelationCount) -> float:
    """How far the label itself has this word."""
    parts = label_parts(count.relation)
    if word.text in parts:
        return 1.0
    if any(word.stem == stem_of(part) or root_of(word.text) == root_of(part) for part in parts):
        return _SAME_STEM
    if word.text == "where" and not is_backward(count.relation):
        return _SAME_STEM * bool(_PLACES.intersection(parts) or parts[-1:] in (["in"], ["at"]))
    if word.text == "when":
        return _SAME_STEM * bool(count.sample.sort == Sort.DATE or _TIMES.intersection(parts))
    context = name_key(" ".join(label_levels(count.relation)[:-1])).split()
    return _IN_CONTEXT * any(word.stem == stem_of(part) for part in context)


def unspoken_share(relation: str, words: Sequence[Word]) -> float:
    """The share of a label's words that the question lacks."""
    stems = [root_of(part) for part in label_parts(relation) if part not in STOP_WORDS]
    spoken = {root_of(own) for word in words for own in (word.text, *_ASKS_FOR.get(word.text, ()))}
    return sum(stem not in spoken for stem in stems) / max(len(stems), 1)


def _way(word: Word, relation: str) -> float:
    """1 if the grammar of the question and of the label agree on this direction."""
    ending = "".join(label_parts(relation)[-1:])
    role = word.role
    if word.names_a_kind and role != Role.OWNER:  # It describes the far end, as a label's last word does.
        return _OTHER_WRONG_WAY if is_backward(relation) and stem_of(ending) == word.stem else 1.0
    forward = {
        "by": (Role.OWNER, Role.OBJECT, Role.PATIENT),
        "of": (Role.SUBJECT, Role.AGENT, Role.BEARER),
    }.get(ending, (Role.OWNER, Role.SUBJECT, Role.AGENT))
    # X's manager is one who manages X, so a verb and the noun for its doer point opposite ways.
    related = (part for part in label_parts(relation) if root_of(part) == root_of(word.text))
    opposite = ending not in ("by", "of") and any(is_doer(part) != is_doer(word.text) for part in related)
    if role == Role.ANY or (role in forward) ^ opposite ^ is_backward(relation):
        return 1.0
    return _WRONG_WAY.get(role, _OTHER_WRONG_WAY) if ending not in STOP_WORDS else _OTHER_WRONG_WAY
