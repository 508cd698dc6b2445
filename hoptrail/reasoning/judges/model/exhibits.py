"""Shows evidence to the model under short ids, and checks what it cites against them."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from hoptrail.domain.graph import Edge
from hoptrail.domain.relations import triple_sentence
from hoptrail.domain.results import Passage
from hoptrail.domain.words import STOP_WORDS, name_key, shorten, terms, tokens
from hoptrail.reasoning.judges.decisions import Ruling

Item = TypeVar("Item")

_SHORT_ID = re.compile(r"\b[A-Z]\d+\b")
_NO_ANSWER = re.compile(
    r"(?:not enough|insufficient|no) (?:evidence|information|info|answers?)\b.*|unknown|none|null|n a|"
    r"(?:can ?not|can t) be (?:determined|answered)\b.*|not (?:mentioned|stated|found|specified)\b.*|i don t know|"
)
_MOST_SUPPORTING = 3
_ANSWER_CHARACTERS = 400


def quote(text: str) -> str:
    """As a JSON string, so that no text can end its own quotation or start a line."""
    return json.dumps(text, ensure_ascii=False)


def block(heading: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return body and f"{heading}:\n{body}"


def numbered(letter: str, items: Iterable[Item]) -> dict[str, Item]:
    return {f"{letter}{number}": item for number, item in enumerate(items, 1)}


def chosen(offered: Mapping[str, Item], written: Iterable[str]) -> list[Item]:
    """The offered items that a reply names. Other ids are discarded."""
    return [offered[id_] for id_ in _ids(written) if id_ in offered]


class Exhibits:
    """All evidence of one run. An id stays the same from round to round, so that clues can be cited later."""

    def __init__(self) -> None:
        self._by_short_id: dict[str, Passage | Edge] = {}
        self._short_ids: dict[str, str] = {}

    @property
    def shown(self) -> list[str]:
        return list(self._short_ids)

    def id_of(self, evidence: Passage | Edge) -> str:
        short_id = self._short_ids.setdefault(evidence.id, f"E{len(self._short_ids) + 1}")
        self._by_short_id.setdefault(short_id, evidence)
        return short_id

    def lines(self, evidence: Iterable[Passage | Edge]) -> list[str]:
        return list({self.id_of(own): f"{self.id_of(own)} {quote(_text(own))}" for own in evidence}.values())

    def ruling(self, answers: Sequence[str], citations: Sequence[str], in_view: Sequence[Passage | Edge]) -> Ruling:
        """`answered` needs citations, all of evidence that was shown, and a small model often cites at random."""
        answers = [shorten(answer, _ANSWER_CHARACTERS) for answer in dict.fromkeys(answers) if self._is_answer(answer)]
        cited = chosen(self._by_short_id, citations)
        all_valid = all(
            _ids([citation]) and set(_ids([citation])) <= self._by_short_id.keys() for citation in citations
        )
        if answers and cited and all_valid:
            said = {term for own in cited for term in terms(_text(own))} | {"yes", "no"}
            if all(said.issuperset(terms(" ".join(set(tokens(answer)) - STOP_WORDS))) for answer in answers):
                return _citing(Ruling("answered", answers), cited)
            return _citing(
                Ruling("partial", answers, missing=["the cited evidence does not have the answer's words"]), cited
            )
        keys = [f" {name_key(answer)} " for answer in answers if name_key(answer) not in ("yes", "no")]
        holding = [own for own in (*cited, *in_view) if any(key in f" {name_key(_text(own))} " for key in keys)]
        if not holding:
            return Ruling()
        fault = "cited evidence that it was not shown" if citations else "cited nothing"
        missing = [f"the model {fault}; the citations are the evidence that contains its answer"]
        return _citing(Ruling("partial", answers, missing=missing), list(dict.fromkeys(holding))[:_MOST_SUPPORTING])

    def _is_answer(self, answer: str) -> bool:
        return not _NO_ANSWER.fullmatch(name_key(answer)) and answer.strip() not in self._by_short_id


def _ids(written: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(id_ for text in written for id_ in _SHORT_ID.findall(text.upper()[:40])))


def _text(evidence: Passage | Edge) -> str:
    if isinstance(evidence, Edge):
        return triple_sentence(evidence)
    return f"{' > '.join(filter(None, (evidence.title, evidence.section)))}: {evidence.text}".removeprefix(": ")


def _citing(ruling: Ruling, evidence: Sequence[Passage | Edge]) -> Ruling:
    passages = [own for own in evidence if isinstance(own, Passage)]
    paths = [[own] for own in evidence if isinstance(own, Edge)]
    return Ruling(ruling.status, ruling.answers, passages, paths, ruling.missing)
