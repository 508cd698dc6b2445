"""What every group of tools is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from hoptrail.domain.results import Problem

if TYPE_CHECKING:
    from hoptrail.api import Hoptrail

Cursor = Annotated[str, Field(description="From the last reply, for the next page.")]
Question = Annotated[str, Field(description="The whole question, with every name and id in it.")]


@dataclass(frozen=True)
class Toolset:
    hoptrail: Callable[[], "Hoptrail"]  # Opened on first use, so that the handshake does not wait for it.
    sync_failures: Callable[[], Sequence[Problem]]
