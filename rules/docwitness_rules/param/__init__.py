"""Documented parameters against the signature."""

from docwitness_rules.rule import Check

CHECKS: tuple[Check, ...] = ()
