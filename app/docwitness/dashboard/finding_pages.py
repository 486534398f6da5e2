"""The list of findings, one finding, and the forms that triage them."""

from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Form, Query, Request
from fastapi.responses import Response
from pydantic import Field
from starlette.datastructures import URL

from docwitness.api.routes import findings
from docwitness.api.service import CurrentService
from docwitness.api.stored import AnyId, Id, TriageRequest
from docwitness.dashboard.links import on_this_site
from docwitness.dashboard.rendering import PageRoute, redirect, render
from docwitness.dashboard.wording import labelled
from docwitness.isolation import JobError
from docwitness.store.filters import FindingFilter, Sort
from docwitness.store.repositories import NO_NAME
from docwitness.store.search import MOST_GROUPED, Search
from docwitness.store.values import STATES, VERDICTS
from docwitness_rules.errors import InputError
from docwitness_rules.suppression import how_to_silence
from docwitness_rules.verdicts import SEVERITIES

router = APIRouter(route_class=PageRoute)


class View(FindingFilter):
    group: Literal["cause"] | None = None
    # The decision that was just made, and can be undone from this page.
    decision: AnyId | None = None


class TriageForm(TriageRequest):
    findings: list[AnyId] = Field(default_factory=list)
    all_matching: bool = False
    back: str = "/findings"


@router.get("/findings")
def all_findings(
    request: Request, view: Annotated[View, Query()], service: CurrentService
) -> Response:
    with service.database.connect() as connection:
        search = Search(connection, view)
        listed = search.causes() if view.group else search.page()
    shown = {"listed": listed, "by_state": search.by_state(), "most_grouped": MOST_GROUPED}
    return render(request, "findings.html", view=view, choices=_choices(search), **shown)


def _choices(search: Search) -> dict[str, Any]:
    """The value and the text of what each filter offers."""
    used = {kind.repository_id for kind in search.kinds}
    names = [name for id_, name in search.names.items() if id_ in used]
    rules = {kind.rule for kind in search.kinds}
    families = {kind.family for kind in search.kinds}
    return {
        "states": STATES,
        "repos": [(name, "No repository" if name == NO_NAME else name) for name in names],
        "rules": [
            (name, name if name in rules else f"{name}/*") for name in sorted(rules | families)
        ],
        "severities": labelled(reversed(SEVERITIES)),
        "verdicts": labelled(VERDICTS),
        "sorts": labelled(get_args(Sort)),
    }


@router.get("/findings/{finding_id}")
def finding(request: Request, finding_id: Id, service: CurrentService) -> Response:
    shown = findings.get_finding(finding_id, service)
    return render(request, "finding.html", finding=shown, silencing=how_to_silence(shown["rule"]))


@router.get("/findings/{finding_id}/blame")
def blame(request: Request, finding_id: Id, service: CurrentService) -> Response:
    """A part of the finding's page, which loads it later because git can take seconds."""
    shown = findings.get_finding(finding_id, service)
    try:
        changes, fault = findings.get_blame(finding_id, service), None
    except (InputError, JobError) as error:
        changes, fault = None, str(error)
    return render(request, "blame.html", finding=shown, changes=changes, fault=fault)


@router.post("/triage")
def decide(
    form: Annotated[TriageForm, Form()], asked: findings.Asked, service: CurrentService
) -> Response:
    if form.all_matching:
        with service.database.connect() as connection:
            form.findings = Search(connection, asked).ids()
    decision = findings.decide(form, service)
    return redirect(str(URL(on_this_site(form.back)).include_query_params(decision=decision.id)))


@router.post("/triage/{triage_id}/undo")
def undo(triage_id: Id, service: CurrentService, back: Annotated[str, Form()] = "/") -> Response:
    findings.undo(triage_id, service)
    return redirect(back)
