"""A real PostgreSQL on loopback, and a fixture that runs a test on each database."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager

import pytest


def missing(what):
    """Skips the test, but fails it where everything should be installed."""
    (pytest.fail if os.environ.get("DOCWITNESS_TESTS_SKIP_NOTHING") else pytest.skip)(what)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default="")
    return os.path.dirname(found)


@contextmanager
def running_postgres(*, durable=False):
    """Yields the URL of a new server, without a database name."""
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="docwitness-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [f"{programs()}/{program}", "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        options = f"-h 127.0.0.1 -p {port} -k '' -N 200" + ("" if durable else " -F")
        run("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8")
        run("pg_ctl", "start", "--log", f"{folder}/log", "--options", options)
        try:
            yield f"postgresql://test@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode", "immediate")


def new_database(server):
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"


@pytest.fixture(scope="session")
def postgres_server():
    if not programs():
        missing("PostgreSQL is not installed: apt-get install postgresql")
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path, monkeypatch):
    """An empty database, which DOCWITNESS_DATABASE_URL names. Ask for it before `client`."""
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path}/docwitness.sqlite"
    else:
        url = new_database(request.getfixturevalue("postgres_server"))
    monkeypatch.setenv("DOCWITNESS_DATABASE_URL", url)
    return url
