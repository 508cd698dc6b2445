"""How results are scored against labels."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from hoptrail.domain.words import name_key

_ARTICLE = re.compile(r"^(?:the|an?) ")


def recall(documents: Iterable[str], evidence: Sequence[str], k: int) -> float:
    """The share of the evidence among the first k distinct documents."""
    return len(set(list(dict.fromkeys(documents))[:k]) & set(evidence)) / len(set(evidence))


def answer_key(answer: str) -> str:
    """Case, underscores, punctuation and a leading article do not count."""
    return _ARTICLE.sub("", name_key(answer)) or answer


def answer_scores(given: Sequence[str], right: Sequence[str]) -> dict[str, float]:
    """The labels may be a set of answers or spellings of one, so F1 takes the reading that scores better."""
    said, wanted = list(dict.fromkeys(map(answer_key, given))), set(map(answer_key, right))
    of_sets = _f1(Counter(said), Counter(wanted))
    of_words = (
        max((_f1(Counter(said[0].split()), Counter(own.split())) for own in wanted), default=0) if len(said) == 1 else 0
    )
    return {"hits@1": bool(said) and said[0] in wanted, "f1": max(of_sets, of_words)}


def _f1(given: Counter[str], right: Counter[str]) -> float:
    return 2 * (given & right).total() / (given.total() + right.total() or 1)


def holds_answer(texts: Iterable[str], answers: Sequence[str]) -> bool:
    joined = f" {' | '.join(map(name_key, texts))} "
    return any(f" {name_key(answer)} " in joined for answer in answers)
