"""A progress bar for long work, on standard error if that is a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from docwitness.workspace import Progress

# Shorter work ends before a bar would help, and then never pays for importing Rich.
QUIET_SECONDS = 0.7


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """The bar leaves the screen at the end of each pass, so output never lands beside it."""
    shown_from = time.monotonic() + QUIET_SECONDS
    bar: Progress | None = None
    with ExitStack() as stack:

        def advance(done: int, total: int) -> None:
            nonlocal bar
            if done == total:
                stack.close()
                bar = None
            elif time.monotonic() >= shown_from:
                bar = bar or stack.enter_context(_rich_bar())
                bar(done, total)

        yield advance if sys.stderr.isatty() else None


@contextmanager
def _rich_bar() -> Iterator[Progress]:
    from rich import console, progress

    with progress.Progress(
        "Checking",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        "files",
        console=console.Console(stderr=True),
        # A thread that redraws would stop the workspace from forking.
        auto_refresh=False,
        redirect_stdout=False,
        transient=True,
    ) as display:
        task = display.add_task("", total=None)
        yield lambda done, total: display.update(task, completed=done, total=total, refresh=True)
