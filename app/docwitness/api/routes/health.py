"""Whether the service can do its work."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from docwitness.api.service import CurrentService
from docwitness.store.tables import runs

router = APIRouter(tags=["operation"])


@router.get("/healthz", responses={503: {"description": "The database or a worker is down"}})
def health(service: CurrentService) -> JSONResponse:
    try:
        with service.database.connect() as connection:
            connection.execute(select(runs.c.id).limit(1))
        faults = [fault for check in service.health_checks.values() if (fault := check())]
    except SQLAlchemyError:
        faults = ["the database does not answer"]
    return (
        JSONResponse({"detail": "; ".join(faults)}, 503)
        if faults
        else JSONResponse({"status": "ok"})
    )
