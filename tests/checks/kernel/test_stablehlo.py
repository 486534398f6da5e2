import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docwitness_rules.checks.kernel.stablehlo.cases import probe_texts, run_example
from docwitness_rules.ops.formulas.parser import parse
from docwitness_rules.ops.interpreter.interpreter import Interpreter
from docwitness_rules.ops.interpreter.notation import Notation
from support import scan_files

SECTION = """## stablehlo.dynamic_slice

### Semantics

{semantics}

### Inputs

| Name            | Type                       |
|-----------------|----------------------------|
| `operand`       | tensor                     |
| `start_indices` | variadic number of scalars |
| `slice_sizes`   | tensor constant            |

### Outputs

| Name     | Type   |
|----------|--------|
| `result` | tensor |

### Constraints

{constraints}
"""
SEMANTICS = """More formally, `result[i] = operand[first + i]` where:

* `last = shape(operand) - slice_sizes`.
* `first = clamp(0, start_indices, last)`."""


def scan(constraints="", semantics=""):
    text = SECTION.format(semantics=semantics, constraints=constraints)
    return scan_files({"spec.md": text}, "kernel")


@pytest.mark.parametrize(
    "constraints",
    [
        "* (C1) `0 <= slice_sizes <= shape(operand)`.",
        "* (C1) `same(type(start_indices...))`.",
        "* (C1) `R = rank(operand)`.\n* (C2) `size(start_indices) = R`.",
        "* (C1) `size(slice_sizes + slice_sizes) = 2 * rank(result)`.",
        "* (C1) If `rank(operand) = 1`, then `size(result) = slice_sizes[0]`.",
        "* (C1) `shape(result) = kept` where:\n  * `kept = min(slice_sizes, shape(operand))`.",
        "* (C1) `rank(result) = rank(operand) < 1 ? 0 : size(slice_sizes)`.",
        r"* (C1) 0 $\le$ dim(`operand`, `k`) for all `k` $\in$ [0, rank(`result`)).",
    ],
)
def test_a_true_constraint_holds(constraints):
    report = scan(constraints)
    assert not report.findings and not report.undecided


@pytest.mark.parametrize(
    ("formula", "rule", "fix"),
    [
        ("`slice_sizes < shape(operand)`", "value", "`slice_sizes <= shape(operand)`"),
        ("`0 < slice_sizes`", "value", "`0 <= slice_sizes`"),
        ("`shape(result) = shape(operand)`", "value", None),
        ("`rank(result = rank(operand)`", "syntax", None),
        ("`rank(result) = rank(operand)", "syntax", None),
        ("`is_unique(start_indices slice_sizes)`", "syntax", None),
        ("`size(slice_size) = rank(operand)`", "name", "slice_sizes"),
        ("`rank(result) = rank(result)`", "name", None),
    ],
)
def test_a_wrong_constraint_is_reported(formula, rule, fix):
    findings = scan(f"* (C1) {formula}.").findings
    assert [(f.rule, f.fix) for f in findings] == [(f"kernel/formula-{rule}", fix)]


@pytest.mark.parametrize(
    "constraints",
    [
        "* (C1) `operand` is small enough.",
        "* (C1) `is_prime(size(operand))`.",
        "* (C1) If `rank(operand) = 9`, then `1 = 2`.",
        "* If the moon is full:\n  * (C1) `1 = 2`.",
        "* (C1) `size(range(10000000000)) = 1`.",
        f"* (C1) `{'(' * 500}1{')' * 500} = 2`.",
    ],
)
def test_a_constraint_that_cannot_run_is_undecided(constraints):
    report = scan(constraints)
    assert not report.findings and len(report.undecided) == 1


def test_semantics_run_against_the_reference_kernel():
    right = scan(semantics=SEMANTICS)
    assert not right.findings and not right.undecided
    [finding] = scan(semantics=SEMANTICS.replace(") - slice", ") + slice")).findings
    assert finding.witness.expected != finding.witness.actual
    assert finding.fix == SEMANTICS.removeprefix("More formally, ").removesuffix(".")


def test_a_step_without_a_value_is_reported_even_if_the_rest_is_prose():
    [finding] = scan(semantics="It stops at `last = shape(operand) - result`.").findings
    assert finding.text == "shape(operand) - result"


@pytest.mark.parametrize(
    ("formula", "wrong"),
    [
        (r"x \in [0, 1)", False),
        (r"x \in ]0, 1[", False),
        (r"\left\{ x \right.", False),
        (r"\left( x )", False),
        (r"\frac{a}{b", True),
        (r"f(x]", True),
    ],
)
def test_brackets_in_latex(formula, wrong):
    findings = scan_files({"a.rst": f"So :math:`{formula}` holds.\n"}, "kernel").findings
    assert [f.text for f in findings] == [formula] * wrong


def test_latex_marks_in_code_are_no_formula():
    assert not scan_files({"a.py": 'ROLE = ":math:`f(x`"\n'}, "kernel").findings


