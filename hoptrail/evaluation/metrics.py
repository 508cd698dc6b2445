"""How results are scored against labels."""

from collections.abc import Iterable, Sequence

from hoptrail.domain.words import name_key


def recall(documents: Iterable[str], evidence: Sequence[str], k: int) -> float:
    """The share of the evidence among the first k distinct documents."""
    return len(set(list(dict.fromkeys(documents))[:k]) & set(evidence)) / len(set(evidence))


def holds_answer(texts: Iterable[str], answers: Sequence[str]) -> bool:
    joined = f" {' | '.join(map(name_key, texts))} "
    return any(f" {name_key(answer)} " in joined for answer in answers)
