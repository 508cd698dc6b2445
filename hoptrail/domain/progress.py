"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # The stage, the units done, and the units in all.


def silent(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""
