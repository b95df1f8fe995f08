"""A minimal server on fastmcp. If its last argument is a port, it serves HTTP.

Its other arguments are options, which sdk_test.go explains.
"""
import sys

import uvicorn
from fastmcp import FastMCP
from fastmcp.server.event_store import EventStore

options = sys.argv[1:]
server = FastMCP("minimal-fastmcp", list_page_size=100 if "mended" in options else None)


@server.tool(annotations={"readOnlyHint": True})
def greet(name: str) -> str:
    """Greets someone."""
    return f"Hello, {name}"


if "full" in options:
    server.resource("note://a", name="note")(lambda: "A note")
    server.prompt(lambda name: name, name="ask")

if sys.argv[-1].isdigit():
    app = server.http_app(stateless_http="sessions" not in options, event_store=EventStore() if "mended" in options else None)
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[-1]))
else:
    server.run(show_banner=False)  # The banner would ask the package index for a newer version.
