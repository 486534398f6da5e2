"""The cookie that a login leaves. It is signed with the token, and does not contain it."""

import hmac
import time

COOKIE = "docwitness_session"
LIFETIME_SECONDS = 14 * 24 * 3600


def new_session(token: bytes) -> str:
    return _signed(token, str(int(time.time()) + LIFETIME_SECONDS))


def is_session(token: bytes, cookie: str) -> bool:
    expiry = cookie.partition(".")[0]
    genuine = hmac.compare_digest(cookie.encode(), _signed(token, expiry).encode())
    return genuine and int(expiry) > time.time()


def _signed(token: bytes, expiry: str) -> str:
    return f"{expiry}.{hmac.digest(token, f'session {expiry}'.encode(), 'sha256').hex()}"
