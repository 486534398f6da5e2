"""Guides as projects write them: each true one beside a false one of its form."""

import pytest

from docwitness_rules.evidence import Evidence
from support import scan_files

PARSER = (
    "import argparse\np = argparse.ArgumentParser()\np.add_argument('--epochs', default=10)\n"
    "p.add_argument('--arch', choices=['resnet', 'vit'])\n{}\np.parse_args()\n"
)
CASE = 'case "$1" in\n  --jobs) ;;\n{}  *) echo "Unknown option"; exit 1;;\nesac\n'
FILES = {
    "fit.py": PARSER.format(""),
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(nn)\n"
    'option(NN_TESTS "" ON)\noption(NN_CUDA "" OFF)\noption(NN_ROCM "" OFF)\n'
    'foreach(part TEST BENCH)\n  option(NN_${part} "" ON)\nendforeach()\n',
    "setup.py": 'setup(name="nn", python_requires=">=3.10", cmake_args=["-DNN_ROCM=ON"])\n',
    "tools/nn-run.cpp": 'cl::opt<int> T("num-threads", cl::desc("x"));\n'
    'cl::opt<Mode> M(cl::values(clEnumValN(Fast, "nn-fast", "x")));\n',
    "Passes.td": 'def Fuse : Pass<"nn-fuse">;\n',
}
FIT = "`python fit.py --epochs 3`\n\n"


def found(text, files=FILES):
    return [each.text for each in scan_files({**files, "README.md": text}, "option").findings]


@pytest.mark.parametrize(
    ("command", "wrong"),
    [
        ("python fit.py --epochs=$(nproc --all) --rate 1", ["--rate"]),
        ("python fit.py --epochs `nproc --all` --rate 1", ["--rate"]),
        ('python fit.py --epochs "--a=1 --b" --rate="1 2"', ["--rate"]),
        ("mpirun -np 2 python fit.py --epochs 2 : -x A python other.py", []),
        ("python fit.py --arch model_name --key value --param1 a --xxx b [--other-options]", []),
        ("git checkout v0.1\npython fit.py --rate 1", []),
        ("nn-run -num-threads=2 --nn-fast --nn-fuse --nn-trace", ["--nn-trace"]),
        ("nn-run -num-thread=2", ["-num-thread"]),
        ("cmake -DNN_TEST=ON -DNN_CUDAS=ON", ["NN_CUDAS"]),
    ],
)
def test_commands(command, wrong):
    assert found(f"```bash\n{command}\n```\n") == wrong


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("python fit.py --epochs 3 and then tensorboard --logdir runs", []),
        (f"{FIT}Add `--amp` for half precision.", ["--amp"]),
        (f"{FIT}If the container runs out of memory, raise `--shm-size`.", []),
        ("```python\np.add_argument('--amp')\n```\n\n`python fit.py --amp`", []),
        (f"{FIT}- `--epochs`: how long. The default is 3.", ["3"]),
        (f"{FIT}- `--epochs`: how long; the patience defaults to 3.", []),
        (f"{FIT}- `--epochs`: for ImageNet the default is 90.", []),
        ("`NN_CUDA` is on by default.", ["on"]),
        ("In the wheels, `NN_CUDA` is on by default.", []),
        ("`NN_ROCM` is on by default.", []),
        ("The minimum required CMake version is 3.16.", ["3.16"]),
        ("You need CMake\xa03.16 or newer.", ["3.16"]),
        ("Python 3.8+ is required.", ["3.8"]),
        ("- Python 3.7 and 3.8 reached their end of life.", []),
        ("Downstream projects need CMake 3.12 or newer.", []),
        ("Set `NN_TOKEN`:\n\n```yaml\ntoken: ${{ secrets.NN_TOKEN }}\n```", []),
    ],
)
def test_sentences(text, wrong):
    assert found(text) == wrong


def test_the_fix_of_a_flag_keeps_its_one_dash():
    files = {**FILES, "README.md": "`nn-run -num-thread=2`"}
    assert [each.fix for each in scan_files(files, "option").findings] == ["-num-threads"]


@pytest.mark.parametrize(
    "line",
    [
        "p.add_argument('--rate', action=Negatable)",
        "p.add_argument('-r', NO_RATE)",
        "add = partial(p.add_argument, type=int)",
    ],
)
def test_flags_that_python_does_not_spell_out(line):
    assert found("`python fit.py --no-rate`", {"fit.py": PARSER.format(line)}) == []


