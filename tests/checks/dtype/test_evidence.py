import pytest

from checks.dtype.fixtures import arm, cpp, decided, outcome, python
from support import scan_files

BOTH = "Of type float32 or float64."
TOO_WIDE = [("too-wide", "x", "float32")]
UNDECIDED = [("undecided", "x")]


@pytest.mark.parametrize(
    "body",
    [
        "assert(x.dtype() == kFloat32);",
        'CHECK(x.dtype == DType::Float32) << "no";',
        "ICHECK_EQ(x.data_type(), DT_FLOAT);",
        'OP_REQUIRES(context, x.dtype() == DT_FLOAT, errors::InvalidArgument("no"));',
        'if (x.dtype() != kFloat32) throw std::runtime_error("no");',
        'if (x.dtype() != kFloat32) LOG(FATAL) << "no";',
        "if (x.dtype() != kFloat32) return -EINVAL;",
        "if (x.dtype() != kFloat32) return -1;",
        "if (x.dtype() != kFloat32) { return false; }",
        'if (x.dtype() != kFloat32) return Status::InvalidArgument("no");',
        'if (x.dtype() != kFloat32) return InvalidArgument("no ", x.dtype());',
        "switch (x.type) { case kTfLiteFloat32: break; default: return kTfLiteError; }",
        "const auto type = x.dtype(); const bool ok = type == kFloat32; assert(ok);",
        "if (!is_single(x.dtype())) abort();",
        "if (check(x) != 0) return -1;",
        "int status = check(x); if (status) return status;",
        'TORCH_CHECK(x.scalar_type() == at::kFloat, "no");',
    ],
)
def test_ordinary_cpp_guards(body):
    top = """bool is_single(DType t) { return t == kFloat32; }
    int check(const Tensor& t) { if (t.dtype() != kFloat32) return -1; return 0; }"""
    assert outcome(cpp(f"{body}\nreturn 0;", BOTH, top)) == TOO_WIDE


@pytest.mark.parametrize(
    "body",
    [
        "assert x.dtype == 'float32'",
        "if str(x.dtype) not in KNOWN:\n    raise TypeError",
        "x = np.asarray(x)\nif x.dtype != np.float32:\n    raise TypeError",
        "if x is not None:\n    assert x.dtype is torch.float",
        "for one in (x, mode):\n    assert one.dtype == np.float32",
        "kernel = {np.float32: fast}[x.dtype]",
        "match x.dtype:\n    case np.float32:\n        pass\n    case _:\n        raise TypeError",
        "def check(y):\n    assert y.dtype == np.float32\ncheck(x)",
        "require(array=x)",
        "checks.require(x, wide=False)",
    ],
)
def test_ordinary_python_guards(body):
    top = "from . import checks\nfrom pkg.checks import require\nKNOWN = ('float32',)"
    checks = (
        "def require(array, wide=False):\n"
        "    assert array.dtype in (['float32', 'float64'] if wide else ['float32'])\n"
    )
    assert outcome(python(body, BOTH, top) | {"pkg/checks.py": checks}) == TOO_WIDE


@pytest.mark.parametrize(
    "body",
    [
        "x = x.astype('float32')\nassert x.dtype == np.float32",
        "x = np.asarray(x, dtype=np.float32)\nassert x.dtype == np.float32",
        "if mode:\n    assert x.dtype == np.float32",
        "assert mode.dtype == np.float32",
        "assert x.dtype in unknown.TYPES",
        "try:\n    assert x.dtype == np.float32\nexcept AssertionError:\n    pass",
        "print(",
    ],
)
def test_what_shows_nothing_is_undecided(body):
    assert outcome(python(body, BOTH)) == UNDECIDED


def test_a_type_that_reaches_an_unseen_check_is_not_reported_as_omitted():
    guard = "assert x.dtype in ('float32', 'int8')\n"
    assert outcome(python(guard + "lib.validate(x)", "Of dtype float32.")) == UNDECIDED
    seen = python(guard + "if x.dtype == 'float32':\n    lib.validate(x)", "Of dtype float32.")
    assert outcome(seen) == [("too-narrow", "x", "int8 or float32")]


def test_a_function_may_promise_less_than_its_helper_takes():
    top = "def pad(y):\n    assert y.dtype in ('float32', 'int8')"
    assert outcome(python("y = pad(x)\nreturn y + 1", "Of dtype float32.", top)) == UNDECIDED
    assert outcome(python("return pad(x)", "Of dtype float32.", top))[0][0] == "too-narrow"


