import random

import pytest

from docwitness_rules.code.cpp.conditionals import glance_at_conditionals, read_conditionals
from docwitness_rules.registry import rules_named
from support import scan_files


def found(path, text):
    return [finding.text for finding in scan_files({path: text}, *rules_named("copy")).findings]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#ifndef A_POOL_H\n#define A_POOL_H\n#endif /* ! B_CONV_H */\n", ["B_CONV_H"]),
        ("#ifdef USE_GPU\n#endif\n#ifdef WITH_MKL\n#endif // USE_GPU\n", ["USE_GPU"]),
        ("#ifdef USE_GPU\n#endif\n#if !defined(API)\n#define API\n#endif // USE_GPU\n", []),
        ("#ifdef NN_USE_GPU\n#endif // GPU\n", []),
        ("#ifdef USE_GPU\n#else\n#endif // !defined(USE_GPU)\n", []),
        ("#if USE_GPU\n#elif WITH_MKL\n#endif // WITH_MKL\n", []),
        ("#if USE_GPU && \\\n  WITH_MKL\n#endif // WITH_MKL\n#if WITH_MKL\n#endif\n", []),
        ("#if __cplusplus > 201703L\n#endif // modern compilers\n", []),
        ("#ifndef POOL_H\n/*\n#if OTHER\n*/\n#endif // POOL_H\n", []),
        ("#endif // CONV_H\n", []),
    ],
)
def test_endif(text, expected):
    assert found("pool.h", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("namespace nn {\nnamespace ops {\n} // namespace nn\n} // namespace ops\n", ["nn", "ops"]),
        ("namespace {\n} // end namespace ops\n", ["ops"]),
        ("namespace {\n} // namespace anonymous\n", []),
        ("namespace nn { namespace ops {\n}} // namespace nn::ops\n", []),
        ("namespace nn { namespace ops {\n}} // namespace ops\n", []),
        ("namespace NN_NAMESPACE {\n} // namespace torch\n", []),
        ("namespace nn {\nOPEN(ops)\n} // namespace ops\n} // namespace nn\n", []),
    ],
)
def test_namespace(text, expected):
    assert found("pool.h", text) == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("pool.c", "/* Copyright.\n * File: conv.c\n */\n", ["conv.c"]),
        ("pool.py", '"""conv.py - pooling"""\n', ["conv.py"]),
        ("_pool.py", '"""pool.py - pooling"""\n', []),
        ("pool.c", "/* It is built like\n * conv.c\n */\n", []),
        ("pool.c", "int x;\n// conv.c\n", []),
        ("build.sh", "# conv.py\n", []),
    ],
)
def test_banner(path, text, expected):
    assert found(path, text) == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.md", "[iota](https://x.org/s#gather), https://x.org/s#iota\n", ["iota"]),
        ("a.md", "[`conv2d`](https://x.org/nn.conv3d.html)\n", ["conv2d"]),
        ("a.md", "[train.py](https://x.org/export.py)\n", ["train.py"]),
        ("a.rst", ":func:`max_pool <nn.avg_pool>`\n", ["max_pool"]),
        ("a.rst", ":class:`qml.H <pennylane.H>`\n", []),
        ("a.md", "[here](https://x.org/s#gather)\n", []),
        ("a.md", "[max_pool](https://x.org/nn.max_pool2d.html)\n", []),
        ("a.md", "```\n[conv2d](conv3d)\n```\n", []),
    ],
)
def test_link_text(path, text, expected):
    assert found(path, text) == expected


@pytest.mark.parametrize(
    ("one", "other", "summary", "body", "expected"),
    [
        ("rot_z", "rot_y", "Make a z-axis rotation.", "pass", ["z"]),
        ("read_model", "write_model", "Read the whole model.", "pass", ["Read"]),
        ("print_model", "dump_model", "Print the whole model.", "pass", []),
        ("max_pool", "min_pool", "Take the max of each window.", "return -max(-x)", []),
        ("max_pool", "min_pool", "Take the max or the min.", "pass", []),
    ],
)
def test_summary(one, other, summary, body, expected):
    text = "".join(f'def {name}(x):\n    """{summary}"""\n    {body}\n' for name in (one, other))
    assert found("ops.py", text) == expected


