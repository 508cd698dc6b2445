"""What the library's anchors teach about words: which relation each stands for, and how often none."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hoptrail.domain.graph import is_backward
from hoptrail.domain.relations import label_words
from hoptrail.domain.words import terms
from hoptrail.reasoning.ground import Ground
from hoptrail.reasoning.judges.local.wording import Joint, Role, Weight, Word, Wording, read_wording
from hoptrail.reasoning.steps.blueprints import Library, library_of
from hoptrail.storage.manifest import Kind

NO_RELATION = ""
_ROUNDS = 12
_ORDER_SHARPNESS = 2.5
_LABEL_PRIOR = 8
_NULL_PRIOR = {Weight.CONTENT: 0.03, Weight.OPERATOR: 0.03, Weight.ASKING: 0.1, Weight.LIGHT: 2.0}
_USUALLY = 0.8


def relation_key(relation: str) -> str:
    """The same for a blueprint's `^music.album.genre` and a graph's `^__music__album__genre`."""
    return "^" * is_backward(relation) + label_words(relation)


def lexicon_of(ground: Ground) -> "Lexicon":
    parts = tuple(ground.snapshot.manifest.parts_of(Kind.BLUEPRINTS))
    return ground.memo.get(("lexicon", parts), lambda: Lexicon(library_of(ground)))


class Lexicon:
    def __init__(self, library: Library) -> None:
        wordings = [read_wording(anchor) for anchor in library.anchors]
        paths = [[relation_key(relation) for path in own for relation in path] for own in library.paths]
        self.bound = _bound_pairs(wordings)
        self.doubled = self._doubled(wordings, paths)
        self.counts = self._align([wording.doubling(self.doubled) for wording in wordings], paths)
        self.typical: defaultdict[str, list[str]] = defaultdict(list)  # By relation: the words that mean it.
        for word, own in sorted(self.counts.items(), key=lambda item: -item[1].total()):
            relation, count = own.most_common(1)[0]
            if relation and count > _USUALLY * own.total():
                self.typical[relation].append(word)

    def __len__(self) -> int:
        return len(self.counts)

    def _phrases(self, ordered: Sequence[Word], path: Sequence[str]) -> list[int]:
        """The number of each word's phrase. Light words start none."""
        numbers: list[int] = []
        last = None
        for word in ordered:
            starts = last is not None and word.weight != Weight.LIGHT
            if starts and last:
                pair = frozenset((last.text, word.text))
                one_label = any({last.stem, word.stem} <= set(terms(label)) for label in path) and len(pair) > 1
                together = word.joint == Joint.NONE and word.role == last.role
                starts = word.joint == Joint.POSSESSIVE or not (together or one_label or pair in self.bound)
            numbers.append(numbers[-1] + starts if numbers else 0)
            last = last if word.weight == Weight.LIGHT else word
        return numbers

    def _doubled(self, wordings: Sequence[Wording], paths: Sequence[Sequence[str]]) -> set[str]:
        """Words that come with one relation more than the question has phrases."""
        seen: Counter[str] = Counter()
        short: Counter[str] = Counter()
        for wording, path in zip(wordings, paths, strict=True):
            own = {word.text for word in wording.words if word.role == Role.OWNER}
            seen.update(own)
            if sum(word.weight != Weight.LIGHT for word in wording.words) and self._phrases(
                wording.in_usual_order(), path
            )[-1] + 1 < len(path):
                short.update(own)
        return {word for word, count in short.items() if count > _USUALLY * (seen[word] + 0.5)}

    def _align(self, wordings: Sequence[Wording], paths: Sequence[Sequence[str]]) -> dict[str, Counter[str]]:
        """IBM model 2: expectation-maximisation, with a preference for the order of the phrases."""
        pairs: dict[tuple[str, str], int] = {}
        rows: list[tuple[int, int, float]] = []
        occurrences = 0
        for wording, path in zip(wordings, paths, strict=True):
            ordered = wording.in_usual_order()
            phrases = self._phrases(ordered, path)
            for word, phrase in zip(ordered, phrases, strict=True):
                place = phrase * (len(path) - 1) / max(phrases[-1], 1)
                sharpness = _ORDER_SHARPNESS * (word.role != Role.ANY) * (1 if phrases[-1] + 1 == len(path) else 0.3)
                for slot, relation in (*enumerate(path), (-1, NO_RELATION)):
                    prior = np.exp(-sharpness * abs(slot - place)) if relation else _NULL_PRIOR[word.weight]
                    prior *= _LABEL_PRIOR if word.stem in terms(relation) else 1
                    rows.append((occurrences, pairs.setdefault((word.text, relation), len(pairs)), prior))
                occurrences += 1
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        if rows:
            occurrence, pair, priors = map(np.array, zip(*rows, strict=True))
            _, relation_of = np.unique([relation for _, relation in pairs], return_inverse=True)
            likelihood = np.ones(len(pairs))
            for _ in range(_ROUNDS):
                share = priors * likelihood[pair]
                totals = np.bincount(pair, share / np.bincount(occurrence, share)[occurrence])
                likelihood = (totals + 1e-3) / (np.bincount(relation_of, totals)[relation_of] + 1)
            for (text, relation), total in zip(pairs, totals.tolist(), strict=True):
                counts[text][relation] = total
        return dict(counts)


def _bound_pairs(wordings: Sequence[Wording]) -> set[frozenset[str]]:
    """Words that an "of" joins into one name, as in "line of business": one never comes without the other."""
    alone = Counter(word.text for wording in wordings for word in wording.words)
    joined = Counter(
        frozenset((first.text, second.text))
        for wording in wordings
        for side in (wording.left, wording.right)
        for first, second in pairwise(side)
        if second.joint == Joint.OF and first.weight == second.weight == Weight.CONTENT
    )
    return {pair for pair, count in joined.items() if count > 1 and count > _USUALLY * min(alone[own] for own in pair)}
