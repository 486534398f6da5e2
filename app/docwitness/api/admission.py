"""Refuses requests past the limits on size and number, before they cost anything."""

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from docwitness_rules.limits import limit


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.most_bytes = limit("MAX_REQUEST_BYTES")
        self.free = limit("MAX_REQUESTS_IN_FLIGHT")
        self.too_large = (
            f"the request is larger than {self.most_bytes} bytes (DOCWITNESS_MAX_REQUEST_BYTES)"
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == "/healthz":
            return await self.app(scope, receive, send)
        if int(Headers(scope=scope).get("content-length", 0)) > self.most_bytes:
            return await JSONResponse({"detail": self.too_large}, 413)(scope, receive, send)
        if not self.free:
            detail = "too many requests are in flight (DOCWITNESS_MAX_REQUESTS_IN_FLIGHT)"
            return await JSONResponse({"detail": detail}, 503, {"Retry-After": "1"})(
                scope, receive, send
            )
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self.most_bytes:
                raise HTTPException(413, self.too_large)
            return message

        self.free -= 1
        try:
            await self.app(scope, counted, send)
        finally:
            self.free += 1