def test_summary_of_an_op():
    text = 'def D : Dialect { let name = "d"; }\n' + "".join(
        f'def {name}Op : Op<D, "{name}"> {{\n  let summary = "Elementwise floor";\n}}\n'
        for name in ("floor", "ceil")
    )
    findings = scan_files({"Ops.td": text}, "copy").findings
    assert [(finding.line, finding.witness.line) for finding in findings] == [(6, 3)]


def test_each_endif_is_paired_with_its_if():
    choose = random.Random(1)
    for _ in range(50):
        lines, opened = [], []
        for number in range(30):
            if opened and choose.random() < 0.5:
                lines.append(f"#endif // {opened.pop()}")
            else:
                opened.append(f"M{number}")
                lines.append(f"# {choose.choice(['if', 'ifdef', 'ifndef'])} M{number} // why")
        text = "\n".join(lines)
        pairs = read_conditionals(text)
        assert pairs == glance_at_conditionals(text)
        assert [pair.tail for pair in pairs] == [f" // {pair.conditions[0]}" for pair in pairs]
        assert len(pairs) == text.count("#endif")


@pytest.mark.parametrize(
    ("line", "body", "expected"),
    [
        ("The weight tensor of batch_norm.", "pass", ["batch_norm"]),
        ("Then `nn.batch_norm()` turns it off.", "pass", []),
        ("See batch_norm for the details.", "pass", []),
        ("The weight tensor of batch_norm.", "return batch_norm(x)", []),
    ],
)
def test_name(line, body, expected):
    text = f'def batch_norm(x):\n    """One.\n\n    {line}\n    """\n'
    text += f'def layer_norm(x):\n    """Two.\n\n    {line}\n    """\n    {body}\n'
    assert found("ops.py", text) == expected


def test_words_of_function_names_must_be_alternatives():
    text = "".join(f'def {word}_size(x):\n    """Size of the box."""\n' for word in ("box", "ball"))
    assert found("ops.py", text) == []
    assert found("ops.py", f"{text}box_count = ball_count\n") == ["box"]


def documented(**docs):
    return "".join(f'def {name}(x):\n    """{doc}"""\n' for name, doc in docs.items())


def test_a_name_of_one_word_needs_a_third_definition():
    line = "Step {}.\n\n    The graph before {} is applied."
    docs = {"fuse": line.format(1, "fuse"), "merge": line.format(2, "fuse")}
    assert found("ops.py", documented(**docs)) == []
    assert found("ops.py", documented(**docs, split=line.format(3, "split"))) == ["fuse"]


def test_a_name_spelt_as_words():
    line = "Step {}.\n\n    The circuit that gets the cancel inverses pass."
    text = documented(cancel_inverses=line.format(1), merge_rotations=line.format(2))
    assert found("ops.py", text) == ["cancel inverses"]


def test_swapped_summaries():
    rows, columns = "Count each row once.", "Count every column."
    assert found("a.py", documented(row_count=columns, column_count=rows)) == ["column", "row"]
    assert found("a.py", documented(row_count=rows, column_count=columns)) == []


@pytest.mark.parametrize(("other", "expected"), [("Add", ["Multiply"]), ("Scale", [])])
def test_comment_of_a_branch(other, expected):
    branch = "  case Kind::{}:\n    // Multiply both bounds to scale.\n    run();\n"
    assert found("a.cpp", branch.format("Mul") + branch.format(other)) == expected


@pytest.mark.parametrize(("name", "expected"), [("blur", ["Resize tests"]), ("resize_2d", [])])
def test_section_in_words(name, expected):
    section = (
        "\n\n# Resize tests\n# ------------\n\ndef test_{0}_up(): ...\ndef test_{0}_down(): ...\n"
    )
    assert found("a.py", section.format("resize") + section.format(name)) == expected


@pytest.mark.parametrize(
    ("path", "expected"), [("ch03.md", ["Chapter 4"]), ("ch04.md", []), ("part3.md", [])]
)
def test_number_in_a_title(path, expected):
    assert found(path, "# Chapter 4: Passes\n") == expected


