"""Measures and logs each request."""

import logging
import time
from http import HTTPMethod

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from docwitness.metrics import REQUESTS

log = logging.getLogger(__name__)


class Observation:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        start, status = time.perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, noting)
        finally:
            # The route's pattern, not the path: a client must not mint labels, or fill the log.
            route = getattr(scope.get("route"), "path", "other")
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            seconds = time.perf_counter() - start
            REQUESTS.labels(method, route, status).observe(seconds)
            if status >= 400:
                fields = {"method": method, "route": route, "status": status}
                log.info("request refused", extra=fields | {"seconds": round(seconds, 4)})
