"""Gets the diffs out of what people send: mail, `git show`, Gerrit's downloads, CRLF."""

import binascii
import io
from collections.abc import Iterator

from docwitness_rules.errors import InputError, TooLargeError
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.limits import limit

COLOUR = lazy_regex(r"\x1b\[[0-9;]*+m")
CRLF_HEADER = lazy_regex(r"(?m)^(?:diff --git |@@ -\d|Content-Transfer-Encoding: )[^\n]*+")
MAIL_START = lazy_regex(r"\n(?=From \S+ +\w{3} \w{3} +\d+ [\d:]{8} \d{4}\n)")
LOG_ENTRY = lazy_regex(r"(?m)^(?=commit [0-9a-f]{7,64}\b)")
COVER_LETTER = lazy_regex(r"(?m)^Subject: \[[^\]\n]*\b0+/\d+\]")
MAIL_ENCODING = lazy_regex(
    r"(?im)^Content-(?:Transfer-Encoding: *(?:base64|quoted-p)|Type: *multipart/)"
)
DIFFSTAT_END = lazy_regex(
    r"(?m)^ \d+ files? changed[^\n]*+\n(?> [a-z][^\n]*+\n)*+\n*+(?=diff --git |\(limited to|\Z)"
)
GIT_HEADER = lazy_regex(r"(?m)^diff --git ")
MAIL_SUBJECT = lazy_regex(r"(?m)^Subject: ")
# Where the next of the patches that were pasted into one mail begins.
NEXT_PATCH = lazy_regex(r"(?m)^(?=Subject: |--+ ?(?:>8|8<) ?--)")
BOUNDARY = lazy_regex(r'(?i)\bboundary="?([^"\n;]++)')
# Gerrit serves a patch so. Any real one has a space in its first line.
BASE64 = lazy_regex(rb"[A-Za-z0-9+/]{40}[A-Za-z0-9+/\r\n]*+=*+\s*+")


def patch_text(patch: str | bytes) -> str:
    patch = _within_limit(to_bytes(patch) if isinstance(patch, str) else patch)
    patch = _within_limit(_unpacked(patch))
    if patch.startswith((b"\xff\xfe", b"\xfe\xff")) or patch[1:4:2] == b"\0\0":
        raise InputError(
            "the patch is saved as UTF-16; save it as UTF-8 (`git diff --output=FILE` does)"
        )
    text = patch.decode("utf-8-sig", "surrogateescape")
    # No line of a patch starts with an escape; further along a line, one may be a file's content.
    if "\n\x1b[" in text:
        text = COLOUR.sub("", text)
    if (header := CRLF_HEADER.search(text)) and header[0].endswith("\r"):
        text = text.replace("\r\n", "\n")
    if "\n" not in text.strip() and "@@ -" in text:
        if "\r@@ -" in text:
            raise InputError("the patch's line breaks are bare carriage returns; save it with LF")
        raise InputError(
            "the patch has no line breaks; send it with `curl --data-binary`, as `-d` drops them"
        )
    return text


def _within_limit(patch: bytes) -> bytes:
    if len(patch) > (most := limit("MAX_REQUEST_BYTES")):
        raise TooLargeError(f"the patch is larger than {most} bytes (DOCWITNESS_MAX_REQUEST_BYTES)")
    return patch


def _unpacked(patch: bytes) -> bytes:
    if patch.startswith(b"PK\3\4"):
        raise InputError("the patch is a zip archive; unpack it first, as `unzip -p` does")
    if patch.startswith(b"\x1f\x8b"):
        import gzip
        import zlib

        try:
            return gzip.GzipFile(fileobj=io.BytesIO(patch)).read(limit("MAX_REQUEST_BYTES") + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError("the patch is a gzip file that is cut short or damaged") from error
    if BASE64.fullmatch(patch):
        try:
            return binascii.a2b_base64(patch)
        except binascii.Error as error:
            raise InputError("the patch is base64 that is cut short or damaged") from error
    return patch


def to_bytes(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError as error:
        raise InputError(f"the text holds a lone surrogate at offset {error.start}") from error


def commit_diffs(text: str) -> list[str]:
    """The diff of each commit in a series, without its message."""
    if not MAIL_SUBJECT.search(_headers(text)):
        return LOG_ENTRY.split(text) if "\ncommit " in f"\n{text}" else [text]
    return [
        _without_message(patch)
        for mail in _mails(text)
        for body in _bodies(mail + "\n")
        for patch in NEXT_PATCH.split(body)
        if not COVER_LETTER.match(patch)
    ]


def _mails(text: str) -> Iterator[str]:
    """An attached patch starts as a mail does, but belongs to the mail around it."""
    pieces = iter(MAIL_START.split(text))
    for piece in pieces:
        mail = [piece]
        if boundary := BOUNDARY.search(_headers(piece)):
            while f"\n--{boundary[1]}--" not in mail[-1] and (more := next(pieces, None)):
                mail.append(more)
        yield "\n".join(mail)


def _headers(part: str) -> str:
    return part.lstrip().partition("\n\n")[0].partition("\n@@ -")[0]


def _bodies(mail: str) -> list[str]:
    """The text of a mail, and that of each attachment."""
    if not MAIL_ENCODING.search(_headers(mail)):
        return [mail]
    from email import message_from_bytes

    message = message_from_bytes(to_bytes(mail))
    payloads = (
        part.get_payload(decode=True)
        for part in message.walk()
        if part.get_content_maintype() in ("text", "application")
        and part.get_content_subtype() != "html"
    )
    bodies, room = [], limit("MAX_REQUEST_BYTES")
    for payload in payloads:
        if isinstance(payload, bytes):
            bodies.append(patch_text(payload))
            if (room := room - len(bodies[-1])) < 0:
                raise TooLargeError("the attachments unpack past DOCWITNESS_MAX_REQUEST_BYTES")
    # A cover letter's own text may hold a diff against the last version of the series.
    return bodies[1:] if COVER_LETTER.search(_headers(mail)) else bodies


def _without_message(part: str) -> str:
    """A mail's message is not indented, so a diff quoted in it would pass for a change."""
    if stats := list(DIFFSTAT_END.finditer(part)):
        return part[stats[-1].end() :]
    header = GIT_HEADER.search(part)
    return part[header.start() :] if header else part
