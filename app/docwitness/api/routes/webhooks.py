"""`POST /webhooks/github`, and the worker that does what it stores."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

from fastapi import APIRouter, FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from docwitness.api.service import CurrentService, Service
from docwitness.github.settings import load_github_settings
from docwitness.github.startup import bot_worker, catching_up
from docwitness.github.webhook import Receipt, SignatureError, receive


class Acknowledgement(BaseModel):
    status: Receipt


@asynccontextmanager
async def _working(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    settings = load_github_settings()
    running = ExitStack()
    worker = running.enter_context(bot_worker(settings, service.database, service.isolation))
    running.enter_context(catching_up(settings, service.database))
    app.state.worker = worker
    service.health_checks["worker"] = worker.fault
    try:
        yield
    finally:
        await run_in_threadpool(running.close)


router = APIRouter(tags=["github"], lifespan=_working)


@router.post("/webhooks/github", status_code=202)
async def github_webhook(request: Request, service: CurrentService) -> Acknowledgement:
    """Take a signed delivery. It is stored before it is answered, and worked on afterwards."""
    if not (secret := service.settings.webhook_secret):
        raise HTTPException(401, "the webhook is closed until DOCWITNESS_WEBHOOK_SECRET is set")
    body = await request.body()
    try:
        receipt = await run_in_threadpool(
            receive, service.database, secret.get_secret_value(), request.headers, body
        )
    except SignatureError as error:
        raise HTTPException(401, str(error)) from None
    request.app.state.worker.wake()
    return Acknowledgement(status=receipt)
