"""MCP connectors. Only `sdk/` imports the MCP SDK, and only a worker that uses one loads that."""