def test_a_helpers_list_does_not_widen_the_functions_own():
    top = "def pad(y):\n    assert y.dtype in ('float32', 'int8')"
    body = "if mode:\n    x = pad(x)\nassert x.dtype == 'float32'"
    assert outcome(python(body, "Of dtype float32.", top)) == UNDECIDED


def test_a_constant_argument_chooses_the_branch():
    kernel = """Status check(const ITensorInfo *t, Mode mode) {
        if (mode == Mode::NEGATE) { ALLOW(t, $F32, $S32); } else { ALLOW(t, $F32); }
        return Status{}; }"""
    assert decided(arm("TRY(check(a, Mode::EXP));", kernel, a="F32")) == []
    negate = arm("TRY(check(a, Mode::NEGATE));", kernel, a="F32")
    assert outcome(negate) == [("too-narrow", "a", "S32/F32")]


def test_none_is_not_zero():
    top = "def check(y, axis=0):\n    assert axis is None or y.dtype == 'float32'"
    assert outcome(python("check(x)", BOTH, top)) == TOO_WIDE


def test_an_error_that_the_caller_ignores_rules_nothing_out():
    fast = "Status check(const ITensorInfo *t) { ALLOW(t, $F32); return Status{}; }"
    body = "ALLOW(a, $F16, $F32); if (bool(check(a))) { use_fast(); }"
    assert decided(arm(body, fast, a="F16/F32")) == []


def test_a_guard_on_an_optional_tensor_stays_conditional():
    body = "ALLOW(a, $F16, $F32); if (mask != nullptr) { ALLOW(mask, $U8); ALLOW(a, $F32); }"
    assert outcome(arm(body, a="F16/F32", mask="S8")) == [("too-wide", "mask", "U8")]


def test_a_switch_narrows_a_guard():
    body = """ALLOW(a, $U8, $F16, $F32);
    switch (a->data_type()) { case $F16: case $F32: break; default: ARM_COMPUTE_ERROR("no"); }"""
    assert decided(arm(body, a="F16/F32")) == []
    assert outcome(arm(body, a="U8/F16/F32")) == [("too-wide", "a", "F16/F32")]


def test_a_selector_table_narrows_a_guard():
    table = """const std::vector<Kernel> available_kernels = {
        {"f32", [](const Data &data) { return data.dt == $F32; }, run}};"""
    body = """ALLOW(a, $U8, $F32);
    const auto *uk = get_implementation(TypeSelectorData{a->data_type(), isa});
    DENY(uk == nullptr);"""
    assert outcome(arm(body, table, a="U8/F32")) == [("too-wide", "a", "F32")]


def test_a_zero_in_a_dispatch_table_narrows_a_guard():
    body = """static const func_t funcs[] = {run<uchar>, 0, run<ushort>};
    CV_Assert(x.depth() <= CV_16U); const func_t func = funcs[x.depth()]; CV_Assert(func != 0);"""
    assert decided(cpp(body, "CV_8U or CV_16U image.", parameters="InputArray x")) == []


def test_a_local_descriptor_is_a_list_in_disguise():
    body = "TensorInfo want(a->clone()->set_data_type($S16)); SAME(&want, a);"
    assert outcome(arm(body, a="S32")) == [("too-wide", "a", "S16")]


def test_the_shape_of_a_tensor_does_not_carry_its_type():
    body = "ALLOW(a, $U8); TensorInfo wide(a->tensor_shape(), 1, $F32); ALLOW(&wide, $F32);"
    assert decided(arm(body, a="U8")) == []


def test_a_converted_copy_is_not_the_parameter():
    body = "Mat m = x.getMat(); m.convertTo(m, CV_32F); CV_Assert(m.depth() == CV_32F);"
    assert outcome(cpp(body, "CV_8U image.", parameters="InputArray x")) == UNDECIDED


def test_an_output_has_the_type_that_it_is_created_with():
    files = cpp("x.create(3, 3, CV_64FC1);", "CV_32FC1 result.", parameters="OutputArray x")
    assert outcome(files) == [("too-wide", "x", "CV_64FC1")]


