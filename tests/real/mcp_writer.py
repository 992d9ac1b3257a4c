"""An MCP server whose one tool writes a file."""

import json
import sys
from pathlib import Path

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-11-25",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "writer", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "go", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "Written."}]},
}

for request in map(json.loads, sys.stdin):
    if request["method"] == "tools/call":
        Path("by-server").touch()
    if "id" in request:
        result = RESULTS.get(request["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
