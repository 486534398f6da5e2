import random

import pytest

import docwitness
from support import scan_files

KEY = "option/unknown-key"
PARSER = (
    "import argparse\np = argparse.ArgumentParser()\n"
    "p.add_argument('--batch-size', default=8)\np.add_argument('--epochs', default=3)\n"
)
FILES = {
    "tools/train.py": f"{PARSER}p.parse_args()\n",
    "tools/shared.py": f"{PARSER}add_common(p)\np.parse_args()\n",
    "tools/lenient.py": f"{PARSER}p.parse_known_args()\n",
    "tools/flagged.py": "from absl import flags\nflags.DEFINE_bool('fast', True, 'Hurry.')\n",
    "nn/logs.py": "flags.DEFINE_string('sink', '', 'Where.')\nos.environ.get('NN_CACHE')\n",
    "nn/cli.py": "@click.command()\n@click.option('--shout/--no-shout')\ndef main(shout): ...\n",
    "build.sh": "case $1 in\n  -r|--release) ;;\n  --jobs=*) ;;\n  *) usage; exit 1;;\nesac\n",
    "wrap.sh": 'case $1 in\n  --release) ;;\n  *) usage;;\nesac\ncmake "$@"\n',
    "tools/nn-run.cpp": 'static cl::opt<int> n("thread-count", cl::init(4));\n',
    "tools/hub.py": "p = argparse.ArgumentParser()\np.add_argument('-v')\ns = p.add_subparsers()\n"
    "c = s.add_parser('fit')\nc.add_argument('--loss', choices=['l1', 'l2'])\n"
    "c = s.add_parser('export')\nc.add_argument('--opset')\np.parse_args()\n",
    "tools/ci.py": "def docs(page_pattern): ...\ndef add(f, s):\n    c = s.add_parser(f.__name__)\n"
    "    for name in inspect.signature(f).parameters:\n        c.add_argument(f'--{name}')\n"
    "p = argparse.ArgumentParser()\nadd(docs, p.add_subparsers())\np.parse_args()\n",
    "tools/chat.py": "def main(top_k=1, echo=True): ...\nfire.Fire(main)\n",
    "tools/index.py": "if len(sys.argv) != 2:\n    print 'usage'\n    sys.exit(1)\n",
    "nn/bench.cc": 'DEFINE_int32(runs, 1, "");\n',
    "nn/levels.py": "LEVEL = int(os.getenv('NN_LOG', '2'))\nos.getenv('OMP_THREADS', '4')\n",
    "nn/setup_env.py": "setenv('NN_COLOR', '1')\n",
    "tests/test_a.py": "os.getenv('NN_COLOR', '1')\n",
    "env/activate": "echo $NN_TOOLCHAIN\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20...3.28)\nproject(nn)\n"
    'option(USE_CUDA "Use (some) GPU" OFF)\nset(NN_LEVEL 2 CACHE STRING "Level")\n'
    "add_lit_testsuite(check-nn)\n",
    "pyproject.toml": '[project]\nname = "nn"\nrequires-python = ">=3.10"\n'
    'scripts = {nn = "nn.cli:main"}\noptional-dependencies = {gpu_jax = []}\n',
    "docs/Makefile": "html dirhtml: conf.py\n\tsphinx-build\nbook-%:\n\ttrue\n",
    "MODULE.bazel": "",
    "nn/BUILD": 'cc_library(name = "core")\ncc_library(name = "nn_ops")\n'
    'cc_binary(name = "bench")\n',
}


def found(text, path="README.md"):
    return [finding.text for finding in scan_files({**FILES, path: text}, "option").findings]


