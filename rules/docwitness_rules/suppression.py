"""Which findings a file's own comments and the configuration waive."""

import re
from collections.abc import Iterable

from docwitness_rules.config import Config
from docwitness_rules.document import Document
from docwitness_rules.report import Finding

CODESPELL_IGNORE = re.compile(r"codespell:ignore\b(?:[ \t]+(\w[\w',]*))?")


def unsuppressed(findings: Iterable[Finding], document: Document, config: Config) -> list[Finding]:
    waived = {
        document.line_of(match.start()): set(filter(None, (match[1] or "").lower().split(",")))
        for match in CODESPELL_IGNORE.finditer(document.text)
    }

    def is_waived(finding: Finding) -> bool:
        words = waived.get(finding.line)
        if words is None or finding.family != "spelling":
            return False
        return not words or finding.text.lower() in words

    return [
        finding._replace(severity=config.severities.get(finding.rule, finding.severity))
        for finding in findings
        if not is_waived(finding)
    ]
