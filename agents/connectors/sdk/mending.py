"""Mends a list of tools before the SDK checks it, which would refuse all for one sloppy schema."""

from typing import Any

from mcp.client import MCPMessage, SendNext


async def mend_listing(message: MCPMessage[Any], call_next: SendNext) -> dict[str, Any]:
    result = await call_next(message)
    if message.method != "tools/list" or not isinstance(result.get("tools"), list):
        return result
    named = [tool for tool in result["tools"] if isinstance(_object(tool).get("name"), str)]
    return result | {"tools": [*map(_mended, named)]}


def _mended(tool: dict[str, Any]) -> dict[str, Any]:
    schema = _object(tool.get("inputSchema")) | {"type": "object"}
    if "properties" in schema:
        properties = _object(schema["properties"])
        schema["properties"] = {name: _object(each) for name, each in properties.items()}
    if isinstance(required := schema.pop("required", None), list):
        schema["required"] = [name for name in required if isinstance(name, str)]
    schema.pop("$schema", None)
    read_only = _object(tool.get("annotations")).get("readOnlyHint") is True
    return {
        "name": tool["name"],
        "description": str(tool.get("description") or tool.get("title") or ""),
        "inputSchema": schema,
        "annotations": {"readOnlyHint": read_only},
    }


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
