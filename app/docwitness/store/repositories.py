"""The registered repositories."""

from typing import NamedTuple

from sqlalchemy import Connection, Engine, select

from docwitness.store.database import writing
from docwitness.store.tables import NO_REPOSITORY, repositories
from docwitness.store.values import upsert

NO_NAME = "-"


class Registered(NamedTuple):
    id: int
    name: str
    location: str
    web_url: str | None
    default_branch: str | None


_COLUMNS = [repositories.c[field] for field in Registered._fields]


def repository_names(connection: Connection) -> dict[int, str]:
    """By id, with the name that stands for patches without a repository."""
    rows = connection.execute(select(repositories.c.id, repositories.c.name).order_by("name"))
    return {**{row.id: row.name for row in rows}, NO_REPOSITORY: NO_NAME}


def find_repository(engine: Engine, name: str) -> Registered | None:
    with engine.connect() as connection:
        row = connection.execute(select(*_COLUMNS).where(repositories.c.name == name)).first()
    return Registered(*row) if row else None


def register_repository(
    engine: Engine,
    name: str,
    location: str,
    web_url: str | None = None,
    default_branch: str | None = None,
) -> Registered:
    values = {"location": location, "web_url": web_url, "default_branch": default_branch}
    with writing(engine) as connection:
        statement = (
            upsert(connection, repositories)
            .values(name=name, **values)
            .on_conflict_do_update(index_elements=["name"], set_=values)
        )
        return Registered(*connection.execute(statement.returning(*_COLUMNS)).one())
