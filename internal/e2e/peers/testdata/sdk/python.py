"""A minimal server on the Python SDK. With a port as its argument it serves HTTP."""
import sys

from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations

port = int(sys.argv[1]) if len(sys.argv) > 1 else 0
server = FastMCP("minimal-python", host="127.0.0.1", port=port)


@server.tool(annotations=ToolAnnotations(readOnlyHint=True))
def greet(name: str) -> str:
    """Greets someone."""
    return f"Hello, {name}"


server.run("streamable-http" if port else "stdio")
