"""Routes that only the page uses. They change with it, so they are not in the public schema."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import FileResponse, Response

from deep_researcher.export.stored import build_view, has_view
from deep_researcher.report.standing import standing
from deep_researcher.web.access import COOKIE
from deep_researcher.web.api import TheDesk
from deep_researcher.web.feed import Feed

STATIC = Path(__file__).with_name("static")

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
def index() -> Response:
    return FileResponse(STATIC / "index.html")


@router.post("/page/session")
def sign_in(request: Request) -> Response:
    """The guard has seen the token. A cookie lets plain links to files carry it too."""
    response = Response(status_code=204)
    response.set_cookie(
        COOKIE,
        request.app.state.access.session,
        httponly=True,
        samesite="strict",
        secure=request.headers.get("origin", "").startswith("https:"),
    )
    return response


@router.get("/page/runs/{run}")
def run_page(desk: TheDesk, run: str) -> dict[str, Any]:
    report = desk.report(run)
    steps = desk.steps(report.run_id)
    feed = Feed()
    feed.replay(steps)
    return {
        "record": report.to_dict(),
        "view": asdict(build_view(report, steps)) if has_view(report) else None,
        "events": feed.events,
        "standings": [asdict(standing(step)) for step in steps],
    }
