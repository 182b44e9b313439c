"""The report as one page that loads nothing."""

import base64
import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import jinja2

from deep_researcher.evidence import Citation
from deep_researcher.export import picture
from deep_researcher.export.compose import build_view
from deep_researcher.export.formats import MAKER
from deep_researcher.export.view import Note, View
from deep_researcher.report.record import Report
from deep_researcher.report.steps import Step

SourceLink = Callable[[Citation], str | None]

_ASSETS = Path(__file__).with_name("assets")
_WEB_OR_RELATIVE = re.compile(r"https?://|[^:]*(?:[/?#]|\Z)", re.I)


def render_page(
    report: Report, steps: Sequence[Step], *, source_link: SourceLink | None = None
) -> str:
    """`source_link` gives the http(s) or relative address at which a quote's source opens."""
    return _page(build_view(report, steps), source_link)


def content_security_policy() -> str:
    """The page carries this itself. A server that sends a policy too must allow as much."""
    style, script = (_hash(_asset(name)) for name in ("page.css", "page.js"))
    return (
        f"default-src 'none'; style-src {style}; script-src {script}; "
        "base-uri 'none'; form-action 'none'"
    )


def render(view: View) -> bytes:
    return _page(view, None).encode()


def is_export_of(data: bytes, run_id: str) -> bool:
    return f'<meta name="{MAKER}-run" content="{run_id}">'.encode() in data[:2048]


def _page(view: View, source_link: SourceLink | None) -> str:
    def link(note: Note) -> str | None:
        address = source_link(note.citation) if source_link else None
        return address if address and _WEB_OR_RELATIVE.match(address) else None

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html.j2").render(
        view=view,
        maker=MAKER,
        link=link,
        loops=picture.loop_chart(view.searches),
        flow=picture.flow_chart(view),
        width=picture.WIDTH,
        policy=content_security_policy(),
        style=_asset("page.css"),
        script=_asset("page.js"),
    )


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
