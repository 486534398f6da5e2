"""The rules, with what triage says of them."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query

from docwitness.api.service import CurrentService
from docwitness.api.stored import RuleItem
from docwitness.history.statistics import rule_summaries
from docwitness.store.filters import Page, Paging

router = APIRouter(tags=["rules"])


@router.get("/api/rules", response_model=Page[RuleItem])
def list_rules(paging: Annotated[Paging, Query()], service: CurrentService) -> Page[dict[str, Any]]:
    with service.database.connect() as connection:
        return paging.cut(rule_summaries(connection))


@router.get("/api/rules/{family}/{name}", response_model=RuleItem)
def get_rule(family: str, name: str, service: CurrentService) -> dict[str, Any]:
    with service.database.connect() as connection:
        rules = {rule["id"]: rule for rule in rule_summaries(connection)}
    if (wanted := f"{family}/{name}") not in rules:
        raise HTTPException(404, f"there is no rule {wanted!r}")
    return rules[wanted]
