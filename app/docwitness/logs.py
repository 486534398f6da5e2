"""Logs as one JSON object a line, on standard error."""

import json
import logging
import os
import re
import time
from urllib.parse import unquote

CONTEXT_FIELDS = ("run_id", "delivery_id", "repository", "method", "route", "status", "seconds")
SECRET_VARIABLE = re.compile(r"DOCWITNESS_\w*(?:TOKEN|SECRET|KEY)")
URL_PASSWORD = re.compile(r"(?<=://)[^/@:\s]*+:([^/@\s]++)(?=@)")
# Shorter values would match ordinary words.
MIN_SECRET_LENGTH = 6


class JsonFormatter(logging.Formatter):
    """Also strikes out configured secrets, which a library's error might quote."""

    def __init__(self) -> None:
        super().__init__()
        secrets = [value for name, value in os.environ.items() if SECRET_VARIABLE.fullmatch(name)]
        secrets += map(unquote, URL_PASSWORD.findall(os.environ.get("DOCWITNESS_DATABASE_URL", "")))
        self._secrets = [secret for secret in secrets if len(secret) >= MIN_SECRET_LENGTH]

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._redacted(record.getMessage()),
            **{name: getattr(record, name) for name in CONTEXT_FIELDS if hasattr(record, name)},
        }
        if record.exc_info:
            entry["error"] = self._redacted(self.formatException(record.exc_info))
        return json.dumps(entry, default=str)

    def _redacted(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return URL_PASSWORD.sub("***", text)


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("docwitness").setLevel(logging.INFO)
