"""Run a further worker for the GitHub bot."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Give it the DOCWITNESS_DATABASE_URL and DOCWITNESS_GITHUB_* of the server."


def run(_: argparse.Namespace) -> int:
    import logging
    import signal
    import threading
    from contextlib import closing

    from docwitness.github.settings import load_github_settings
    from docwitness.github.startup import bot_worker
    from docwitness.isolation import Isolation
    from docwitness.logs import configure_logging
    from docwitness.settings import load_settings
    from docwitness.store.database import open_database
    from docwitness_rules.limits import limit

    github = load_github_settings()
    configure_logging()
    database = open_database(load_settings())
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    isolation = Isolation(limit("MAX_JOBS_PER_WORKER"))
    with closing(isolation), bot_worker(github, database, isolation):
        logging.getLogger(__name__).info("the worker is ready")
        stop.wait()
    return 0
