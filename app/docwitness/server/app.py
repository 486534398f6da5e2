"""Assembles the service."""

import logging
import pkgutil
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from importlib import import_module

from anyio import to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError

import docwitness
from docwitness.api import routes
from docwitness.api.access import NO_DATABASE, Access
from docwitness.api.admission import Admission
from docwitness.api.observation import Observation
from docwitness.api.schemas import Problem, first_fault
from docwitness.api.service import Service
from docwitness.api.throttle import TokenGate
from docwitness.dashboard import (
    finding_pages,
    login,
    overview_pages,
    paste_page,
    repository_forms,
    run_pages,
    triage_forms,
)
from docwitness.dashboard.error_pages import ErrorPages
from docwitness.github.settings import load_github_settings
from docwitness.github.startup import bot_worker, catching_up
from docwitness.isolation import JobError
from docwitness.server.refresher import refreshing
from docwitness.settings import Settings
from docwitness_rules.errors import InputError, TooLargeError
from docwitness_rules.report import as_unicode

log = logging.getLogger(__name__)
PAGES = overview_pages, repository_forms, finding_pages, triage_forms, run_pages, paste_page, login


def create_app(settings: Settings) -> FastAPI:
    service = Service(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        running = ExitStack()
        running.callback(service.close)
        try:
            _start_bot(service, running)
            running.enter_context(refreshing(service))
            yield
        finally:
            # Running jobs get time to finish, which must not block the event loop.
            await to_thread.run_sync(running.close)

    # The interactive docs would load scripts from a CDN.
    app = FastAPI(
        title="docwitness",
        version=docwitness.__version__,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Problem}, 503: {"model": Problem}},
    )
    app.state.service = service
    token = settings.token
    app.state.token_gate = TokenGate(token.get_secret_value().encode()) if token else None
    names = [module.name for module in pkgutil.iter_modules(routes.__path__)]
    # Routes are tried in turn, and this one's clients wait for no more than a few milliseconds.
    for name in sorted(names, key=lambda name: name != "lint"):
        app.include_router(import_module(f"{routes.__name__}.{name}").router)
    for pages in PAGES:
        app.include_router(pages.router, include_in_schema=False)
    app.add_exception_handler(InputError, _refused)
    app.add_exception_handler(JobError, _refused)
    app.add_exception_handler(OperationalError, _unavailable)
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_middleware(Admission)
    app.add_middleware(Access, database=service.database)
    app.add_middleware(ErrorPages)
    app.add_middleware(Observation)
    return app


def _start_bot(service: Service, running: ExitStack) -> None:
    settings = load_github_settings()
    worker = running.enter_context(bot_worker(settings, service.database, service.isolation))
    running.enter_context(catching_up(settings, service.database))
    service.wake_worker = worker.wake
    service.health_checks["worker"] = worker.fault


async def _refused(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse(
        {"detail": as_unicode(str(error))}, 413 if isinstance(error, TooLargeError) else 422
    )


async def _invalid(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    return await _refused(request, first_fault(error.errors()))


async def _unavailable(_: Request, error: Exception) -> JSONResponse:
    """The database is locked, full or gone. Nothing was stored, so the client may try again."""
    log.error("the database failed", exc_info=error)
    return JSONResponse({"detail": NO_DATABASE}, 503, {"Retry-After": "5"})
