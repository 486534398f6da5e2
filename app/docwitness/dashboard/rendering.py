"""Turns templates into responses, and errors into pages."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from fastapi.routing import APIRoute
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from docwitness.api.schemas import first_fault
from docwitness.dashboard import charts, links, source, wording
from docwitness_rules.errors import InputError
from docwitness_rules.report import as_unicode

templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(charts=charts, links=links, source=source)
templates.filters.update(wording.FILTERS)


def render(request: Request, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    has_login = request.app.state.service.settings.token is not None
    page = templates.get_template(template).render(request=request, has_login=has_login, **context)
    return HTMLResponse(as_unicode(page), status)


def redirect(address: str) -> RedirectResponse:
    return RedirectResponse(links.on_this_site(address), 303)


class PageRoute(APIRoute):
    """Answers a wrong address or input with a page instead of JSON."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def explaining(request: Request) -> Response:
            try:
                return await handle(request)
            except HTTPException as error:
                status, cause = error.status_code, error.detail
            except RequestValidationError as error:
                status, cause = 422, str(first_fault(error.errors()))
            except InputError as error:
                status, cause = 422, str(error)
            return render(request, "error.html", status, cause=cause, code=status)

        return explaining
