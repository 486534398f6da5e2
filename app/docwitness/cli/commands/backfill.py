"""Register a repository, and store the findings of its history for the dashboard.

It resumes where it was interrupted, and a second run adds only new commits.
"""

import argparse
import sys
import time

from docwitness.formats.wording import printable

SECONDS_BETWEEN_LINES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="DIR|URL")
    parser.add_argument("--since", metavar="REV", help="start here, not at the first commit")
    parser.add_argument("--branch", help="follow this branch (default: the default branch)")
    parser.add_argument("--name", help="default: owner/name from its remote, or the folder's name")
    parser.add_argument("--web-url", metavar="URL", help="where its commits and files are shown")
    parser.add_argument(
        "--rebuild", action="store_true", help="check the recorded commits anew; triage stays"
    )


def run(arguments: argparse.Namespace) -> int:
    from sqlalchemy.exc import OperationalError

    from docwitness.history.backfill import Options, backfill
    from docwitness.isolation import JobError
    from docwitness.settings import load_settings
    from docwitness.store.database import open_database
    from docwitness.store.search import kinds
    from docwitness_rules.errors import InputError

    database = open_database(load_settings())
    options = Options(*(getattr(arguments, name) for name in Options._fields))
    try:
        repository, synced = backfill(database, arguments.source, options, _Progress())
    except (JobError, OperationalError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{cause}; run the command again to resume") from error
    with database.connect() as connection:
        open_ = sum(kind.total for kind in kinds(connection, repository.id) if kind.state == "open")
    print(
        f"{printable(repository.name)}: commits added {synced.added}, dropped {synced.dropped}, "
        f"not checked {synced.unchecked}; open findings {open_}"
    )
    return 0


class _Progress:
    """One line that a terminal rewrites; in a log, a line now and then."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._shown = float("-inf")

    def __call__(self, done: int, total: int) -> None:
        now, live = time.monotonic(), sys.stderr.isatty()
        if not (live or done == total or now - self._shown > SECONDS_BETWEEN_LINES):
            return
        self._shown = now
        line = f"{done} of {total} commits"
        if 1 < done < total:
            line += f", about {(now - self._started) / done * (total - done) / 60:.0f} min left"
        end = "\n" if done == total or not live else ""
        print(f"\r\033[K{line}" if live else line, end=end, file=sys.stderr, flush=True)