@pytest.mark.parametrize(
    ("script", "wrong"),
    [
        (CASE.format(""), ["--fast", "-f"]),
        (CASE.format('  "--fast"|\\\n  "-f"|fast) ;;\n'), []),
        ('if [ "$1" = "--fast" ]; then shift; fi\n' + CASE.format(""), ["-f"]),
        (CASE.format("  -[fg]) ;;\n"), []),
        ("case $1 in\n --ci) ;;\nesac\ncase $OS in\n linux) ;;\n *) exit 1;;\nesac\n", []),
        ('getopts "j:v" o\ncase $o in\n j) ;;\n \\?) exit 1;;\nesac\n', ["--fast", "-f"]),
        ('getopts "j:-:" o\ncase $o in\n j) ;;\n *) exit 1;;\nesac\n', []),
    ],
)
def test_shell_scripts(script, wrong):
    assert found("`./go.sh --fast -f`", {"go.sh": script}) == wrong


@pytest.mark.parametrize(
    ("path", "text", "wrong"),
    [
        ("a.js", "process.env.NN_OTHER", ["NN_LOG"]),
        ("a.js", "process.env.NN_LOG", []),
        ("a.ts", "read('NN_LOG')", []),
        ("a.py", "level = envs.NN_LOG", []),
        ("a.jl", 'ENV["NN_LOG"]', []),
        ("a.def", "VARIABLE(NN_LOG)", []),
    ],
)
def test_any_language_may_read_a_variable(path, text, wrong):
    files = {"CMakeLists.txt": 'project(nn)\noption(NN_TESTS "" ON)\n', path: text}
    assert found("Set the environment variable `NN_LOG=1`.", files) == wrong


@pytest.mark.parametrize(
    ("text", "more", "wrong"),
    [
        ("```\nmake -j$(nproc) format\n```", {}, ["format"]),
        ("```\nmake format\n```", {"GNUmakefile": "format:\n\truff\n"}, []),
        ("```make\ndeploy:\n\tscp a b\n```\n\nRun `make deploy`.", {}, []),
        ("`bazel build //nn:all-targets //nn:target_name //nn/path/to:a //nn:run`", {}, ["run"]),
    ],
)
def test_targets(text, more, wrong):
    files = {"Makefile": "lint:\n\truff\n", "WORKSPACE": "", "nn/BUILD": 'cc_library(name="core")'}
    assert found(text, files | more) == wrong


@pytest.mark.parametrize(("more", "fix"), [("", "--epochs"), (" --epochs 2", None)])
def test_a_flag_that_the_command_has_already_is_no_fix(more, fix):
    files = {**FILES, "README.md": f"`python fit.py --nepochs 1{more}`"}
    assert [each.fix for each in scan_files(files, "option").findings] == [fix]


@pytest.mark.parametrize(
    ("files", "text", "wrong"),
    [
        ({}, "```bat\npython fit.py --epochs 3 ^\n  --rate 3\n```", ["--rate"]),
        ({"a.py": "p.add_argument('--a', default=0.3333, help='(default: 0.33)')"}, "", []),
        ({"a.py": "p.add_argument('--a', default=0.999, help='(default: 0.99)')"}, "", ["0.99"]),
        ({"a.cmake": 'option(NN_USE_SM${arch} "" ON)'}, "`cmake -DNN_USE_SM90=ON`", []),
        (
            {"a.cmake": "foreach(t bench)\nadd_executable(${PROJECT_NAME}-${t})\nendforeach()"},
            "```\nninja nn-bench nn-trace\n```",
            ["nn-trace"],
        ),
        (
            {"WORKSPACE": "", "nn/BUILD": 'genrule(name = "gen", outs = ["ops.h"])'},
            "```\nbazel build //nn:ops.h //nn:wheel\n```",
            ["wheel"],
        ),
    ],
)
def test_what_is_continued_rounded_or_put_together(files, text, wrong):
    assert found(text, FILES | files) == wrong


def test_a_build_file_is_read_once_for_all_commands(monkeypatch):
    read, fact = [], Evidence.fact
    monkeypatch.setattr(Evidence, "fact", lambda *given: read.append(given[2]) or fact(*given))
    files = {"WORKSPACE": "", "nn/BUILD": 'cc_library(name="core")', "Makefile": "docs-%:\n"}
    commands = "bazel build //nn:core //nn:core_test //nn:a{0}\nmake docs-{0} b{0}\n"
    text = "```\n" + "".join(map(commands.format, range(20))) + "```"
    assert found(text, files) == [f"{name}{number}" for number in range(20) for name in "ab"]
    assert read.count("nn/BUILD") == 1 and read.count("Makefile") == 2
