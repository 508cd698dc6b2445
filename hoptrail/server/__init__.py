"""The MCP app."""
