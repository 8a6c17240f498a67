"""A program: an MCP server on the official SDK. It takes a folder, and a port unless on stdio.

It reads its tools from the folder at each request, lists them two to a page, and notes each call.
"""

import json
import os
import sys
from pathlib import Path

import anyio
import uvicorn
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from starlette.responses import Response

FOLDER = Path(sys.argv[1])


def note(file, entry):
    with (FOLDER / file).open("a") as log:
        log.write(json.dumps(entry) + "\n")


def text(words, **more):
    return types.CallToolResult(content=[types.TextContent(text=words)], **more)


async def list_tools(context, params):
    tools = json.loads((FOLDER / "tools.json").read_text())
    start = int(params.cursor or 0) if params else 0
    following = str(start + 2) if start + 2 < len(tools) else None
    page = [types.Tool.model_validate(tool) for tool in tools[start : start + 2]]
    return types.ListToolsResult(tools=page, next_cursor=following)


async def call_tool(context, params):
    request = context.request
    secret = request.headers.get("authorization") if request else os.environ.get("TOKEN")
    can = context.session.client_capabilities.model_dump(exclude_none=True)
    seen = {"secret": secret, "can": can, "meta": context.meta}
    seen["protocol"] = context.protocol_version
    note("calls", {"tool": params.name, "arguments": params.arguments, **seen})
    match (FOLDER / "mood").read_text():
        case "error":
            return text(f"No such shelf for {secret}", is_error=True)
        case "invalid":
            raise MCPError(types.INVALID_PARAMS, f"Unknown SKU for {secret}")
        case "broken":
            raise MCPError(types.INTERNAL_ERROR, "The ledger timed out")
        case "echo":
            picture = types.ImageContent(data="AAAA", mime_type="image/png")
            return types.CallToolResult(content=[*text(f"Hello {secret}").content, picture])
        case "flood":
            return text("x" * 5 * 2**20)
        case "again":
            return types.InputRequiredResult(request_state="later")
        case "hang":
            await anyio.sleep(60)
    return text("Done", structured_content={"id": "W-7", "in_stock": 12})


async def serve_stdio():
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


async def front(scope, receive, send):
    """Can turn callers away, or pass for a server from before `server/discover`."""
    method = dict(scope["headers"]).get(b"mcp-method")
    if method == b"server/discover" and (FOLDER / "is_old").exists():
        answer = Response(status_code=400)
    elif method == b"tools/call" and (FOLDER / "mood").read_text() == "locked":
        answer = Response(status_code=401)
    else:
        answer = app
    await answer(scope, receive, send)


async def serve_http(port):
    async with server.session_manager.run():
        config = uvicorn.Config(front, port=port, lifespan="off", log_level="critical")
        await uvicorn.Server(config).serve()


server = Server("Warehouse", on_list_tools=list_tools, on_call_tool=call_tool)
if port := sys.argv[2:]:
    app = server.streamable_http_app()
    anyio.run(serve_http, int(port[0]))
else:
    print("Warehouse 1.0 is starting", flush=True)
    anyio.run(serve_stdio)
