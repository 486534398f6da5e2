"""Processes that each hold one job, and run it on the parts that they are sent.

`multiprocessing` would run the caller's main script again, and import from the current folder.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

Job = Callable[[Any], Any]
KILLED = "a worker process was killed, perhaps for want of memory; nothing is reported"
# Holds most results whole, so that a worker goes on before they are read.
PIPE_BYTES = 2**20
# At whether the parent is still there.
SECONDS_BETWEEN_LOOKS = 0.2


class Worker:
    """If its parent dies, it ends by itself."""

    def __init__(
        self,
        requests: IO[bytes],
        answers: IO[bytes],
        kill: Callable[[], None],
        wait: Callable[[], object],
        unsent: bytes = b"",
    ) -> None:
        self._requests, self._answers, self._unsent = requests, answers, unsent
        # Freeing its memory takes a while, so whoever started it waits for that later.
        self.kill, self.wait = kill, wait

    def send(self, part: Any) -> None:
        # If it has ended, `receive` says so.
        with suppress(OSError):
            self._requests.write(self._unsent + pickle.dumps(part))
            self._requests.flush()
        self._unsent = b""

    def receive(self) -> Any:
        """For the oldest part: gives what the job gave, or raises what it raised."""
        try:
            result, error = pickle.load(self._answers)
        except (EOFError, OSError, pickle.UnpicklingError) as lost:
            raise ChildProcessError(KILLED) from lost
        if error:
            raise error
        return result

    def close(self) -> None:
        """Once no thread talks to it."""
        for pipe in self._requests, self._answers:
            with suppress(OSError):
                pipe.close()


def forked(job: Job, count: int) -> list[Worker]:
    """They inherit the job with all that it refers to, so only results are copied."""
    return [_fork(job) for _ in range(count)]


def _fork(job: Job) -> Worker:
    requests, answers = _pipe(), _pipe()
    if not (child := os.fork()):
        try:
            requests[1].close()
            answers[0].close()
            gc.freeze()
            _serve(job, requests[0], answers[1])
        finally:
            os._exit(0)
    requests[0].close()
    answers[1].close()

    def kill() -> None:
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)

    def wait() -> None:
        with suppress(ChildProcessError):
            os.waitpid(child, 0)

    return Worker(requests[1], answers[0], kill, wait)


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    if sys.platform == "linux":
        import fcntl

        # A user's pipes have a quota.
        with suppress(PermissionError):
            fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


def spawned(job: Job, count: int) -> list[Worker]:
    """Each is a new interpreter, which gets a copy of the job with its first part."""
    import cloudpickle

    greeting = cloudpickle.dumps((gc.get_threshold(), job))
    return [_spawn(greeting) for _ in range(count)]


def _spawn(greeting: bytes) -> Worker:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)
    assert child.stdin
    assert child.stdout
    return Worker(child.stdin, child.stdout, child.kill, child.wait, greeting)


def _serve(job: Job | None, requests: IO[bytes], answers: IO[bytes]) -> None:
    """Without a job, the first request brings it."""
    # Unlike `SIG_IGN`, a handler is not passed on, so Ctrl-C still ends a git that it started.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        if job is None:
            thresholds, job = pickle.load(requests)
            gc.set_threshold(*thresholds)
        while True:
            part = pickle.load(requests)
            try:
                answer = pickle.dumps((job(part), None))
            except BaseException as error:  # noqa: BLE001 - the parent raises it
                answer = pickle.dumps((None, error))
            answers.write(answer)
            answers.flush()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(SECONDS_BETWEEN_LOOKS)
    os._exit(0)


if __name__ == "__main__":
    # What a plug-in prints must not be taken for a result.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _serve(None, sys.stdin.buffer, results)
