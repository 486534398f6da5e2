"""Text that was copied from a sibling and not adapted."""

from docwitness_rules.code.adapters import tables_of
from docwitness_rules.rule import Check

RULES = f"{__name__}.rules"

CHECKS = (
    Check(f"{RULES}.banner:check", RULES, ("copy/banner",)),
    Check(
        f"{RULES}.section:check",
        RULES,
        ("copy/section",),
        languages=frozenset({"cpp", "tablegen", "python", "java"}),
        triggers=(b"//===-", b"--------", b"========", b"########", b"////////"),
    ),
    Check(
        f"{RULES}.endif:check",
        RULES,
        ("copy/endif",),
        languages=frozenset({"cpp", "objc", "tablegen"}),
        triggers=(b"endif /", b"endif  ", b"endif/", b"endif\t"),
    ),
    Check(
        f"{RULES}.namespace:check",
        RULES,
        ("copy/namespace",),
        languages=frozenset({"cpp"}),
        triggers=(b"namespace",),
    ),
    Check(
        f"{RULES}.link_text:check",
        RULES,
        ("copy/link-text",),
        triggers=(b"](", b">`"),
    ),
    Check(
        f"{RULES}.summary:check",
        RULES,
        ("copy/summary",),
        languages=frozenset({"cpp", "java", "python"}),
    ),
    Check(
        f"{RULES}.summary:check_ops",
        RULES,
        ("copy/summary",),
        languages=frozenset({"tablegen"}),
        triggers=(b"let summary", b"let description"),
        drifts=True,
    ),
    Check(
        f"{RULES}.entry:check",
        RULES,
        ("copy/entry",),
        languages=frozenset({"cpp", "java", "python"}),
        triggers=(b"@param", b"\\param", b":param", b"Args:", b"Arguments", b"Parameters"),
    ),
    Check(
        f"{RULES}.name:check",
        RULES,
        ("copy/name",),
        languages=frozenset({"cpp", "java", "python"}),
    ),
    Check(
        f"{RULES}.comment:check",
        RULES,
        ("copy/comment",),
        languages=frozenset({"cpp", "java", "python"}),
    ),
    Check(
        f"{RULES}.other_file:check",
        RULES,
        ("copy/other-file",),
        languages=frozenset({"cpp", "python"}),
        drifts=True,
        tables=tuple(t for t in tables_of(["cpp", "python"]) if t.endswith(":candidates")),
    ),
)
