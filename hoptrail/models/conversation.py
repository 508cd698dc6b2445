"""The model calls of one piece of work: concurrent, validated, asked again once, counted, and resumable."""

import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TYPE_CHECKING

from hoptrail.domain.errors import HoptrailError
from hoptrail.domain.progress import Progress, silent
from hoptrail.domain.results import Usage
from hoptrail.domain.trail import Reply
from hoptrail.models.requests import Request, Shaped

if TYPE_CHECKING:
    from hoptrail.models.chat import Chat

_POLL_SECONDS = 0.1


class OutOfTime(Exception):  # noqa: N818  It is no failure.
    """The calls under way go on. The same work, given the replies so far, takes them up."""


class Conversation:
    def __init__(
        self,
        chat: "Chat",
        earlier: Iterable[tuple[str, Reply]] = (),
        deadline: float = float("inf"),
        cancelled: threading.Event | None = None,
        progress: Progress = silent,
    ) -> None:
        self.replies = dict(earlier)
        self.invalid: list[str] = []  # The shapes of the replies that stayed invalid.
        self._used: set[str] = set()
        self._chat, self._deadline, self._cancelled, self._progress = chat, deadline, cancelled, progress

    @property
    def calls(self) -> int:
        """Up to this point of the work, whether they were made now or replayed."""
        return len(self._used)

    @property
    def usage(self) -> Usage:
        return Usage(
            model_calls=len(self.replies),
            prompt_tokens=sum(reply.prompt_tokens for reply in self.replies.values()),
            completion_tokens=sum(reply.completion_tokens for reply in self.replies.values()),
        )

    def ask(self, request: Request[Shaped]) -> Shaped | None:
        return self.ask_all([request])[0]

    def ask_all(self, requests: Sequence[Request[Shaped]], *, again: bool = True) -> list[Shaped | None]:
        """None stands for a reply that stayed invalid. A provider's failure raises ModelError."""
        self._collect(requests)
        results: list[Shaped | None] = []
        corrected: dict[int, Request[Shaped]] = {}
        for at, request in enumerate(requests):
            text = self.replies[request.key].text
            try:
                results.append(request.shape.parse(text))
            except ValueError as fault:
                results.append(None)
                corrected[at] = request.again(text, str(fault))
        if not again:
            self.invalid += (request.shape.__name__ for request in corrected.values())
        elif corrected:
            for at, result in zip(corrected, self.ask_all(list(corrected.values()), again=False), strict=True):
                results[at] = result
        return results

    def _collect(self, requests: Sequence[Request[Shaped]]) -> None:
        self._used.update(request.key for request in requests)
        new = {request.key: request for request in requests if request.key not in self.replies}
        calls: dict[Future[Reply], Request[Shaped]] = {self._chat.submit(request): request for request in new.values()}
        try:
            if calls:
                self._progress(f"Asking the model: {requests[0].shape.__name__}", len(self.replies), 0)
            while calls:
                patience = min(_POLL_SECONDS, max(self._deadline - time.monotonic(), 0))
                for call in wait(calls, patience, FIRST_COMPLETED).done:
                    self.replies[calls.pop(call).key] = call.result()
                if self._cancelled and self._cancelled.is_set():
                    raise HoptrailError("The call was cancelled.")
                if calls and time.monotonic() >= self._deadline:
                    while calls:
                        call, request = calls.popitem()
                        self._chat.set_aside(request, call)
                    raise OutOfTime
        finally:
            for call in calls:
                call.cancel()
