"""Cuts a ranked list into pages that keep a reply within its budget."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from pydantic_core import to_json

from hoptrail.domain.errors import InputError
from hoptrail.domain.limits import DEFAULT_REPLY_CHARACTERS, MOST_REPLY_CHARACTERS

_CURSOR = re.compile(r"(\d{1,9})@(\w+)")
_FRAME = 2_800  # Kept free for what surrounds the list: chains, leads, notes and the next step.

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page:
    offset: int
    limit: int
    characters: int
    edition: str  # Of the store's content. A list of another edition would skip or repeat items.

    @classmethod
    def at(cls, cursor: str, edition: str, limit: int, *, large: bool = False) -> Self:
        characters = (MOST_REPLY_CHARACTERS if large else DEFAULT_REPLY_CHARACTERS) - _FRAME
        if not cursor:
            return cls(0, limit, characters, edition)
        if not (match := _CURSOR.fullmatch(cursor)):
            raise InputError(f"{cursor[:40]!r} is not a cursor. Pass the one from the last reply, or none.")
        if match[2] != edition:
            raise InputError("The store has changed since that cursor was given. Start again without it.")
        return cls(int(match[1]), limit, characters, edition)

    @classmethod
    def unbounded(cls, limit: int) -> Self:
        """For a list that is no reply."""
        return cls(0, limit, sys.maxsize, "")

    @property
    def window(self) -> slice:
        return slice(self.offset, self.offset + self.limit)

    def fit(self, items: Sequence[Item], size: Callable[[Item], int] | None = None) -> list[Item]:
        """The first items of the window that fit the budget, and at least one."""
        return within(self.characters, items, size or size_of)

    def cursor_after(self, shown: int, total: int) -> str:
        return f"{self.offset + shown}@{self.edition}" if self.offset + shown < total else ""


def size_of(value: object) -> int:
    """The characters that a value takes in a reply, as JSON or as text."""
    text = to_json(value).decode()
    return len(text) + 4 * text.count('":')


def within(characters: int, items: Sequence[Item], size: Callable[[Item], int] = size_of) -> list[Item]:
    used = 0
    for count, item in enumerate(items):
        used += size(item)
        if count and used > characters:
            return list(items[:count])
    return list(items)
