"""A minimal server on the Python SDK. If its last argument is a port, it serves HTTP.

Its other arguments are options, which sdk_test.go explains.
"""
import enum
import os
import sys

import anyio
import uvicorn
from mcp import McpError, types
from mcp.server.fastmcp import FastMCP
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http import EventStore
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

options = sys.argv[1:]
port = int(sys.argv[-1]) if sys.argv[-1].isdigit() else 0
read_only = types.ToolAnnotations(readOnlyHint=True)


class ForgetfulStore(EventStore):
    """Gives events their ids, and replays none."""

    async def store_event(self, stream_id, message):
        return os.urandom(8).hex()

    async def replay_events_after(self, last_event_id, send_callback):
        return None


store = ForgetfulStore() if "mended" in options else None
security = TransportSecuritySettings(allowed_hosts=["127.0.0.1:*"], allowed_origins=["http://127.0.0.1:*"]) if "mended" in options else None
stateless = "sessions" not in options


class Colour(str, enum.Enum):
    RED = "red"
    BLUE = "blue"


def paint(colour: Colour) -> str:
    """Names a colour."""
    return colour.value


def high_level():
    # FastMCP chooses its protection by the host that it is made with. It is then moved back to loopback.
    host = "0.0.0.0" if "public" in options else "127.0.0.1"
    server = FastMCP("minimal-python", host=host, port=port, stateless_http=stateless, event_store=store, transport_security=security)
    server.settings.host = "127.0.0.1"

    @server.tool(annotations=read_only)
    def greet(name: str) -> str:
        """Greets someone."""
        return f"Hello, {name}"

    if "schemas" in options:
        server.tool(annotations=read_only)(paint)
    if "full" in options:
        server.resource("note://a", name="note")(lambda: "A note")
        server.prompt("ask")(lambda name: name)
    server.run("streamable-http" if port else "stdio")


async def low_level():
    server = Server("minimal-python")
    schema = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}

    @server.list_tools()
    async def list_tools(request: types.ListToolsRequest):
        if request and request.params and request.params.cursor and "faulty" not in options:
            raise McpError(types.ErrorData(code=types.INVALID_PARAMS, message="There is only one page"))
        return types.ListToolsResult(tools=[types.Tool(name="greet", description="Greets someone.", inputSchema=schema, annotations=read_only)])

    @server.call_tool()
    async def call_tool(name, arguments):
        if name != "greet":
            raise ValueError(f"Unknown tool: {name}")
        return [types.TextContent(type="text", text=f"Hello, {arguments['name']}")]

    # The decorator turns every exception into a result, so a protocol error must be raised outside it.
    decorated = server.request_handlers[types.CallToolRequest]

    async def call_known_tool(request):
        if request.params.name != "greet" and "faulty" not in options:
            raise McpError(types.ErrorData(code=types.INVALID_PARAMS, message="There is no such tool"))
        return await decorated(request)

    server.request_handlers[types.CallToolRequest] = call_known_tool

    if not port:
        async with stdio_server() as streams:
            return await server.run(*streams, server.create_initialization_options())
    manager = StreamableHTTPSessionManager(server, stateless=stateless, security_settings=security, event_store=store)
    async with manager.run():
        await uvicorn.Server(uvicorn.Config(manager.handle_request, host="127.0.0.1", port=port, interface="asgi3", lifespan="off")).serve()


if "low" in options:
    anyio.run(low_level)
else:
    high_level()