@pytest.mark.parametrize(
    ("path", "name", "body", "expected"),
    [
        ("avg.py", "AveragePooling", "pass", ["Max"]),
        ("avg.py", "AveragePooling", "reduce = max", []),
        ("max_3d.py", "AveragePooling", "pass", []),
    ],
)
def test_twin_in_another_file(path, name, body, expected):
    source = 'class {}:\n    """Max pooling for spatial data."""\n    {}\n'
    files = {"max.py": source.format("MaxPooling", "pass"), path: source.format(name, body)}
    assert [finding.text for finding in scan_files(files, "copy").findings] == expected


def test_twin_of_the_same_name():
    source = 'def head(x):\n    """Makes the head of a RegNet."""\n'
    findings = scan_files({"regnet.py": source, "convnext.py": source}, "copy").findings
    assert [(f.path, f.witness.path) for f in findings] == [("convnext.py", "regnet.py")]


@pytest.mark.parametrize(
    ("comment", "one", "other", "expected"),
    [
        ("/// Extent of the tile in rows.", "int extent_row;", "int extent_column;", ["rows"]),
        ("// Gather along the stride.", "void gather();", "void scatter();", ["Gather"]),
        ("/// Load a binary file.", "void LoadFromFile();", "void SaveToFile();", ["Load"]),
        ("/// Assign it to a primitive.", "void addPrimitive();", "void place();", []),
        ("/// Get it from the id map.", "int AutoGrownIndex();", "int IndexFromId(T x);", []),
        ("/// Apply the object's kernel.", "void run_s16();", "void run_u16();", []),
        ("// Gather along the stride.", "void gather();", "\nvoid scatter();", []),
    ],
)
def test_summary_in_cpp(comment, one, other, expected):
    assert found("a.h", f"{comment}\n{one}\n\n{comment}\n{other}\n") == expected


def test_a_summary_that_names_the_sibling_is_reported_once():
    text = documented(max_pool="Applies max_pool to x.", avg_pool="Applies max_pool to x.")
    assert found("a.py", text) == ["max"]


@pytest.mark.parametrize(
    ("one", "other", "text", "expected"),
    [
        ("keys_in", "values_in", "Buffer of input keys.", ["keys"]),
        ("x_min", "x_max", "The min or max of x.", []),
        ("output_bias", "forget_bias", "Of shape [output_size].", []),
        ("x_stride_x", "y_stride_x", "Stride in X.", []),
    ],
)
def test_entry(one, other, text, expected):
    doc = f"Sort.\n\n    Args:\n        {one}: {text}\n        {other}: {text}\n    "
    assert found("a.py", documented(sort=doc)) == expected


def test_a_twin_that_the_file_calls_is_no_original():
    doc = 'def count():\n    """Counts all the JAX devices."""\n'
    files = {"jax/devices.py": doc, "devices.py": f"{doc}    return backend.count()\n"}
    assert scan_files(files, "copy").findings == []


def test_a_file_that_was_moved_is_no_twin():
    source = 'class Graph:\n    """Holds the nodes of the EVT tree."""\n'
    files = {"old/backend/evt/graph.py": source, "new/fusion/graph.py": source}
    assert scan_files(files, "copy").findings == []


def test_an_operator_is_what_its_twin_says():
    doc = "/// Take bitwise and of two values.\n"
    assert found("a.h", f"{doc}T bitwise_and(T a, T b);\n{doc}T operator&(T a, T b);\n") == []


def test_a_banner_without_a_final_newline():
    assert found("Pool.cpp", "//===- Conv.cpp - Pooling -----===//") == ["Conv.cpp"]


@pytest.mark.parametrize(("summary", "count"), [("Check it against", 0), ("Check it on", 1)])
def test_a_summary_may_name_the_sibling_that_it_is_measured_by(summary, count):
    source = "".join(f'def add_{x}():\n    """{summary} the CPU."""\n' for x in ("cpu", "gpu"))
    assert len(scan_files({"a.py": source}, "copy").findings) == count
