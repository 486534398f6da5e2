"""Logging in and out, and the static files, which the login page needs too."""

import hmac
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles

from docwitness.api import session
from docwitness.api.access import token_of
from docwitness.api.service import CurrentService
from docwitness.dashboard.rendering import PageRoute, redirect, render

router = APIRouter(route_class=PageRoute)
static_files = StaticFiles(directory=Path(__file__).parent / "static")
Field = Annotated[str, Form()]


@router.get("/login")
def login_page(request: Request, service: CurrentService, next: str = "/") -> Response:
    if not service.settings.token:
        return redirect(next)
    return render(request, "login.html", next=next, refused=False)


@router.post("/login")
def log_in(
    request: Request, service: CurrentService, token: Field = "", next: Field = "/"
) -> Response:
    if (expected := token_of(service.settings)) is None:
        return redirect(next)
    # A pasted token often brings a space or a line break with it.
    if not hmac.compare_digest(token.strip().encode(errors="replace"), expected.strip()):
        return render(request, "login.html", 401, next=next, refused=True)
    response = redirect(next)
    # Behind a proxy, only the browser knows that it speaks HTTPS.
    is_https = request.headers.get("origin", str(request.url)).startswith("https:")
    cookie = session.new_session(expected)
    response.set_cookie(
        session.COOKIE, cookie, session.LIFETIME_SECONDS, secure=is_https, httponly=True
    )
    return response


@router.post("/logout")
def log_out() -> Response:
    response = redirect("/login")
    response.delete_cookie(session.COOKIE)
    return response


@router.get("/static/{name}")
async def static_file(request: Request, name: str) -> Response:
    response = await static_files.get_response(name, request.scope)
    response.headers["Cache-Control"] = "no-cache"
    return response
