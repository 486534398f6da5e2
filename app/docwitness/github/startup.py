"""Starts the bot's background work, importing its slow parts only when they are needed."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine

from docwitness.github.settings import GitHubSettings
from docwitness.isolation import Isolation
from docwitness.jobs.retrying import Handler
from docwitness.jobs.worker import Worker


def bot_worker(settings: GitHubSettings, database: Engine, isolation: Isolation) -> Worker:
    def make_bot() -> Handler:
        from docwitness.github.bot import Bot

        return Bot(settings, database, isolation)

    return Worker(database, make_bot)


@contextmanager
def catching_up(settings: GitHubSettings, database: Engine) -> Iterator[None]:
    stop = threading.Event()

    def catch_up() -> None:
        from docwitness.github.missed import ask_for_missed

        ask_for_missed(settings, database, stop)

    if settings.app_id:
        threading.Thread(target=catch_up, name="ask for missed deliveries", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
