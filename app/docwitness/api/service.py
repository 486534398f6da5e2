"""What the routes share for the life of the process."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from threading import Semaphore
from typing import TYPE_CHECKING, Annotated

from anyio import CapacityLimiter
from fastapi import Depends, Request

from docwitness.git.allowed_hosts import require_allowed
from docwitness.git.clones import Remote
from docwitness.github.settings import load_github_settings
from docwitness.isolation import Isolation
from docwitness.settings import Settings
from docwitness.store.database import open_database
from docwitness.store.repositories import is_from_user
from docwitness_rules.limits import limit

if TYPE_CHECKING:
    from docwitness.github.repositories import Repositories


class Service:
    """Lints, pages, the bot and the health check each have a share that the others cannot take."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = open_database(settings)
        # The same database, through connections that only the webhook and the health check use.
        self.reserved_database = open_database(settings)
        # More than there are cores, so that large patches do not hold up small ones.
        lints = 2 * (os.cpu_count() or 1)
        self.lint_turns = Semaphore(lints)
        self.isolation = Isolation(lints + limit("MAX_JOBS_PER_WORKER"))
        self.lint_threads = CapacityLimiter(limit("MAX_REQUESTS_IN_FLIGHT"))
        self.health_threads = CapacityLimiter(2)
        # SQLite's writers poll for its lock and some starve, so there they queue up here instead.
        self.webhook_threads = CapacityLimiter(1 if self.database.name == "sqlite" else 4)
        # Workers also poll for deliveries, so this only saves time.
        self.wake_worker: Callable[[], None] = lambda: None
        # Each returns what is wrong, or None.
        self.health_checks: dict[str, Callable[[], str | None]] = {}

    def remote(self, location: str) -> Remote:
        """How to fetch a registered URL. This may ask GitHub, so keep it off the event loop."""
        if from_user := is_from_user(self.database, location):
            require_allowed(location, self.settings.clone_hosts)
        remote = self._github.remote(location)
        # A URL that any user may have named gets neither redirects nor the operator's credentials.
        confined = remote.confined or from_user
        return replace(remote, confined=confined, patience=limit("MAX_FETCH_SECONDS"))

    @cached_property
    def _github(self) -> "Repositories":
        # Slow to import, and many servers never fetch.
        from docwitness.github.repositories import Repositories

        return Repositories(load_github_settings(), self.database)

    def close(self) -> None:
        self.isolation.close()
        self.database.dispose()
        self.reserved_database.dispose()


async def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


CurrentService = Annotated[Service, Depends(service_of)]
