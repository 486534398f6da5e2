"""`GET /metrics`."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from docwitness.api.service import CurrentService
from docwitness.metrics import DELIVERIES
from docwitness.store.deliveries import count_deliveries

router = APIRouter(tags=["operation"])


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(service: CurrentService) -> PlainTextResponse:
    DELIVERIES.clear()
    for state, count in count_deliveries(service.database).items():
        DELIVERIES.labels(state).set(count)
    return PlainTextResponse(generate_latest(), media_type=CONTENT_TYPE_LATEST)
