"""Real `serve` and `worker` processes on loopback, to start, kill and wait for."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import httpx

from docwitness.settings import Settings
from docwitness.store.database import open_database
from docwitness.store.deliveries import OPEN_STATES, count_deliveries
from postgres import free_port
from standin.project import SECRET


def wait_for(condition, seconds=120, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"not within {seconds} s")
        time.sleep(pause)
    return result


class Fleet:
    """Each member has a home folder of its own, as it would on a machine of its own."""

    def __init__(self, folder, database_url, settings):
        self.folder, self.log = folder, folder / "log"
        self.port = free_port()
        self.http = httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}", timeout=10, trust_env=False
        )
        self.database = open_database(Settings(home=folder, database_url=database_url))
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("DOCWITNESS_")}
        own = {"DOCWITNESS_DATABASE_URL": database_url, "DOCWITNESS_WEBHOOK_SECRET": SECRET}
        self._environment = inherited | own | settings
        self.processes = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for name in list(self.processes):
            self.kill(name)
        self.http.close()
        self.database.dispose()

    def start(self, name):
        """`serve`, or any other name for a worker."""
        command = ["serve", "--port", str(self.port)] if name == "serve" else ["worker"]
        with self.log.open("a") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "docwitness", *command],
                env=self._environment | {"DOCWITNESS_HOME": str(self.folder / name)},
                stderr=log,
                start_new_session=True,
            )

    def kill(self, name):
        process = self.processes.pop(name)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def is_healthy(self):
        with contextlib.suppress(httpx.TransportError):
            return self.http.get("/healthz").is_success

    def acknowledges(self, event):
        with contextlib.suppress(httpx.TransportError):
            return self.http.post(**event.request()).is_success

    def open_deliveries(self):
        counts = count_deliveries(self.database)
        return sum(counts.get(state, 0) for state in OPEN_STATES)
