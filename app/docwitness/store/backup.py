"""A consistent copy of the SQLite database, made while the service runs."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import make_url

from docwitness.settings import Settings
from docwitness_rules.errors import InputError


def back_up(settings: Settings, target: Path) -> None:
    url = make_url(settings.database)
    if url.get_backend_name() != "sqlite":
        raise InputError("back up PostgreSQL with `pg_dump`, which is also safe while serving")
    source = Path(url.database or "").absolute()
    if not source.is_file():
        raise InputError(f"there is no database at {source}")
    if target.exists():
        raise InputError(f"{target} exists already")
    # Written beside the target and linked into place, so that a backup is whole or absent.
    with tempfile.NamedTemporaryFile(dir=target.parent, prefix=".backup-") as partial:
        try:
            with closing(sqlite3.connect(source, timeout=30)) as database:
                database.execute("VACUUM INTO ?", (partial.name,))
        except sqlite3.Error as error:
            raise InputError(f"the backup failed: {error}") from error
        os.fsync(partial.fileno())
        os.link(partial.name, target)
