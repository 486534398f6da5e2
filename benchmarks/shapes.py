"""Check that cost grows in line with size on awkward input: eight times the input, all rules."""

import argparse
import gc
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

import docwitness
from docwitness_rules.engine.run import check_example
from docwitness_rules.registry import all_rules
from docwitness_rules.report import Report
from docwitness_rules.rule import Example

Run = Callable[[], Report]

# The start of a file, what is repeated, and its end.
SHAPES = {
    "a.h": [
        ("// ", "We recieve teh rows ", "\n"),
        ("/** ", "@param a Data types supported: F16/F32. ", "*/ void f(int a);\n"),
        ("/** ", "@p gone ", "*/ void f(int a);\n"),
        ("", "/** @param gone It. */ void f(int a); ", "\n"),
        ("", "/** @param a Data types supported: F32. */\nvoid f(T a) { f(a); }\n", ""),
        ("/** @param a Data types supported: F32. */\nvoid f(T a) ", "{ if (a) ", "\n"),
        ("/** @param a It. */ void f", "(", "\n"),
        ("/** @param a It. */ void f(", "int a, ", "int b);\n"),
        ("/** @param a It. */ ", "template <", "\n"),
        ("", "namespace a { /** @param a It. */ ", "\n"),
        ("", "/* ", "\n"),
        ("/** ", "@code ", "*/\n"),
        ("/** ", "@ref a::b src/a/b.h ", "*/\n"),
        ("", 'R"x(', "\n"),
        ("// ", " ", "x\n"),
        ("// ", "a", "\n"),
    ],
    "a.py": [
        (
            "",
            'def f(a):\n    """Do.\n\n    Args:\n        b: Of dtype float32.\n    """\n    f(a)\n',
            "",
        ),
        ('def f(a):\n    """Do.\n\n', "    Args:\n", '    """\n'),
        ('def f(a):\n    """Do.\n\n    Args:\n', "        b: Defaults to 1.\n", '    """\n'),
        ('def f(a):\n    """Do.\n\n', "    :param ", '    """\n'),
        (
            'def f(a):\n    """Args:\n        a: Of dtype float32.\n    """\n    assert ',
            "(",
            "\n",
        ),
        ("", "def f(\n", '"""Args:"""\n'),
        ("", '"""', "\n"),
        ('def relu(a):\n    """Computes y = max(a, 0).', "\n", '    """\n'),
        ('def f(a):\n    """Do.\n\n    Args:\n        a (int): It.', "\n", '        b\n    """\n'),
        ("# ", "x = (a + ", "\n"),
    ],
    "a.md": [
        ("", "```c\nstd::string a;\n```\n", ""),
        ("", "```c\n", ""),
        ("```yaml\na: ", "{ ", "\n```\n"),
        ("```python\nf(", "a=1, ", ")\n```\n"),
        ("```c\n", "a<", ";\n```\n"),
        ("```c\n", "a", ";\n```\n"),
        ("", "[a](", "\n"),
        ("", "[", "\n"),
        ("", "`", "\n"),
        ("", "> ", "```\n"),
        ("", "# Title\n[a](#gone) [b](gone.md)\n", ""),
        ("", "the the ", "\n"),
        ("", "a/", "b.py\n"),
        ("", "\n", "```\n"),
        (
            "```mlir\n// %a: ",
            "[",
            '\n%r = "stablehlo.abs"(%a) : (tensor<i32>) -> tensor<i32>\n```\n',
        ),
    ],
    "a.rst": [
        ("", "a::\n ", ""),
        ("", ".. code:: c\n\n", ""),
        ("", ":", "\n"),
        ("", ":py:func:`", "\n"),
    ],
    "a.adoc": [
        ("", "[source,c]\n", ""),
        ("[source,c++]\n----\nfor_each(index in shape) ", "{", "\n----\n"),
        ("", "<<", "\n"),
    ],
    "a.tosac": [
        ("a = ", "(", "1;\n"),
        ("a = 1", " + 1", ";\n"),
        ("", "int f(int a) { return f(a); }\n", ""),
    ],
    "a.yaml": [
        ("", "doc: |\n ", ""),
        ("", "- ", "doc: a\n"),
        ("", "--- !LinalgOpConfig\ndoc: two 2D inputs\n", ""),
    ],
    "a.td": [("", "let description = [{ ", "\n"), ("", "[{}]", "\n")],
    "a.mlir": [
        ("func @f(%a: tensor<complex<f32>>) {\n", "// CHECK: [[A:%.+]] = mhlo.add %a, %a\n", "}\n")
    ],
    "a.xml": [("", "<!--", "\n"), ("", "<description ", "\n"), ("", "<operator>", "\n")],
    "a.sh": [("", "'", "\n"), ("", ' "', "\n")],
}
HUNK = "@@ -{0},1 +{0},1 @@\n-x = 1\n+# We recieve it.\n"
PATCHES: dict[str, Callable[[int], str]] = {
    "hunks": lambda size: (
        "--- a/a.py\n+++ b/a.py\n" + "".join(map(HUNK.format, range(1, size // 4, 10)))
    ),
    "files": lambda size: "".join(
        f"--- a/{n}.py\n+++ b/{n}.py\n{HUNK.format(1)}" for n in range(size // 70)
    ),
    "series": lambda size: "".join(
        f"--- a/a.py\n+++ b/a.py\n{HUNK.format(n)}" for n in range(1, size // 7, 10)
    ),
    "long path": lambda size: (
        "diff --git " + "a " * (size // 2) + "\nold mode 100644\nnew mode 100755\n"
    ),
    "mail": lambda size: "Subject: x\n\n" + " 1 file changed\n" * (size // 16),
    "call chain": lambda size: new_file(
        "a.py",
        'def f0(a):\n    """Do.\n\n    Args:\n        a: Of dtype float32.\n    """\n    f1(a)\n'
        + "".join(
            f"def f{n}(a):\n    f{n + 1}(a)\n    f{n // 2}(a)\n" for n in range(1, size // 40)
        ),
    ),
}
GROWTH = 8
# Linear growth gives 8, and quadratic 64. Below the floor, the ratio is noise.
MOST_RATIO = 20
FLOOR_SECONDS = 0.3
MOST_SECONDS = 30
MOST_BYTES = 2 * 2**30


def new_file(path: str, text: str) -> str:
    lines = text.removesuffix("\n").split("\n")
    return f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(lines)} @@\n+" + "\n+".join(lines) + "\n"


def repeated(path: str, shape: tuple[str, str, str], size: int) -> str:
    start, middle, end = shape
    return new_file(path, start + middle * (size // len(middle)) + end)


def as_patch(make: Callable[[int], str], size: int) -> Run:
    return partial(docwitness.lint, make(size))


def grown(rule: str, example: Example, path: str, span: tuple[int, int], size: int) -> Run:
    text, (start, end) = example.files[path], span
    part = text[start:end] + ("" if text.endswith("\n", 0, end) else " ")
    files = {**example.files, path: text[:start] + part * (size // len(part)) + text[start:]}
    return partial(check_example, rule, example._replace(files=files))


def example_cases() -> Iterator[tuple[str, Callable[[int], Run]]]:
    """Each rule on its first finding, of which the text, the lines or the file is repeated."""
    for rule in all_rules().values():
        example = next(example for example in rule.examples if example.findings)
        found = check_example(rule.id, example).findings[0]
        text = example.files[found.path]
        lines = list(accumulate(map(len, text.splitlines(keepends=True)), initial=0))
        start = lines[found.line - 1] + found.column - 1
        spans = {
            (start, start + len(found.text)): "text",
            (lines[found.line - 1], lines[found.end_line]): "lines",
            (0, len(text)): "file",
        }
        for span, part in spans.items():
            yield f"{rule.id} {part}", partial(grown, rule.id, example, found.path, span)


def cases() -> Iterator[tuple[str, Callable[[int], Run]]]:
    for name, make in PATCHES.items():
        yield name, partial(as_patch, make)
    for path, shapes in SHAPES.items():
        for shape in shapes:
            name = f"{path} {shape[0][-12:]!r} {shape[1][:30]!r}"
            yield name, partial(as_patch, partial(repeated, path, shape))
    yield from example_cases()


def cost(run: Run) -> tuple[float, str]:
    # Else a shape may pay for the garbage of those before it.
    gc.collect()
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        fault = "; ".join(failure.reason for failure in run().failures)
    except docwitness.InputError:
        fault = ""
    except KeyboardInterrupt:
        fault = "too slow"
    signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - start, fault


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bytes", type=int, default=25_000, help="the smaller size")
    parser.add_argument("--only", default="", help="run the shapes whose name has this text")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    faults = count = 0
    for name, make in (case for case in cases() if options.only in case[0]):
        cost(make(500))
        (small, _), (large, fault) = cost(make(options.bytes)), cost(make(GROWTH * options.bytes))
        if large > max(FLOOR_SECONDS, MOST_RATIO * small):
            fault = fault or "grows too fast"
        faults, count = faults + bool(fault), count + 1
        print(f"{name:62} {small:6.2f} s {large:6.2f} s {fault}", flush=True)
    print(f"{faults} of {count} shapes have a fault")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
