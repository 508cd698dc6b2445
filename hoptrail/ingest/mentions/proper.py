"""Proper names in scripts that have capitals, and their short forms."""

from collections.abc import Iterator

import regex

from hoptrail.domain.documents import Role
from hoptrail.domain.words import STOP_WORDS

Found = tuple[str, Role, int]

_WORD = r"\p{Lu}[\p{L}\p{M}]*+(?:[-'’]\p{L}{2,}+)*+(?![\p{N}]|-\p{N})(?:(?<=\b\p{Lu})\.)?"
_JOINERS = "of the|of|and|&|de la|de|del|da|di|du|la|le|van der|van|von|der|bin|al|upon|for"
_GAP = r"(?:[ \xa0]|(?<=\.))"
_RUN = regex.compile(rf"(?<![\p{{L}}\p{{N}}]){_WORD}(?:{_GAP}(?:(?:{_JOINERS}) )?{_WORD})*")
_PART_BREAK = regex.compile(r" (?:of the|of|and|&|for) ")
_MIDDLE_INITIALS = regex.compile(r"(?<=\p{Ll}) (?:\p{Lu}(?:\. ?| ))+(?=\p{Lu}\p{Ll})")
_OPENS = regex.compile(r"(?<=(?:^|[.!?:|])[^\p{L}\p{N}]{0,12})")
_STANDS_ALONE = regex.compile(r"[ *_]*(?:\||$)")
_LEAD_IN = STOP_WORDS | {"dear", "hi", "hello", "thanks", "please", "mr", "mrs", "ms", "dr", "prof", "sir"}
CALENDAR = frozenset(
    """january february march april may june july august september october november december jan feb mar apr
    jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu
    fri sat sun""".split()  # noqa: SIM905
)


def proper_names(sentence: str) -> Iterator[Found]:
    for run in _RUN.finditer(sentence):
        words = run[0].split()
        opens = bool(_OPENS.match(sentence, run.start())) and not _STANDS_ALONE.match(sentence, run.end())
        while words and words[0].lower() in _LEAD_IN and not _is_acronym(words[0]):
            words, opens = words[1:], False
        if not words:
            continue
        name = " ".join(words)
        yield name, Role.OPENING if opens and len(words) == 1 else Role.PROPER, run.start()
        for form in _short_forms(name, opens):
            yield form, Role.PROPER, run.start()


def _is_acronym(word: str) -> bool:
    return len(word) > 1 and word.isupper()


def _short_forms(name: str, opens: bool) -> Iterator[str]:
    if " " not in name:
        return
    parts = _PART_BREAK.split(name)
    if len(parts) > 1:
        yield from (part for part in parts if " " in part or part is parts[-1])
    if " & " in name:
        yield name.replace(" & ", " and ")
    if (plain := _MIDDLE_INITIALS.sub(" ", name)) != name:
        yield plain
    # The first word of "Ask Priya Nair" may be capitalised only because it starts the sentence.
    if opens and len(parts) == 1 and name.count(" ") > 1:
        yield name.partition(" ")[2]
