"""The limit for the handshake: an MCP server with no tools."""

from mcp.server.mcpserver import MCPServer

MCPServer("empty").run()
