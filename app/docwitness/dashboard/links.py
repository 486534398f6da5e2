"""Addresses: of our own pages, and of a repository's host, in GitHub's layout."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request

from docwitness.git.revisions import COMMIT_ID

# Browsers read a backslash as a slash and drop tabs, and `//` starts another host.
LOCAL_ADDRESS = re.compile(r"/(?!/)[!-\[\]-~]*")


def on_this_site(address: str) -> str:
    return address if LOCAL_ADDRESS.fullmatch(address) else "/"


def to(path: str, /, **parameters: Any) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value}, safe="/")
    return f"{quote(path)}?{query}".removesuffix("?")


def changed(request: Request, path: str | None = None, /, **changes: Any) -> str:
    """The first page of this address, with other parameters. None removes one."""
    return to(path or request.scope["path"], **{**request.query_params, "page": None, **changes})


def here(request: Request, path: str | None = None, /, **changes: Any) -> str:
    """As `changed`, but on the same page of the list."""
    return changed(request, path, page=request.query_params.get("page"), **changes)


def commit(web_url: str | None, sha: str | None) -> str | None:
    return _on_host(web_url, f"commit/{sha}") if COMMIT_ID.fullmatch(sha or "") else None


def line(web_url: str | None, sha: str | None, path: str, number: int) -> str | None:
    if not COMMIT_ID.fullmatch(sha or ""):
        return None
    # Without `plain`, GitHub renders a page and has no lines to point at.
    return _on_host(web_url, f"blob/{sha}/{quote(path)}?plain=1#L{number}")


def pull_request(web_url: str | None, number: int) -> str | None:
    return _on_host(web_url, f"pull/{number}")


def home(web_url: str | None) -> str | None:
    return _on_host(web_url, "")


def _on_host(web_url: str | None, path: str) -> str | None:
    return f"{web_url}/{path}" if web_url and web_url.startswith(("https://", "http://")) else None