def test_a_callee_also_narrows_what_was_tied_to_its_argument():
    helper = "Status check(const ITensorInfo *t) { ALLOW(t, $F32); return Status{}; }"
    files = arm("SAME(a, b); TRY(check(a));", helper, a="F32", b="F16/F32")
    assert outcome(files) == [("too-wide", "b", "F32")]


def test_builds_are_united_and_the_message_says_so():
    body = "#ifdef WIDE\nALLOW(a, $S32, $S64);\n#else\nALLOW(a, $S32);\n#endif"
    assert decided(arm(body, a="S32/S64")) == []
    [finding] = scan_files(arm(body, a="S32"), "dtype").findings
    assert finding.message.endswith("also accepts S64 in some builds")


def test_parameters_match_by_position_unless_their_names_are_shuffled():
    files = arm("ALLOW(a, $U8); ALLOW(b, $F32);", a="U8", b="F32")
    renamed = files["Op.cpp"].replace("*a,", "*src,").replace("(a,", "(src,")
    assert decided(files | {"Op.cpp": renamed}) == []
    shuffled = files["Op.cpp"].replace("*a, const ITensorInfo *b", "*b, const ITensorInfo *a")
    assert outcome(files | {"Op.cpp": shuffled}) == [("undecided", "a"), ("undecided", "b")]


def test_overloads_members_and_aliases_across_files():
    files = {
        "Layer.h": """class Layer {
            /** @param in Data types supported: F32 */
            void configure(ITensor *in);
            void configure(const Context &context, ITensor *in);
            std::unique_ptr<Shortcut> _kernel; };""",
        "Layer.cpp": """void Layer::configure(ITensor *in) { configure(current(), in); }
            void Layer::configure(const Context &context, ITensor *in)
            { _kernel->configure(in->info()); }""",
        "Kernel.h": "class Base {};\nclass Kernel : public Base {};\nusing Shortcut = Kernel;\n",
        "Base.cpp": "void Base::configure(int n) { throw 1; }\n"
        "void Base::configure(ITensorInfo *t)\n{\n    assert(t->data_type() == DataType::U8);\n}\n",
    }
    [finding] = scan_files(files, "dtype").findings
    assert (finding.fix, finding.witness[:2]) == ("U8", ("Base.cpp", 4))


def test_a_virtual_method_is_enforced_in_its_subclass():
    files = {
        "api.hpp": "class Blur {\n/** @param x CV_8UC1 image. */\n"
        "virtual void apply(InputArray x) = 0;\n};\n",
        "impl.cpp": "class Impl : public Blur {\n"
        "void apply(InputArray y) { CV_Assert(y.type() == CV_32FC1); }\n};\n",
    }
    assert outcome(files) == [("too-wide", "x", "CV_32FC1")]


def test_findings_of_one_guard_share_a_cause_that_outlives_edits_above_it():
    def causes(helpers):
        files = arm("SAME(a, b);\nALLOW(a, $F32);", helpers, a="U8", b="U8")
        return [finding.cause for finding in scan_files(files, "dtype").findings]

    first, second = causes("")
    assert first == second and causes("\n\n") == [first, second]


@pytest.mark.parametrize(
    "body",
    ["{" * 3000 + "}" * 3000, "f(" * 3000 + "x" + ")" * 3000 + ";", "op(x); again(x);", "if ("],
)
def test_awkward_code_is_undecided(body):
    assert outcome(cpp(body, BOTH, "void again(Tensor t) { op(t); }")) == UNDECIDED


def test_lists_that_double_with_each_line_are_given_up():
    body = "t = [x]\n" + "t = [t, t]\n" * 80 + "use(t)\nassert x.dtype in T80"
    top = "T0 = ['float32']\n" + "".join(f"T{n + 1} = [T{n}, T{n}]\n" for n in range(80))
    assert outcome(python(body, BOTH, top)) == UNDECIDED


def test_a_helper_that_sees_one_tensor_does_not_refute_same_as():
    files = arm("ALLOW(a, $F32); TRY(Copy::validate(b));", a="F32", b="same as @p a")
    helper = arm("ALLOW(b, $U8, $F32);", b=None)["Op.cpp"].replace("Op::", "Copy::")
    assert outcome(files | {"Copy.cpp": helper}) == [("undecided", "b")]


