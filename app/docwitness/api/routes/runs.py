"""Stored runs."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import JSONResponse

from docwitness.api.schemas import RunBody
from docwitness.api.service import CurrentService
from docwitness.api.stored import Id, RunItem
from docwitness.store import run_lists
from docwitness.store.filters import Page, RunFilter
from docwitness.store.runs import load_run

router = APIRouter(tags=["runs"])


@router.get("/api/runs", response_model=Page[RunItem])
def list_runs(
    asked: Annotated[RunFilter, Query()], service: CurrentService
) -> Page[dict[str, Any]]:
    """The newest first."""
    with service.database.connect() as connection:
        return run_lists.list_runs(connection, asked)


@router.get("/api/runs/{run_id}", response_model=RunBody)
def get_run(run_id: Id, service: CurrentService) -> JSONResponse:
    """The report as `/lint` answered it, with where and when it came from."""
    if (run := load_run(service.database, run_id)) is None:
        raise HTTPException(404, f"there is no run {run_id}")
    return JSONResponse(run)
