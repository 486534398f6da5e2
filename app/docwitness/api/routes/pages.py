"""The dashboard. Its pages show what the other routes answer."""

from fastapi import APIRouter

from docwitness.dashboard import finding_pages, login, overview_pages, run_pages

router = APIRouter(include_in_schema=False)
for pages in (overview_pages, finding_pages, run_pages, login):
    router.include_router(pages.router)
