"""The MCP server. Only what `tools/list` needs is loaded before a tool is called."""
