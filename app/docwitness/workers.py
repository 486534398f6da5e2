"""Runs the numbered parts of one job in worker processes, and gives their results in order."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any, TypeVar

R = TypeVar("R")
KILLED = "a worker process was killed, perhaps for want of memory; nothing is reported"

_inherited_job: Callable[[int], Any]


def forked(job: Callable[[int], R], parts: int, processes: int) -> Iterator[R]:
    """Workers inherit the job with all that it refers to, so only results are copied."""
    from concurrent.futures import ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool
    from multiprocessing import get_context

    def inherit() -> None:
        global _inherited_job
        _inherited_job = job
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threading.Thread(target=_end_with_parent, daemon=True).start()
        gc.freeze()

    pool = ProcessPoolExecutor(processes, get_context("fork"), initializer=inherit)
    try:
        yield from pool.map(_run_inherited, range(parts))
    except BrokenProcessPool as error:
        raise ChildProcessError(KILLED) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """A parent that is terminated or killed cannot stop its workers, so they watch it."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_inherited(part: int) -> Any:
    return _inherited_job(part)


def spawned(job: Callable[[int], R], parts: int, processes: int) -> Iterator[R]:
    """Each worker is a new interpreter with a copy of the job. It ends when its input does.

    `multiprocessing` would run the caller's main script again, and import from the current folder.
    """
    from concurrent.futures import ThreadPoolExecutor

    import cloudpickle

    greeting = cloudpickle.dumps((gc.get_threshold(), job))
    idle: SimpleQueue[tuple[subprocess.Popen[bytes], bytes]] = SimpleQueue()

    def run(part: int) -> R:
        worker, unsent = idle.get()
        assert worker.stdin
        assert worker.stdout
        try:
            worker.stdin.write(unsent + pickle.dumps(part))
            worker.stdin.flush()
            result, error = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as lost:
            raise ChildProcessError(KILLED) from lost
        finally:
            idle.put((worker, b""))
        if error:
            raise error
        typed: R = result
        return typed

    with ExitStack() as stack:
        workers = [_start() for _ in range(processes)]
        for worker in workers:
            stack.callback(_close, worker)
            idle.put((worker, greeting))
        threads = ThreadPoolExecutor(processes)
        stack.callback(threads.shutdown, cancel_futures=True)
        for worker in workers:
            stack.callback(worker.kill)
        yield from threads.map(run, range(parts))


def _start() -> "subprocess.Popen[bytes]":
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", __name__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def _close(worker: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), worker:
        pass


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a plug-in prints must not be taken for a result.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(EOFError, BrokenPipeError):
        thresholds, job = pickle.load(sys.stdin.buffer)
        gc.set_threshold(*thresholds)
        while True:
            part = pickle.load(sys.stdin.buffer)
            answer: tuple[Any, BaseException | None]
            try:
                answer = job(part), None
            except BaseException as error:  # noqa: BLE001 - the parent raises it
                answer = None, error
            pickle.dump(answer, results)
            results.flush()


if __name__ == "__main__":
    _serve()
