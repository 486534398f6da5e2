"""What the checks of an example's form find, or why they cannot tell."""

from typing import NamedTuple

from docwitness_rules.checks.kernel.rules import op_form
from docwitness_rules.lazy_regex import lazy_regex

KEYWORD = lazy_regex(r"[A-Za-z_]\w*+")
ELLIPSIS = lazy_regex(r"\. ?\.|…|\betc\b")


class Fault(NamedTuple):
    start: int
    end: int
    message: str
    fix: str | None = None
    rule: str = op_form.RULE.id


class SketchError(Exception):
    """The example leaves out, or stands in for, what we would have to see."""
