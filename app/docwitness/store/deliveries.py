"""Webhook deliveries. A row here is the promise that its work will be done."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Engine,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    Text,
    delete,
    func,
    insert,
    select,
    update,
)
from sqlalchemy.exc import IntegrityError

from docwitness.store.database import writing
from docwitness.store.tables import metadata, now

State = Literal["queued", "running", "done", "superseded", "failed"]
OPEN_STATES = ("queued", "running")

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guid", Text, nullable=False, unique=True),
    Column("event", Text, nullable=False),
    Column("action", Text),
    Column("repository", Text),
    Column("head", Text, index=True),
    # A pull request, a branch or an installation. Jobs of one lane run one at a time.
    Column("lane", Text, nullable=False, index=True),
    # Whether this delivery makes earlier ones of its lane pointless.
    Column("supersedes", Boolean, nullable=False),
    # By GitHub's clock, as deliveries can arrive out of order.
    Column("happened_at", DateTime, nullable=False),
    # The few fields of the payload that the job needs.
    Column("task", JSON),
    Column("state", String(20), nullable=False),
    # The last fault, or why there was nothing to do.
    Column("detail", Text),
    Column("attempts", Integer, nullable=False),
    # The attempts that count towards giving up: not those that met a rate limit.
    Column("strikes", Integer, nullable=False),
    Column("run_id", ForeignKey("runs.id", ondelete="SET NULL"), index=True),
    Column("received_at", DateTime, nullable=False),
    Column("due_at", DateTime, nullable=False),
    Column("finished_at", DateTime),
    Index("deliveries_by_state", "state", "due_at"),
    sqlite_autoincrement=True,
)

# A live worker keeps raising its count.
workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("beats", BigInteger, nullable=False),
)


class NewDelivery(NamedTuple):
    guid: str
    event: str
    action: str | None = None
    repository: str | None = None
    head: str | None = None
    lane: str = ""
    supersedes: bool = False
    happened_at: datetime | None = None
    # Without one there is nothing to do, and the delivery is done when it is stored.
    task: dict[str, Any] | None = None
    detail: str | None = None


class Delivery(NamedTuple):
    id: int
    guid: str
    event: str
    action: str | None
    repository: str | None
    head: str | None
    lane: str
    supersedes: bool
    happened_at: datetime
    task: dict[str, Any] | None
    state: State
    detail: str | None
    attempts: int
    strikes: int
    run_id: int | None
    received_at: datetime
    due_at: datetime
    finished_at: datetime | None


def add_delivery(engine: Engine, new: NewDelivery) -> bool:
    """Whether it was new. Of a delivery that is sent again, only a failed one starts over."""
    time = now()
    row = new._asdict() | {"attempts": 0, "strikes": 0, "received_at": time, "due_at": time}
    row["happened_at"] = new.happened_at or time
    row |= {"state": "queued"} if new.task else {"state": "done", "finished_at": time}
    try:
        with writing(engine) as connection:
            connection.execute(insert(deliveries), row)
    except IntegrityError:
        retry_delivery(engine, new.guid)
        return False
    return True


def retry_delivery(engine: Engine, guid: str) -> bool:
    """Queue a failed delivery again; any worker picks it up. False if it had not failed."""
    failed = update(deliveries).where(deliveries.c.guid == guid, deliveries.c.state == "failed")
    again = failed.values(state="queued", strikes=0, due_at=now(), finished_at=None)
    with writing(engine) as connection:
        return bool(connection.execute(again).rowcount)


def get_delivery(engine: Engine, guid: str) -> Delivery | None:
    with engine.connect() as connection:
        row = connection.execute(select(deliveries).where(deliveries.c.guid == guid)).first()
    return Delivery(*row) if row else None


def list_deliveries(
    engine: Engine,
    *,
    state: str | None = None,
    repository: str | None = None,
    head: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> list[Delivery]:
    """The newest first."""
    wanted = {"state": state, "repository": repository, "head": head}
    query = select(deliveries).filter_by(**{k: v for k, v in wanted.items() if v is not None})
    page = query.order_by(deliveries.c.id.desc()).limit(limit).offset(offset)
    with engine.connect() as connection:
        return [Delivery(*row) for row in connection.execute(page)]


def count_deliveries(engine: Engine) -> dict[str, int]:
    """How many there are in each state that has any."""
    query = select(deliveries.c.state, func.count()).group_by(deliveries.c.state)
    with engine.connect() as connection:
        return dict(connection.execute(query).all())


def prune_deliveries(engine: Engine, finished_before: datetime) -> int:
    old = delete(deliveries).where(deliveries.c.finished_at < finished_before)
    with writing(engine) as connection:
        return connection.execute(old).rowcount
