"""Tries every library that the package imports, since most load only when a command needs them."""

import ast
import sys
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from deep_researcher.errors import ResearchError

# The modules that each extra brings. It counts as installed when the first is there.
EXTRAS = {
    "export": ("typst", "docx"),
    "mcp": ("mcp.server.mcpserver", "mcp"),
    "ocr": ("rapidocr",),
    "otel": ("opentelemetry.exporter.otlp.proto.http", "opentelemetry"),
    "queue": ("procrastinate", "psycopg", "langgraph.checkpoint.postgres"),
    "serve": ("fastapi", "starlette", "uvicorn"),
    "studio": ("langgraph_api",),
    "zim": ("libzim",),
}
_ENGINE = "xllamacpp"
"""Checked with the model, as someone who uses a server does not need it."""
_PACKAGE = Path(__file__).parents[1]
_WHERE = "in a clone of Deep Researcher"


def check_required() -> str:
    if faults := _faults(None):
        raise ResearchError(f"{faults} `pip install .` {_WHERE}")
    return "every library that is needed can be imported"


def check_extras() -> str:
    installed = [extra for extra, modules in EXTRAS.items() if _exists(modules[0])]
    broken = [
        f'{faults} `pip install ".[{extra}]"` {_WHERE}'
        for extra in installed
        if (faults := _faults(extra))
    ]
    if broken:
        raise ResearchError("; ".join(broken))
    have = f"installed: {', '.join(installed) or 'none'}"
    absent = ", ".join(extra for extra in EXTRAS if extra not in installed)
    return f'{have}; pip install ".[NAME]" adds {absent}' if absent else have


def _faults(extra: str | None) -> str:
    """What cannot be imported, up to where the pip command goes. Empty when all is well."""
    causes: dict[str, str] = {}
    for module, names in sorted(_imported().items()):
        if _extra_of(module) != extra or module == _ENGINE:
            continue
        try:
            __import__(module, fromlist=sorted(names))
        except Exception as error:  # noqa: BLE001 - a damaged library can raise anything
            causes.setdefault(" ".join(str(error).split()) or repr(error), module)
    if not causes:
        return ""
    listed = ", ".join(f"{module} ({cause})" for cause, module in causes.items())
    # pip cannot supply these, as libGL for OpenCV.
    system = any("cannot open shared object" in cause for cause in causes)
    cure = "install that system library with the system's package manager, or else run"
    return f"cannot import {listed}; {cure if system else 'run'}"


@cache
def _imported() -> dict[str, set[str]]:
    """Other projects' modules, and the names taken from each. Read off, so that it cannot drift."""
    found: dict[str, set[str]] = defaultdict(set)
    for path in _PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    found.setdefault(alias.name, set())
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                found[node.module].update(alias.name for alias in node.names)
    ours = {_PACKAGE.name, *sys.stdlib_module_names}
    return {name: names for name, names in found.items() if name.split(".")[0] not in ours}


def _extra_of(module: str) -> str | None:
    for extra, modules in EXTRAS.items():
        if any(f"{module}.".startswith(f"{name}.") for name in modules):
            return extra
    return None


def _exists(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ImportError as error:
        # Looking for a submodule imports its parents, which may be there and broken.
        return not f"{module}.".startswith(f"{error.name}.")
