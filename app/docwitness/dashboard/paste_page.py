"""The page that checks pasted and dropped patches."""

from anyio import to_thread
from fastapi import APIRouter, Request
from fastapi.responses import Response

from docwitness.api.schemas import LintRequest
from docwitness.api.service import CurrentService, Service
from docwitness.api.submission import lint_and_store, noting
from docwitness.dashboard.forms import PageRoute, form_key
from docwitness.dashboard.rendering import redirect, render
from docwitness.dashboard.run_pages import registered
from docwitness.dashboard.wording import some_of
from docwitness.isolation import JobError
from docwitness_rules.errors import InputError

router = APIRouter(route_class=PageRoute)
PASTED = "Pasted text"


@router.get("/paste")
def paste(request: Request, service: CurrentService) -> Response:
    return _page(request, service)


@router.post("/paste")
async def check(request: Request, service: CurrentService) -> Response:
    form = await request.form()
    # A browser ends each line of a text area with CRLF, whatever was pasted.
    text, repo = str(form.get("text", "")).replace("\r\n", "\n"), str(form.get("repo", ""))
    uploads = [file for file in form.getlist("file") if not isinstance(file, str)]
    # `git format-patch` numbers the files of a series, and its cover letter has no diff.
    named = sorted([(file.filename, await file.read()) for file in uploads if file.filename])
    named = [file for file in named if not file[0].endswith("0000-cover-letter.patch")] or named
    if text.strip():
        # The script sends the clipboard's own bytes, which keep the line ends of a CRLF file.
        exact = form.get("clipboard", "")
        pasted = text.encode(errors="replace") if isinstance(exact, str) else await exact.read()
        named.append((PASTED, pasted))
    # One patch that was given twice would not apply on top of itself.
    patches = [(name, patch) for patch, name in {patch: name for name, patch in named}.items()]

    def answer() -> Response:
        try:
            if not patches:
                raise InputError("paste a patch, or choose a file")
            run_id, judgement = lint_and_store(
                service,
                patches,
                LintRequest(repo=repo or None),
                key=form_key(request, *(patch for _, patch in patches)),
                title=some_of([name for name, _ in patches]),
            )
        except (InputError, JobError) as error:
            return _page(request, service, text, repo, str(error))
        onward = redirect(f"/runs/{run_id}")
        onward.background = noting(run_id, judgement.report)
        return onward

    return await to_thread.run_sync(answer, limiter=service.lint_threads)


def _page(
    request: Request, service: Service, text: str = "", repo: str = "", fault: str = ""
) -> Response:
    form = {"text": text, "repo": repo, "fault": fault, "repos": registered(service)}
    return render(request, "paste.html", 422 if fault else 200, **form)
