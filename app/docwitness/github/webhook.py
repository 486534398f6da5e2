"""Verifies a webhook request, and stores its delivery."""

import logging
import re
from collections.abc import Mapping
from typing import Literal

import gidgethub
from gidgethub.sansio import Event
from pydantic import ValidationError
from sqlalchemy import Engine

from docwitness.github.events import is_handled, read_event
from docwitness.store.deliveries import NewDelivery, add_delivery
from docwitness_rules.errors import InputError

log = logging.getLogger(__name__)
Receipt = Literal["stored", "duplicate", "ignored"]
GUID = re.compile(r"[A-Za-z0-9_.-]{1,100}")
SIGNATURE = re.compile(r"sha256=[0-9a-f]{64}")


class SignatureError(Exception):
    """The request does not prove that GitHub sent it."""


def receive(database: Engine, secret: str, headers: Mapping[str, str], body: bytes) -> Receipt:
    """Returns only once the delivery is on disk."""
    event = _verified(secret, headers, body)
    if not GUID.fullmatch(event.delivery_id):
        raise InputError("X-GitHub-Delivery is not a delivery's id")
    if not isinstance(event.data, dict):
        raise InputError("the payload is not a JSON object")
    action = event.data.get("action")
    if not is_handled(event.event, action):
        return "ignored"
    try:
        delivery = read_event(
            database, NewDelivery(event.delivery_id, event.event, action), event.data
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    receipt: Receipt = "stored" if add_delivery(database, delivery) else "duplicate"
    fields = {"delivery_id": delivery.guid, "repository": delivery.repository}
    log.info("%s delivery %s", event.event, receipt, extra=fields)
    return receipt


def _verified(secret: str, headers: Mapping[str, str], body: bytes) -> Event:
    # gidgethub would settle for SHA-1.
    if not SIGNATURE.fullmatch(headers.get("x-hub-signature-256", "")):
        raise SignatureError("X-Hub-Signature-256 is missing or malformed: give the hook a secret")
    try:
        return Event.from_http(headers, body, secret=secret)
    except gidgethub.ValidationFailure:
        raise SignatureError("the signature does not match DOCWITNESS_WEBHOOK_SECRET") from None
    except KeyError:
        raise InputError("X-GitHub-Event or X-GitHub-Delivery is missing") from None
    except (gidgethub.BadRequest, LookupError, RecursionError):
        raise InputError("the body is not JSON, or a form with JSON in `payload`") from None
