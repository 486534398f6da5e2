"""Stored runs."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path
from fastapi.responses import JSONResponse

from docwitness.api.schemas import Problem, RunBody
from docwitness.api.service import CurrentService
from docwitness.store.runs import load_run

router = APIRouter(tags=["runs"])


@router.get("/api/runs/{run_id}", response_model=RunBody, responses={404: {"model": Problem}})
def get_run(run_id: Annotated[int, Path(ge=0, lt=2**31)], service: CurrentService) -> JSONResponse:
    if (run := load_run(service.database, run_id)) is None:
        raise HTTPException(404, f"there is no run {run_id}")
    return JSONResponse(run)
