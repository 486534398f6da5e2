"""Lints what a client sent, and stores the run."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace

from fastapi import HTTPException
from starlette.background import BackgroundTask

from docwitness.api.admission import CLIENT_LEFT
from docwitness.api.schemas import LintRequest
from docwitness.api.service import Service
from docwitness.git.clones import Remote
from docwitness.git.revisions import up_to_date
from docwitness.linting import Patch
from docwitness.metrics import FINDINGS
from docwitness.review.gate import Judgement, judge
from docwitness.store.repositories import Registered, find_repository
from docwitness.store.runs import Origin, save_run
from docwitness_rules.errors import InputError
from docwitness_rules.report import Report

log = logging.getLogger(__name__)


def lint_and_store(
    service: Service,
    patch: Patch | None,
    options: LintRequest,
    client_left: Callable[[], bool] = lambda: False,
    *,
    key: str | None = None,
    title: str | None = None,
) -> tuple[int, Judgement]:
    repository = None
    if options.repo is not None:
        repository = find_repository(service.database, options.repo.replace("\0", ""))
        if repository is None:
            raise InputError(
                f"no repository is registered as {options.repo!r}; give its name, not a path"
            )
    if patch is None and not (repository and options.base):
        raise InputError("send a `patch`, or a `repo` with a `base`")
    with _git_directory(service, repository, options) as folder, _turn(service) as has_waited:
        if (has_waited or repository) and client_left():
            raise HTTPException(CLIENT_LEFT, "the client left")
        arguments = options.model_dump(exclude={"patch", "repo", "format"})
        judgement = service.isolation.run(judge, patch, repo=folder, **arguments)
    repository_id = repository.id if repository else None
    origin = Origin("api", repository_id, key, title, options.base, options.head)
    return save_run(service.database, judgement.report, origin), judgement


def noting(run_id: int, report: Report) -> BackgroundTask:
    """Logs and counts a run once its answer is out."""
    return BackgroundTask(_note, run_id, report)


async def _note(run_id: int, report: Report) -> None:
    log.info("stored a run with %d findings", len(report.findings), extra={"run_id": run_id})
    for family, count in Counter(finding.family for finding in report.findings).items():
        FINDINGS.labels(family).inc(count)


@contextmanager
def _turn(service: Service) -> Iterator[bool]:
    """Gives whether it had to be waited for."""
    if has_waited := not service.lint_turns.acquire(blocking=False):
        service.lint_turns.acquire()
    try:
        yield has_waited
    finally:
        service.lint_turns.release()


def _git_directory(
    service: Service, repository: Registered | None, options: LintRequest
) -> AbstractContextManager[str | None]:
    if repository is None:
        return nullcontext()

    def remote_at(url: str) -> Remote:
        return replace(service.remote(url), default_branch=repository.default_branch)

    revisions = [revision for revision in (options.base, options.head) if revision]
    return up_to_date(repository.location, remote_at, revisions)