@pytest.mark.parametrize("text", probe_texts())
def test_each_probe_is_valid(text):
    assert len(run_example(text)) == 1


def combine(parts):
    return st.builds(
        lambda a, b, sign: (f"({a[0]} {sign} 2 * -{b[0]})", a[1] + int(f"{sign}2") * -b[1]),
        parts,
        parts,
        st.sampled_from("+-"),
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.recursive(st.integers(0, 99).map(lambda n: (str(n), n)), combine, max_leaves=8))
def test_the_parser_keeps_precedence(case):
    text, value = case
    assert Interpreter(Notation()).evaluate(parse(text), {}) == value


RESHAPE = """ = operand[j]` where `i` and `j` have the same position in the lexicographic ordering
of `index_space(result)` and `index_space(operand)`"""
DOT_INPUTS = "rhs " + " ".join(
    f"{side}_{kind}_dimensions" for side in ("lhs", "rhs") for kind in ("batching", "contracting")
)
DOT = """ = total` where:

* `lb = lhs_batching_dimensions`, `lc = lhs_contracting_dimensions`.
* `rb = rhs_batching_dimensions`, `rc = rhs_contracting_dimensions`.
* `lf = [a for a in axes(operand) and a not in lb and a not in lc]`.
* `rf = [a for a in axes(rhs) and a not in rb and a not in rc]`.
* `b + m + n = i` where `size(b) = size(lb)`, `size(m) = size(lf)` and `size(n) = size(rf)`.
* `p = transpose(operand, lb + lf + lc)`, `q = transpose(rhs, rb + rf + rc)`.
* `u = slice(p, b + m + [:, ..., :])`, `v = slice(q, b + n + [:, ..., :])`.
* `total = reduce(inputs=[multiply(u, v)], init_values=[constant(0, element_type(result))],
  dimensions=range(size(lc)), body=lambda x, y: add(x, y))`"""
GATHER_INPUTS = "ids offset_dims collapsed_slice_dims start_index_map index_vector_dim slice_sizes"
GATHER = """ = operand[first + within]` where:

* `outer = [a for a in axes(result) and a not in offset_dims]`.
* `b = i[outer...]`.
* `start` is defined as:
  * `ids[b0, ..., :, ..., bN]` where `b` are individual elements in `b` and `:` is inserted at the
    `index_vector_dim` index, if `index_vector_dim < rank(ids)`.
  * `[ids[b]]` otherwise.
* For `d` in `axes(operand)`,
  * `first[d] = clamp(0, start[k], dim(operand, d) - slice_sizes[d])` if `d = start_index_map[k]`.
  * `first[d] = 0` otherwise.
* `o = i[offset_dims...]`.
* `within = [o0, ..., 0, ..., oN]` where `o` are individual elements in `o`, and `0` is inserted at
  indices from `collapsed_slice_dims`"""


@pytest.mark.parametrize(
    ("op", "inputs", "relation", "old", "new"),
    [
        (
            "transpose",
            "permutation",
            " = operand[j]` where `i[d] = j[permutation[d]]`",
            "permutation[d]",
            "d",
        ),
        (
            "reverse",
            "dimensions",
            " = operand[j]` where:\n\n* `j[d] = dim(operand, d) - 1 - i[d]` if `d in dimensions`."
            "\n* `j[d] = i[d]` otherwise",
            " - 1",
            "",
        ),
        (
            "broadcast_in_dim",
            "broadcast_dimensions",
            " = operand[j]` where for all `d` in `axes(operand)`:\n\n* `j[d] = 0` if "
            "`dim(operand, d) = 1`.\n* `j[d] = i[broadcast_dimensions[d]]` otherwise",
            "broadcast_dimensions[d]",
            "d",
        ),
        (
            "pad",
            "padding_value edge_padding_low edge_padding_high interior_padding",
            "` is defined as:\n\n* `operand[j]` if "
            "`i = edge_padding_low + j * (1 + interior_padding)`.\n* `padding_value` otherwise",
            "_low",
            "_high",
        ),
        ("reshape", "", RESHAPE, "`index_space(result)`", "`index_space(operand)`"),
        ("dot_general", DOT_INPUTS, DOT, "constant(0", "constant(1"),
        ("gather", GATHER_INPUTS, GATHER, "- slice_sizes[d]", "+ slice_sizes[d]"),
    ],
)
def test_an_index_that_a_relation_gives_is_searched_for(op, inputs, relation, old, new):
    def scan_relation(text):
        page = SECTION.format(semantics=f"More formally, `result[i]{text}.", constraints="")
        head, _, rest = page.replace("dynamic_slice", op).partition("| `start_indices`")
        rows = "".join(f"| `{name}` | tensor |\n" for name in inputs.split())
        return scan_files({"spec.md": head + rows + rest[rest.index("\n#") :]}, "kernel")

    report = scan_relation(relation)
    assert report.coverage["kernel"] == {"holds": 1, "contradicted": 0, "undecided": 0}
    [finding] = scan_relation(relation.replace(old, new)).findings
    assert finding.rule == "kernel/formula-value"