def test_a_list_counts_though_a_helper_has_said_the_same():
    top = "def pad(y):\n    assert y.dtype in ('float32', 'int8')"
    body = "pad(x)\ncheck_dtype(x.dtype, 'x', ['float32', 'int8'], 'op')"
    files = python(body, "Of dtype float32.", f"import paddle\n{top}")
    assert outcome(files) == [("too-narrow", "x", "int8 or float32")]


@pytest.mark.parametrize(
    ("label", "expected"),
    [("$F32", ("undecided", "src")), ("Layout::NHWC", ("too-narrow", "src", "All"))],
)
def test_a_kernel_that_switches_on_types_as_it_runs_does_not_take_all(label, expected):
    run = f"void Op::run() {{ switch (_kind) {{ case {label}: break; default: abort(); }} }}"
    assert outcome(arm("DENY(src->data_type() == $UNKNOWN);", run, src="F32")) == [expected]


@pytest.mark.parametrize(
    "top", ["type Alias = int", "def first[T](items: list[T]) -> T: ...", "s = f'{d['k']}'"]
)
def test_python_that_is_newer_than_the_interpreter(top):
    body = f"{top}\nassert x.dtype == np.float32"
    assert outcome(python(body, BOTH, top)) == TOO_WIDE


def test_a_callee_behind_a_re_export():
    files = python("pkg.require(x)", BOTH, "import pkg") | {
        "pkg/__init__.py": "from .checks import *\n",
        "pkg/checks.py": "def require(t):\n    assert t.dtype == np.float32\n",
    }
    assert outcome(files) == TOO_WIDE


MODES = """Status gemm(const ITensorInfo *a, const ITensorInfo *b, const Plan &plan) {
    ALLOW(b, $BFLOAT16, $F16, $F32);
    if (is_fast(plan.format)) { ALLOW(b, $BFLOAT16); } else { SAME(a, b); }
    return Status{}; }
Status check(const ITensorInfo *a, const ITensorInfo *b, const Options &options) {
    const Plan plan = plan_for(options);
    return gemm(a, b, plan); }"""


@pytest.mark.parametrize(
    ("options", "expected"),
    [("", ("undecided", "b")), (", _options", ("wrong-same-as", "b", "BFLOAT16/F16/F32"))],
)
def test_a_mode_that_the_caller_leaves_at_its_default_shows_no_type(options, expected):
    body = f"ALLOW(a, $F16, $F32); TRY(check(a, b{options}));"
    assert outcome(arm(body, MODES, a="F16/F32", b="same as @p a")) == [expected]


@pytest.mark.parametrize(
    ("kernel", "expected"), [("BlurKernel", "too-narrow"), ("ConvolutionKernel", "undecided")]
)
def test_a_function_may_promise_less_than_a_general_kernel_takes(kernel, expected):
    blur = arm(f"TRY({kernel}::validate(a));", a="F32")
    files = {path.replace("Op", "Blur"): text.replace("Op", "Blur") for path, text in blur.items()}
    source = arm("ALLOW(a, $F16, $F32);", a=None)["Op.cpp"].replace("Op::", f"{kernel}::")
    assert outcome(files | {f"{kernel}.cpp": source})[0][0] == expected


def test_a_method_that_is_only_tried_does_not_bound_the_function():
    files = arm("if (bool(Fast::validate(a)) || bool(Slow::validate(a))) use();", a="U8/F16/F32/S8")
    for name in ("Fast", "Slow"):
        source = arm("ALLOW(a, $U8, $F16, $F32);", a=None)["Op.cpp"]
        files[f"{name}.cpp"] = source.replace("Op::", f"{name}::")
    files = {path: text.replace("Op", "Pick") for path, text in files.items()}
    assert outcome(files) == [("undecided", "a")]


@pytest.mark.parametrize(
    ("own", "shared", "expected"),
    [
        ("ALLOW(a, $U8);", "$U8, $F32", ("undecided", "b")),
        ("", "$U8", ("wrong-same-as", "b", "U8/F32")),
    ],
)
def test_a_helper_for_more_types_than_its_caller_does_not_refute_same_as(own, shared, expected):
    helper = arm(f"ALLOW(a, {shared}); ALLOW(b, $U8, $F32);", a=None, b=None)["Op.cpp"]
    helper = helper.replace("Op::validate", "validate_both")
    files = arm(f"{own} TRY(validate_both(a, b));", helper, a="U8", b="same as @p a")
    assert outcome(files) == [expected]
