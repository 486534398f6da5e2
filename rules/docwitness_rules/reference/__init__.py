"""References to paths, anchors and symbols against what the repository holds."""

from docwitness_rules.rule import Check

CHECKS: tuple[Check, ...] = ()
