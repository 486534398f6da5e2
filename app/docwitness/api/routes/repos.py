"""The registered repositories, and how they are doing."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query

from docwitness.api.service import CurrentService
from docwitness.api.stored import RepositoryDetail, RepositoryItem
from docwitness.history.statistics import repository_details, repository_summaries
from docwitness.store.filters import Page, Paging, Words
from docwitness.store.repositories import find_repository

router = APIRouter(tags=["repositories"])
Days = Annotated[int | None, Query(ge=1, le=36_500, description="How far back the timeline goes")]


@router.get("/api/repos", response_model=Page[RepositoryItem])
def list_repositories(
    paging: Annotated[Paging, Query()], service: CurrentService
) -> Page[dict[str, Any]]:
    with service.database.connect() as connection:
        return repository_summaries(connection, paging)


@router.get("/api/repos/{name:path}", response_model=RepositoryDetail)
def get_repository(name: Words, service: CurrentService, days: Days = None) -> dict[str, Any]:
    if (repository := find_repository(service.database, name)) is None:
        raise HTTPException(404, f"no repository is registered as {name!r}")
    with service.database.connect() as connection:
        return repository_details(connection, repository.id, days)
