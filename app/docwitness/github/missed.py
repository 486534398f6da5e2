"""Asks GitHub again for the deliveries that came while we were away."""

import logging
import threading
from datetime import UTC, datetime, timedelta

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from docwitness.github.client import Client, RefusedError
from docwitness.github.credentials import Credentials
from docwitness.github.events import is_handled
from docwitness.github.settings import GitHubSettings
from docwitness.jobs.errors import RateLimitedError, TransientError
from docwitness.jobs.retrying import pause_after
from docwitness.store.deliveries import get_delivery

log = logging.getLogger(__name__)
# Enterprise Server keeps them for this long, and github.com for three days.
KEPT = timedelta(days=7)


def ask_for_missed(settings: GitHubSettings, database: Engine, stop: threading.Event) -> None:
    credentials, faults = Credentials(settings), 0
    with credentials.http:
        while True:
            try:
                return _ask(credentials.as_app(), database, stop)
            except RateLimitedError as error:
                pause = error.seconds
            except (TransientError, SQLAlchemyError) as error:
                log.warning("missed deliveries cannot be asked for yet: %s", error)
                pause = pause_after(faults := faults + 1)
            except RefusedError as error:
                return log.error("check the App's id and key: %s", error)
            if stop.wait(pause):
                return None


def _ask(app: Client, database: Engine, stop: threading.Event) -> None:
    failed: dict[str, int] = {}
    arrived = set()
    for sent in app.each("/app/hook/deliveries"):
        if stop.is_set() or datetime.fromisoformat(sent["delivered_at"]) < datetime.now(UTC) - KEPT:
            break
        if 200 <= sent["status_code"] < 300:
            arrived.add(sent["guid"])
        elif is_handled(sent["event"], sent["action"]):
            failed.setdefault(sent["guid"], sent["id"])
    # GitHub lists the newest first.
    for guid, number in reversed(failed.items()):
        if stop.is_set() or guid in arrived or get_delivery(database, guid):
            continue
        try:
            app.write("POST", f"/app/hook/deliveries/{number}/attempts")
            log.info("asked for a missed delivery", extra={"delivery_id": guid})
        except RefusedError as error:
            log.warning("a missed delivery is gone: %s", error, extra={"delivery_id": guid})
