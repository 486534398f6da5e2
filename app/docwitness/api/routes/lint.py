"""`POST /lint`."""

from anyio import from_thread, to_thread
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from docwitness.api.lint_options import submitted
from docwitness.api.schemas import LintAnswer, LintRequest, Problem
from docwitness.api.service import service_of
from docwitness.api.submission import lint_and_store, noting
from docwitness.formats import FORMATS, render, terminal
from docwitness.git.clones import FetchError
from docwitness.review.gate import Judgement
from docwitness_rules.report import as_unicode

router = APIRouter(tags=["lint"])
OPTIONS = LintRequest.model_json_schema()
UPLOAD = {"patch": {"type": "string", "format": "binary"}}
DESCRIPTION = {
    "parameters": [
        {"name": name, "in": "query", "schema": schema}
        for name, schema in OPTIONS["properties"].items()
        if name not in ("patch", "files")
    ],
    "requestBody": {
        "content": {
            "text/x-diff": {"schema": {"type": "string"}},
            "application/json": {"schema": OPTIONS},
            "application/x-www-form-urlencoded": {"schema": OPTIONS},
            "multipart/form-data": {
                "schema": OPTIONS | {"properties": OPTIONS["properties"] | UPLOAD}
            },
        }
    },
}
HEADERS = {
    "Docwitness-Gate": {"schema": {"enum": ["pass", "fail"]}},
    "Docwitness-Run": {"schema": {"type": "integer"}},
}


@router.post(
    "/lint",
    response_model=LintAnswer,
    responses={
        200: {"headers": HEADERS, "content": {f.media_type: {} for f in FORMATS.values()}},
        502: {"model": Problem, "description": "The repository's remote cannot be fetched"},
    },
    openapi_extra=DESCRIPTION,
)
async def lint(request: Request) -> Response:
    """Lint a change, and say whether it passes its gate. The run is stored before the answer."""
    # As a dependency, it would add a hundredth to a request.
    service = await service_of(request)
    patch, options = await submitted(request)

    def client_left() -> bool:
        return from_thread.run(request.is_disconnected)

    def work() -> Response:
        try:
            run_id, judgement = lint_and_store(service, patch, options, client_left)
        except FetchError as error:
            raise HTTPException(502, as_unicode(str(error))) from error
        answer = _answer(run_id, judgement, options.format)
        answer.background = noting(run_id, judgement.report)
        return answer

    return await to_thread.run_sync(work, limiter=service.lint_threads)


def _answer(run_id: int, judgement: Judgement, name: str) -> Response:
    report = judgement.report
    headers = {
        "Docwitness-Gate": "pass" if judgement.passes else "fail",
        "Docwitness-Run": str(run_id),
    }
    if name == "json":
        body = {"run_id": run_id, **report.to_dict(), "gate": judgement.to_dict()}
        return JSONResponse(body, headers=headers)
    # The server's own terminal says nothing of the client's.
    text = terminal.render(report, plain=True) if name == "text" else render(report, name)
    return Response(as_unicode(text), headers=headers, media_type=FORMATS[name].media_type)
