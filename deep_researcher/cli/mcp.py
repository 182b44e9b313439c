"""The command that serves other programs."""

from importlib.util import find_spec
from typing import Any

import click

from deep_researcher.cli import options
from deep_researcher.errors import UsageError, missing_extra


@click.command()
@options.together(options.docs, options.web, options.offline, options.model)
@options.together(options.loops, options.words, options.deadline, options.user, options.config)
def mcp(**flags: Any) -> None:
    """Serve research, search, check and ask over MCP on stdio.

    The tools reach only what --docs and --web name.
    """
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise UsageError(missing_extra("the MCP server", "mcp"))
    from deep_researcher.mcp.server import serve

    serve(options.settings_from(flags))


COMMANDS = [mcp]
