"""What an op is said to compute, against reference kernels."""

from docwitness_rules.rule import Check

CHECKS = (
    Check(
        f"{__name__}.lowering:check",
        __name__,
        ("kernel/lowering",),
        languages=frozenset({"mlir"}),
        triggers=(b"complex<",),
    ),
)
