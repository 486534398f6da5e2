"""Runs, the page that lints a pasted patch, and deliveries."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from docwitness.api.routes import deliveries, runs
from docwitness.api.schemas import LintRequest
from docwitness.api.service import CurrentService
from docwitness.api.stored import Id
from docwitness.api.submission import lint_and_store
from docwitness.dashboard.rendering import PageRoute, redirect, render
from docwitness.dashboard.wording import labelled
from docwitness.isolation import JobError
from docwitness.store.filters import Paging, RunFilter, Words
from docwitness.store.repositories import NO_NAME, repository_names
from docwitness.store.run_lists import findings_of_run, run_summary
from docwitness_rules.errors import InputError
from docwitness_rules.limits import limit

router = APIRouter(route_class=PageRoute)
SOURCES = ("api", "pull_request", "merge_group", "push", "commit")


@router.get("/runs")
def all_runs(
    request: Request, asked: Annotated[RunFilter, Query()], service: CurrentService
) -> Response:
    listed = runs.list_runs(asked, service)
    repos, sources = _registered(service), labelled(SOURCES)
    return render(request, "runs.html", listed=listed, asked=asked, repos=repos, sources=sources)


@router.get("/runs/{run_id}")
def run(
    request: Request, run_id: Id, paging: Annotated[Paging, Query()], service: CurrentService
) -> Response:
    with service.database.connect() as connection:
        if (shown := run_summary(connection, run_id)) is None:
            raise HTTPException(404, f"there is no run {run_id}")
        listed = findings_of_run(connection, shown, paging)
    return render(request, "run.html", run=shown, listed=listed)


@router.get("/paste")
def paste(request: Request, service: CurrentService) -> Response:
    return _paste_page(request, service)


@router.post("/paste")
async def lint_pasted(request: Request, service: CurrentService) -> Response:
    async with request.form(max_part_size=limit("MAX_REQUEST_BYTES")) as form:
        # A browser ends each line of a text area with CRLF, whatever was pasted.
        text = str(form.get("text", "")).replace("\r\n", "\n")
        file, repo = form.get("file"), str(form.get("repo", ""))
        uploaded = await file.read() if file and not isinstance(file, str) else b""

    def answer() -> Response:
        try:
            if not (uploaded or text.strip()):
                raise InputError("paste a patch, or choose a file")
            run_id, _ = lint_and_store(service, uploaded or text, LintRequest(repo=repo or None))
        except (InputError, JobError) as error:
            return _paste_page(request, service, text, repo, str(error))
        return redirect(f"/runs/{run_id}")

    return await run_in_threadpool(answer)


def _paste_page(
    request: Request, service: CurrentService, text: str = "", repo: str = "", fault: str = ""
) -> Response:
    form = {"text": text, "repo": repo, "fault": fault, "repos": _registered(service)}
    return render(request, "paste.html", 422 if fault else 200, **form)


@router.get("/deliveries")
def all_deliveries(
    request: Request, asked: Annotated[deliveries.DeliveryFilter, Query()], service: CurrentService
) -> Response:
    listed = deliveries.list_deliveries(asked, service)
    return render(request, "deliveries.html", listed=listed, asked=asked)


@router.post("/deliveries/{guid}/retry")
def retry(guid: Words, service: CurrentService) -> Response:
    deliveries.retry_delivery(guid, service)
    return redirect("/deliveries")


def _registered(service: CurrentService) -> list[tuple[str, str]]:
    with service.database.connect() as connection:
        return [(name, name) for name in repository_names(connection).values() if name != NO_NAME]
