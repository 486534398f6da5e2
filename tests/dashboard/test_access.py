import re

import pytest
from fastapi.routing import iter_route_contexts

from docwitness.api import session

HTML = {"Accept": "text/html"}


def log_in(client, token, **form):
    return client.post("/login", data={"token": token, **form})


def test_every_route_is_closed_without_the_token(guarded):
    routes = [(m, r.path) for r in iter_route_contexts(guarded.app.routes) for m in r.methods]
    assert {("GET", "/"), ("POST", "/triage"), ("GET", "/openapi.json")} <= set(routes)
    open_paths = {"/healthz", "/webhooks/github", "/login", "/static/{name}"}
    wrong = [{}, HTML, {"Authorization": "Bearer x"}, {"Cookie": f"{session.COOKIE}=9999999999.0"}]
    for method, path in routes:
        for headers in wrong if path not in open_paths else ():
            answer = guarded.request(method, re.sub(r"{.*?}", "1", path), headers=headers)
            to_login = answer.headers.get("location", "").startswith("/login?")
            assert answer.status_code == 401 or to_login, (method, path)


@pytest.mark.parametrize("name", ["..%2flogin.py", "%2e%2e", "%00", "x" * 5000, "../api/runs"])
def test_the_static_folder_opens_nothing_else(guarded, name):
    assert guarded.get("/static/base.css").is_success
    assert guarded.get(f"/static/{name}").is_client_error


def test_a_login_leads_back_and_lasts_until_the_logout(guarded, token):
    asked = guarded.get("/findings?q=a%26b", headers=HTML, follow_redirects=True)
    assert 'name="next" value="/findings?q=a%26b"' in asked.text
    assert log_in(guarded, "wrong é").status_code == 401 and not guarded.cookies

    answer = log_in(guarded, f"{token}\n", next="/findings?q=a%26b")
    assert answer.headers["location"] == "/findings?q=a%26b"
    cookie = answer.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "sesame" not in cookie
    assert guarded.get("/api/runs").is_success
    guarded.post("/logout")
    assert guarded.get("/api/runs").status_code == 401


def test_a_session_ends_with_its_time_or_its_token(monkeypatch):
    cookie = session.new_session(b"one")
    assert session.is_session(b"one", cookie)
    assert not session.is_session(b"two", cookie) and not session.is_session(b"one", f"9{cookie}")
    monkeypatch.setattr(session, "LIFETIME_SECONDS", -1)
    assert not session.is_session(b"one", session.new_session(b"one"))


@pytest.mark.parametrize("target", ["https://x.test", "//x.test", "/\\x.test", "/\t/x.test", "x"])
def test_a_login_leads_to_no_other_site(guarded, token, target):
    assert log_in(guarded, token, next=target).headers["location"] == "/"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://docs.test"}, 303),
        ({"Origin": "https://proxy.test", "Sec-Fetch-Site": "same-origin"}, 303),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_our_own_pages_may_send_a_form(guarded, token, headers, status):
    assert guarded.post("/login", data={"token": token}, headers=headers).status_code == status
    log_in(guarded, token)
    assert guarded.get("/", headers=headers).is_success
    assert guarded.post("/logout", headers=headers).status_code == status


def test_pages_allow_nothing_inline_or_foreign(client):
    policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
