"""Decides what becomes of a job after each attempt: done, tried again, or failed for good."""

import contextlib
import logging
import random
from typing import NamedTuple, Protocol

from sqlalchemy.exc import SQLAlchemyError

from docwitness.isolation import JobError
from docwitness.jobs.attempt import Attempt
from docwitness.jobs.errors import RateLimitedError, TakenOverError, TransientError
from docwitness.store.deliveries import State
from docwitness_rules.errors import InputError
from docwitness_rules.limits import limit

log = logging.getLogger(__name__)
LONGEST_PAUSE_SECONDS = 900
# A crash may be bad luck, such as the kernel running short of memory, but seldom three times.
MAX_CRASHES = 3


class Ending(NamedTuple):
    state: State
    detail: str | None = None


class Handler(Protocol):
    """Either method may be cut off at any point, and called again."""

    def run(self, attempt: Attempt) -> Ending: ...

    def report_failure(self, attempt: Attempt, reason: str) -> None: ...


def carry_out(handler: Handler, attempt: Attempt) -> None:
    with contextlib.suppress(TakenOverError):
        try:
            ending = _run_or_fail(handler, attempt)
        except RateLimitedError as error:
            attempt.postpone(error.seconds, str(error), strike=False)
        except TransientError as error:
            log.warning("the job will be tried again: %s", error, extra=attempt.log_fields)
            attempt.postpone(pause_after(attempt.delivery.strikes), str(error), strike=True)
        else:
            attempt.finish(*ending)
            level = logging.ERROR if ending.state == "failed" else logging.INFO
            log.log(level, "job %s", ": ".join(filter(None, ending)), extra=attempt.log_fields)


def pause_after(faults: int) -> float:
    """Jitter keeps the jobs that one outage stopped from all coming back at once."""
    return min(1 << (faults - 1), LONGEST_PAUSE_SECONDS) * random.uniform(1, 1.25)


def _run_or_fail(handler: Handler, attempt: Attempt) -> Ending:
    delivery, most = attempt.delivery, limit("MAX_JOB_ATTEMPTS")
    if delivery.strikes > most:
        reason = delivery.detail or "its worker died each time"
    else:
        try:
            return _run(handler, attempt)
        except InputError as error:
            reason = str(error)
    try:
        handler.report_failure(attempt, reason)
    except TransientError:
        # Saying why gets as many attempts again as the job had.
        if delivery.strikes < 2 * most:
            raise TransientError(reason) from None
    except InputError as error:
        log.warning("the failure cannot be reported: %s", error, extra=attempt.log_fields)
    return Ending("failed", reason)


def _run(handler: Handler, attempt: Attempt) -> Ending:
    """Reasons are shown on GitHub, so the text of an unforeseen error goes only to the log."""
    try:
        return handler.run(attempt)
    except (InputError, TransientError, RateLimitedError, TakenOverError):
        raise
    except Exception as error:
        attempt.confirm()
        log.exception("the job met an error", extra=attempt.log_fields)
        if isinstance(error, SQLAlchemyError | OSError):
            raise TransientError("the server's database or disk failed") from None
        reason = "the check crashed" if isinstance(error, JobError) else "docwitness has a bug"
        fatal = attempt.delivery.strikes >= MAX_CRASHES
        raise (InputError if fatal else TransientError)(f"{reason}; see the server's log") from None
