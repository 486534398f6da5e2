"""What the routes share for the life of the process."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy import Engine

from docwitness.isolation import Isolation
from docwitness.settings import Settings


@dataclass
class Service:
    settings: Settings
    database: Engine
    isolation: Isolation
    # Each returns what is wrong, or None. A router's lifespan may add its own.
    health_checks: dict[str, Callable[[], str | None]] = field(default_factory=dict)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


CurrentService = Annotated[Service, Depends(_service)]
