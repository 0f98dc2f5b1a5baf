"""All that speaks MCP or its OAuth. `agents.connectors.sessions.load_sdk` imports it."""
