"""Replaces the entities of a question by a placeholder (C3, C4)."""

from collections.abc import Iterable

from hoptrail.domain.words import find_name

MASK = "[MASK]"


def mask_names(question: str, names: Iterable[str]) -> str:
    """Longest first, as whole words, whatever the case. A name is masked once, where it is best spelt."""
    spans: list[tuple[int, int]] = []
    for name in sorted(dict.fromkeys(names), key=lambda name: -len(name)):
        found = find_name(name, question)
        free = [(start, end) for start, end in found if all(end <= first or last <= start for first, last in spans)]
        if (free and len(free) == len(found)) or (free and " " in name.replace("_", " ")):
            spans.append(min(free, key=lambda span: question[span[0] : span[1]] != name.replace("_", " ")))
    return mask_spans(question, spans)


def mask_spans(question: str, spans: Iterable[tuple[int, int]]) -> str:
    for start, end in sorted(spans, reverse=True):
        # Names such as "Nicole (album)" end in a bracket that is no word.
        end += question[end : end + 1] == ")" and "(" in question[start:end]
        question = question[:start] + MASK + question[end:]
    return question
