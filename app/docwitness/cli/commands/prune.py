"""Delete old runs and deliveries. The history of findings, and their triage, stay."""

import argparse
from datetime import timedelta

from docwitness_rules.errors import InputError

MOST_DAYS = 36_500


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--older-than", metavar="DAYS", type=int, required=True)


def run(arguments: argparse.Namespace) -> int:
    from docwitness.settings import load_settings
    from docwitness.store.database import open_database
    from docwitness.store.deliveries import prune_deliveries
    from docwitness.store.pruning import prune_runs
    from docwitness.store.tables import now

    if not 0 <= arguments.older_than <= MOST_DAYS:
        raise InputError(f"--older-than takes from 0 to {MOST_DAYS} days")
    database = open_database(load_settings())
    before = now() - timedelta(days=arguments.older_than)
    runs, deliveries = prune_runs(database, before), prune_deliveries(database, before)
    print(f"deleted: runs {runs}, deliveries {deliveries}")
    return 0