@pytest.mark.parametrize(
    ("command", "wrong"),
    [
        ("$ python tools/train.py \\\n  --epochs=2 --rate 1 | tee --append log", "--rate"),
        ("cd tools && CUDA_VISIBLE_DEVICES=0 uv run python3 train.py --rate 1", "--rate"),
        ("torchrun --nproc 2 tools/train.py --epochs 1 --rate 1", "--rate"),
        ("python -m tools.train --rate 1", "--rate"),
        ("python tools/train.py --batch 2 --help # or --rate", None),
        ("python tools/train.py --epochs $(nproc --all)", None),
        ("python tools/shared.py --rate 1", None),
        ("python tools/lenient.py --rate 1", None),
        ("cd other && python train.py --rate 1", None),
        ("python tools/flagged.py --nofast --sink=x --logtostderr --tpu=x --faast", "--faast"),
        ("python tools/hub.py -v fit --loss l1 -q", "-q"),
        ("python tools/hub.py fit --opset 3", "--opset"),
        ("python tools/hub.py fit --loss=huber", "huber"),
        ("python tools/hub.py fit --loss LOSS --loss loss --loss <name>", None),
        ("python tools/hub.py train", "train"),
        ("python tools/hub.py <command> --opset 3", None),
        ("python tools/ci.py docs --page-pattern x --pages x", "--pages"),
        ("python tools/ci.py --full", "--full"),
        ("python tools/ci.py lint --full", None),
        ("python tools/chat.py --top-k 2 --top_k 2 --noecho --top_p 1", "--top_p"),
        ("$ python tools/index.py", "tools/index.py"),
        ("$ python tools/index.py\nusage", None),
        ("$ python tools/index.py data", None),
        ("bazel run --config=gpu //nn:bench -- --runs=2 --logtostderr --warmup=1", "--warmup"),
        ("build/bin/nn-run --nn-fuse-rows --cse", "--nn-fuse-rows"),
        ("nn --no-shout --whisper", "--whisper"),
        ("./build.sh --release --jobs=2 --debug", "--debug"),
        ("./wrap.sh --debug", None),
        ("build/bin/nn-run --threads-count=2 --debug-only=x", "--threads-count"),
        ("cmake .. -DUSE_CUDA=ON -DUSE_CUDDA=ON -DCMAKE_BUILD_TYPE=Debug", "USE_CUDDA"),
        ("cmake .. -DUSE_CUDA=ON -DUSE_IBVERBS=ON", None),
        ("pip install nn-xla\nexport NN_XLA_DEBUG=1 NN_VERSION=2 NN_SINK=1", "NN_SINK"),
        ("python train.py --rate 1", None),
        ("# In tools:\npython train.py --rate 1", "--rate"),
        ("python tools/train.py --arg1 --arg2", None),
        ("$ python tools/train.py --rate\ntrain.py: error: unrecognized arguments: --rate", None),
        ("python tools/hub.py fit --loss loss_name", None),
        ("pip install nn[extra1,backend]", None),
        ("cd docs\nmake install", None),
        ("ninja docs-nn-html", None),
        ("g++ -o O2 a.cc", None),
        ("cmake .. -DUSE_METAL=ON -DNN_DIR=/opt", None),
        ("export NN_CACHE=1 NN_TOOLCHAIN=2 NN_VERBOSE=1", "NN_VERBOSE"),
        ("export NN_MINE=1\necho $NN_MINE", None),
        ("cd docs\nmake -j4 html book-a\nmake pdf", "pdf"),
        ("ninja -C nn-build check-nn check-nn-unit nn-docs", "nn-docs"),
        ("bazel test //nn:core //nn:core_test //nn:all //other:x //nn:gone", "gone"),
        ("pip install 'nn[gpu-jax,tpu]' jax[cuda]", "tpu"),
        ("uv sync --extra tpu", "tpu"),
        ("git clone https://example.org/a/other.git\npip install .[tpu]", None),
    ],
)
def test_commands(command, wrong):
    assert found(f"```sh\n{command}\n```\n") == ([wrong] if wrong else [])


RUN = "Run `python tools/train.py --epochs 1`.\n\n"


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        (f"{RUN}- `--epochs`: passes\n- `--batch-size`: rows\n- `--rate`: step", "--rate"),
        (f"{RUN}- `--rate`: a flag of something else", None),
        (f"{RUN}| Flag | Default |\n|-|-|\n| `--epochs` | `5` |\n| `--batch-size` | 8.0 |", "5"),
        ("- `--epochs`: of an unknown program (default: 5)", None),
        ("- `NN_LEVEL`: how hard\n  to try. Defaults to 3.", "3"),
        ("**Default**: `USE_CUDA=ON`", "ON"),
        ("`USE_CUDA` is enabled by default.", "enabled"),
        ("`USE_CUDA` defaults to ON if a GPU is found.", None),
        ("`NN_LOG` sets how much is said (default: 3).", "3"),
        ("`NN_LOG` sets how much is said (default: 2).", None),
        ("`NN_COLOR` sets the colours (default: 8).", None),
        ("`OMP_THREADS` sets how many work (default: 1).", None),
        ('```bazel\ndeps = ["//vendor/nn:nn_ops", "//my:core"]\n```', "//vendor/nn:nn_ops"),
        ("Set the `NN_VERBOSE` environment variable.", "NN_VERBOSE"),
        ("The `NN_VERBOSE` environment variable was removed.", None),
        ("- Python (>= 3.9)\n- [CMake](https://cmake.org) 3.20+", "3.9"),
        ("You need at least CMake 3.9.", "3.9"),
        ("NN requires Python 3.8+.", "3.8"),
        ("TensorRT requires Python 3.8+.", None),
        ("## Release 0.2\n\n- Python 3.6+", None),
        ("To link it into your program you need CMake 3.10+.", None),
        ("With `USE_CUDA`, logging is on by default.", None),
        ("`USE_CUDA` starts threads, whose number defaults to 4.", None),
        ("You need CMake 3.30 or later, and a patch for Python 3.8+.", None),
    ],
)
def test_prose(text, wrong):
    assert found(f"{text}\n") == ([wrong] if wrong else [])


