"""A thread that does a chore every so often, or when woken, and outlives its errors."""

import logging
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)
# Gathers a burst of deliveries into one round, and lets DBOS free the place of a finished job.
SETTLE_SECONDS = 0.02
STALLED_SECONDS = 120
STOP_SECONDS = 10


class Routine:
    def __init__(self, purpose: str, chore: Callable[[], None], seconds: float) -> None:
        self._purpose, self._chore, self._seconds = purpose, chore, seconds
        self._thread = threading.Thread(target=self._repeat, name=purpose, daemon=True)
        self._woken = threading.Event()
        self._stopping = self._failing = False
        self._last_round = time.monotonic()

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        self._thread.join(STOP_SECONDS)

    def fault(self) -> str | None:
        stalled = time.monotonic() - self._last_round > self._seconds + STALLED_SECONDS
        is_down = self._failing or stalled or not self._thread.is_alive()
        return f"the worker cannot {self._purpose}" if is_down else None

    def _repeat(self) -> None:
        while not self._stopping:
            try:
                self._chore()
                self._failing = False
            except Exception:
                if not self._failing and not self._stopping:
                    log.exception("the worker cannot %s", self._purpose)
                self._failing = True
            self._last_round = time.monotonic()
            if self._woken.wait(self._seconds) and not self._stopping:
                time.sleep(SETTLE_SECONDS)
                self._woken.clear()
