"""Words against a lexicon."""

from docwitness_rules.rule import Check

CHECKS = (Check(f"{__name__}.nonword:check", __name__, ("spelling/nonword",)),)