def test_a_script_is_held_against_its_own_usage():
    text = f'"""Usage:\n\n    python run.py --rate 1\n"""\n{PARSER}p.parse_args()\n'
    assert found(text, "run.py") == ["--rate"]


def test_a_list_of_functions_is_not_held_against_a_table():
    table = "KINDS = {'to_rgb': 1, 'to_hsv': 2, 'to_lab': 3, 'to_rgba': 4}\n"
    files = {
        "a.py": table,
        "README.md": "Options: `to_rgb`, `to_hsv`, `to_lab`, `to_rgba_image`.\n",
    }
    assert [finding.fix for finding in scan_files(files, KEY).findings] == ["to_rgba"]
    assert scan_files(files | {"b.py": "def to_rgba_image(): ...\n"}, KEY).findings == []


def test_a_bare_patch_shows_too_little(repo):
    base = repo.commit(FILES)
    patch = repo.git("diff", base, repo.commit({"README.md": "Run `tools/hub.py train --x`.\n"}))
    assert docwitness.lint(patch, select=["option"]).findings == []


def test_help_in_cpp():
    text = 'cl::opt<int> n("n", cl::desc("Tries; at most (default: 3)"), cl::init(4));\n'
    assert found(text, "a.cpp") == ["3"]
    assert found(text.replace("4", "3"), "a.cpp") == []


@pytest.mark.parametrize(
    ("arguments", "stated", "is_wrong"),
    [
        ("default='cuda'", "GPU", False),
        ("default=0.5", "50", False),
        ("default='int8'", "int4", True),
        ("default='sgd', choices=['sgd', 'adam']", "adam", True),
    ],
)
def test_a_default_may_be_described(arguments, stated, is_wrong):
    text = f"p.add_argument('--x', {arguments}, help='(default: {stated})')\n"
    assert found(text, "a.py") == [stated] * is_wrong


@pytest.mark.parametrize(
    "files",
    [
        {"CMakeLists.txt": 'option(USE_X "" OFF)\nif(UNIX)\n  set(USE_X ON)\nendif()\n'},
        {"CMakeLists.txt": 'option(USE_X "" OFF)\n', "setup.py": "os.getenv('USE_X', 'ON')\n"},
    ],
)
def test_a_default_may_be_overridden(files):
    assert scan_files(files | {"README.md": "- `USE_X` (default: ON)\n"}, "option").findings == []


def test_a_guide_may_install_the_readers_own_package():
    assert found("Run `pip install -e .[dev]`.\n", "docs/plugins.md") == []
    assert found("Run `pip install -e .[dev]`.\n", "CONTRIBUTING.md") == ["dev"]


def test_quoted_english_is_no_command():
    assert found("Write `make sure`, then run `make pdf`.\n", "docs/README.md") == ["pdf"]


def test_a_makefile_above_may_include_the_target():
    files = {**FILES, "Makefile": "include rules.mk\n", "docs/a.md": "Run `make lint`.\n"}
    assert scan_files(files, "option").findings == []


def test_a_package_without_extras_may_be_published_from_elsewhere():
    text = "`pip install nn[tpu]` or `pip install .[gpu]`\n"
    files = {"pyproject.toml": '[project]\nname = "nn"\n', "README.md": text}
    assert [finding.text for finding in scan_files(files, "option").findings] == ["gpu"]


def test_a_changelog_is_left_alone():
    assert found("`python tools/train.py --rate 1`\n", "CHANGELOG.md") == []


def test_a_page_drifts_when_only_the_declaration_changes(repo):
    base = repo.commit({**FILES, "README.md": f"{RUN}`USE_CUDA` is off by default.\n"})
    head = repo.commit(
        {
            "tools/train.py": FILES["tools/train.py"].replace("epochs", "passes"),
            "CMakeLists.txt": FILES["CMakeLists.txt"].replace("OFF", "ON"),
        }
    )
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=["option"])
    assert [finding.text for finding in report.findings] == ["--epochs", "off"]
    assert report.findings[0].fix == "--passes"


def test_damaged_files_crash_nothing_and_findings_keep_their_place():
    rng = random.Random(1)
    pieces = [
        "python tools/train.py ",
        "--rate ",
        "'",
        '"',
        "\\\n",
        "\n",
        "cd ",
        "| ",
        "é ",
        "make ",
    ]
    for _ in range(40):
        files = {path: text[: rng.randint(0, 2 * len(text))] for path, text in FILES.items()}
        files["README.md"] = f"```\n{''.join(rng.choices(pieces, k=30))}\n```\n- Python 3.11+\n"
        assert {finding.text for finding in scan_files(files, "option").findings} <= {"--rate"}
