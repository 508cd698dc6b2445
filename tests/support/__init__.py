"""What the tests share: paths, files, the command line, and a real MCP client."""
