"""Builds the MCP server and runs it on stdio."""

import functools
import inspect
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ToolAnnotations

from hoptrail import __version__
from hoptrail.domain.errors import HoptrailError
from hoptrail.domain.settings import Settings
from hoptrail.server.background import BackgroundSync
from hoptrail.server.instructions import INSTRUCTIONS
from hoptrail.storage.layout import Layout
from hoptrail.tools.text_tools import TextTools

if TYPE_CHECKING:
    from hoptrail.api import Hoptrail

_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_HANDSHAKE_SECONDS = 0.2  # Imports in another thread would slow the handshake down.

Tool = Callable[..., CallToolResult]


def build_server(settings: Settings, paths: Sequence[Path] = ()) -> MCPServer[None]:
    """A server on the settings' store, which it creates if need be. It keeps `paths` in sync while it runs."""
    Layout(settings.store).create()
    sync = BackgroundSync(paths, settings.store)
    hoptrail = _opener(settings)

    @asynccontextmanager
    async def lifespan(_: MCPServer[None]) -> AsyncIterator[None]:
        warm_up = threading.Timer(_HANDSHAKE_SECONDS, lambda: hoptrail().warm_up())
        warm_up.start()
        sync.start()
        try:
            yield
        finally:
            warm_up.cancel()
            sync.stop()

    server = MCPServer(
        "hoptrail", instructions=INSTRUCTIONS, version=__version__, lifespan=lifespan, log_level="WARNING"
    )
    text = TextTools(hoptrail, sync)
    for tool in (text.find_evidence, text.search, text.read, text.status):
        server.add_tool(_reporting(tool), description=inspect.getdoc(tool), annotations=_READ_ONLY)
    return server


def _opener(settings: Settings) -> Callable[[], "Hoptrail"]:
    lock = threading.Lock()

    @functools.cache
    def opened() -> "Hoptrail":
        from hoptrail.api import Hoptrail

        return Hoptrail(settings=settings)

    def open_once() -> "Hoptrail":
        with lock:
            return opened()

    return open_once


def _reporting(tool: Tool) -> Tool:
    """Only the message of a ToolError reaches the assistant."""

    @functools.wraps(tool)
    def call(**arguments: Any) -> CallToolResult:
        try:
            return tool(**arguments)
        except (HoptrailError, OSError) as error:
            raise ToolError(str(error)) from error

    return call
