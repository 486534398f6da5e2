"""docwitness finds documentation that is no longer true."""

from typing import TYPE_CHECKING, Any

from docwitness_rules.errors import InputError
from docwitness_rules.report import Finding, Report

if TYPE_CHECKING:
    from docwitness.linting import lint, scan

__all__ = ["Finding", "InputError", "Report", "lint", "scan"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """The engine loads on first use: by then the command can end quietly on Ctrl-C."""
    if name not in ("lint", "scan"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from docwitness import linting

    return getattr(linting, name)
