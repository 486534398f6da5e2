"""docwitness finds documentation that is no longer true."""

from docwitness.linting import lint, scan
from docwitness_rules.errors import InputError
from docwitness_rules.report import Finding, Report

__all__ = ["Finding", "InputError", "Report", "lint", "scan"]
__version__ = "0.1.0"
