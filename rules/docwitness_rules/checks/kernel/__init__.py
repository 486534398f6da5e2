"""What an op is said to compute, against reference kernels."""

from docwitness_rules.dialects.onnx import DOC_STRING_MARK, SCHEMA_MARKS
from docwitness_rules.dialects.tosa import CHAPTER_MARKS, TABLES_MARK
from docwitness_rules.ops.mlir import PARSER_MARK
from docwitness_rules.rule import Check

RULES = f"{__name__}.rules"
LISTING_RULES = (
    "kernel/pseudocode-syntax",
    "kernel/pseudocode-name",
    "kernel/pseudocode-arity",
    "kernel/pseudocode-result",
)
DEFINITION_RULES = (
    "kernel/op-name",
    "kernel/op-form",
    "kernel/op-type",
    "kernel/operand-name",
    "kernel/pass-name",
)
FORMULA_RULES = ("kernel/formula-syntax", "kernel/formula-name", "kernel/formula-value")
MLIR_MARKS = (b"```mlir", b"``` mlir", b":: mlir", b'"(%')
COMPILER_MARKS = (b"mlir", b"llvm")
LATEX_MARKS = (b"f$", b"\\f[", b"@f[", b":math:", b"math::", b"$$", b"^{", b"```math")
EQUATION_MARKS = (
    *(
        b"(x) =",
        b"`y =",
        b"`output_s",
        b"out_height =",
        b"H_out =",
        b"][j] = ",
        b"][k] = ",
        b"loss = m",
        b"`loss = ",
    ),
    *(b"`` elementwise", b"` element-wise", b"the expression `", b"otherwise return `", b"` if `x"),
    *(b"`` for all elements", b"``, element-wise", b"Calculates ``", b"Simply ``"),
)
_TABLEGEN = "docwitness_rules.ops.tablegen.catalog"

CHECKS = (
    Check(
        f"{__name__}.definitions.check:check",
        RULES,
        DEFINITION_RULES,
        languages=frozenset({"markdown", "rst", "tablegen"}),
        drifts=True,
        tables=(f"{_TABLEGEN}:not_ops",),
        ahead=(f"{_TABLEGEN}:take_inventory",),
    ),
    Check(
        f"{__name__}.definitions.check:check_comments",
        RULES,
        DEFINITION_RULES,
        languages=frozenset({"cpp"}),
        triggers=(b"mlir/", b"mlir::", b"namespace mlir"),
        drifts=True,
        tables=(
            f"{__name__}.definitions.catalogs:cpp_strings",
            "docwitness_rules.ops.mlir.parsers:parser_files",
        ),
        marks=(*COMPILER_MARKS, PARSER_MARK),
    ),
    Check(
        f"{__name__}.definitions.check:check_schemas",
        RULES,
        ("kernel/operand-name", "kernel/op-type"),
        languages=frozenset({"cpp"}),
        triggers=(*SCHEMA_MARKS, DOC_STRING_MARK),
        drifts=True,
        tables=("docwitness_rules.dialects.onnx.catalog:schema_files",),
    ),
    Check(
        f"{__name__}.definitions.removals:check",
        RULES,
        ("kernel/removed-definition",),
        languages=frozenset({"cpp", "markdown", "rst", "tablegen"}),
        drifts=True,
        reach=f"{__name__}.definitions.removals:reach",
    ),
    Check(
        f"{__name__}.definitions.values:check",
        RULES,
        ("kernel/value-name",),
        languages=frozenset({"markdown", "rst", "tablegen"}),
        triggers=(b"(%", b" %"),
    ),
    Check(
        f"{__name__}.definitions.values:check_python",
        RULES,
        ("kernel/value-name",),
        languages=frozenset({"python"}),
        triggers=(b"func.func @",),
    ),
    Check(
        f"{__name__}.tosa:check_source",
        RULES,
        LISTING_RULES,
        languages=frozenset({"pseudocode"}),
        drifts=True,
    ),
    Check(
        f"{__name__}.tosa:check_chapter",
        RULES,
        LISTING_RULES,
        languages=frozenset({"asciidoc"}),
        triggers=CHAPTER_MARKS,
        drifts=True,
    ),
    Check(
        f"{RULES}.type_table:check",
        RULES,
        ("kernel/type-table",),
        languages=frozenset({"asciidoc", "xml"}),
        triggers=(TABLES_MARK, b"Supported Data Types"),
    ),
    Check(
        f"{__name__}.worked.check:check",
        RULES,
        ("kernel/example-syntax", "kernel/example-type", "kernel/example-value"),
        languages=frozenset({"markdown", "rst", "tablegen"}),
        triggers=(b"ensor", b"let description", *MLIR_MARKS),
        drifts=True,
    ),
    Check(
        f"{__name__}.worked.check:check_docstrings",
        RULES,
        ("kernel/example-type", "kernel/example-value"),
        languages=frozenset({"python"}),
        triggers=(b">>>", b"code-block::", b"```", b"==>"),
    ),
    Check(
        f"{__name__}.worked.check:check_schemas",
        RULES,
        ("kernel/example-type", "kernel/example-value"),
        languages=frozenset({"cpp"}),
        triggers=(*SCHEMA_MARKS, DOC_STRING_MARK),
        drifts=True,
    ),
    Check(
        f"{__name__}.formulas.check:check",
        RULES,
        FORMULA_RULES,
        languages=frozenset({"tablegen"}),
        triggers=(b"let description", b"let summary"),
        drifts=True,
    ),
    Check(
        f"{__name__}.formulas.check:check_schemas",
        RULES,
        FORMULA_RULES,
        languages=frozenset({"cpp"}),
        triggers=(*SCHEMA_MARKS, DOC_STRING_MARK),
        drifts=True,
    ),
    Check(
        f"{__name__}.formulas.check:check_text",
        RULES,
        FORMULA_RULES,
        languages=frozenset({"cpp", "doxygen", "markdown", "python", "rst"}),
        triggers=(*LATEX_MARKS, *EQUATION_MARKS),
    ),
    Check(
        f"{__name__}.formulas.rewrites:check",
        RULES,
        ("kernel/formula-value",),
        languages=frozenset({"cpp", "tablegen"}),
        triggers=(b") -> ", b") --> ", b") => ", b") ==> "),
    ),
    Check(
        f"{__name__}.stablehlo.check:check",
        RULES,
        FORMULA_RULES,
        languages=frozenset({"markdown"}),
        triggers=(b"# Constraints", b"# Semantics", b"* (C"),
    ),
    Check(
        f"{__name__}.lowerings.check:check",
        RULES,
        ("kernel/lowering", "kernel/formula-syntax", "kernel/formula-value"),
        languages=frozenset({"mlir"}),
        triggers=(b"CHECK-LABEL",),
    ),
    Check(
        f"{__name__}.linalg:check",
        RULES,
        ("kernel/linalg-doc", "kernel/linalg-body"),
        languages=frozenset({"markdown", "python", "yaml"}),
        triggers=(b"TensorDef(", b"cpp_op_name:", b"cpp_class_name:"),
    ),
    Check(
        f"{__name__}.gemmlowp:check",
        RULES,
        ("kernel/steps",),
        languages=frozenset({"cpp", "doxygen", "markdown", "rst"}),
        triggers=(b"matrix product of", b"range and cast"),
    ),
)
