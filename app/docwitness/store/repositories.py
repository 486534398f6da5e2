"""The registered repositories."""

from typing import NamedTuple

from sqlalchemy import Engine, insert, select, update

from docwitness.store.database import writing
from docwitness.store.tables import repositories


class Registered(NamedTuple):
    id: int
    name: str
    location: str
    web_url: str | None
    default_branch: str | None


_COLUMNS = [repositories.c[field] for field in Registered._fields]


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
        known = update(repositories).where(repositories.c.name == name).values(values)
        row = connection.execute(known.returning(*_COLUMNS)).first()
        new = insert(repositories).values(name=name, **values)
        return Registered(*(row or connection.execute(new.returning(*_COLUMNS)).one()))
