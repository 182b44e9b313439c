"""The command line: parse, call, show. Commands import what they need when they run."""

import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from deep_researcher.errors import ResearchError
from deep_researcher.report.escape import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="deep-researcher")
def cli() -> None:
    """Research a topic and write a report in which every sentence traces to an exact quote."""


for found in pkgutil.iter_modules(__path__):
    for command in getattr(importlib.import_module(f"{__name__}.{found.name}"), "COMMANDS", ()):
        cli.add_command(command)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = cli.main(arguments, prog_name="deep-researcher", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        code = error.exit_code
    except click.ClickException as error:
        code = _fail(f"Error: {error.format_message()}", error.exit_code)
    except ResearchError as error:
        hint = f" Then go on with: deep-researcher resume {error.run_id}" if error.run_id else ""
        stop = "" if str(error).endswith("?") else "."
        code = _fail(f"Error: {str(error).rstrip('.')}{stop}{hint}", error.exit_code)
    except click.Abort as error:
        code = _fail(" ".join(["Stopped.", *getattr(error.__cause__, "__notes__", [])]), 1)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        code = _fail(f"Error: {error.strerror or error}{place}. Fix that and try again.", 1)
    sys.exit(code or 0)


def _fail(message: str, code: int) -> int:
    click.echo(printable(" ".join(message.split())), err=True)
    return code
