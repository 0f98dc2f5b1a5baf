"""An MCP server with fifteen tools, which every connector of the benchmark points at."""

import argparse

from mcp.server import MCPServer

TOOLS = 15


def find(query: str, limit: int = 20, include_closed: bool = False) -> str:
    """Find records whose title or text has these words, newest first, with who changed each."""
    return f"No record has {query}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    server = MCPServer("bench")
    for number in range(TOOLS):
        server.add_tool(find, name=f"find_{number}")
    server.run("streamable-http", port=parser.parse_args().port)


if __name__ == "__main__":
    main()
