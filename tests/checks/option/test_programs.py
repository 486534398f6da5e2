import pytest

from support import scan_files

PARSER = "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--epochs')\n"
COMMON = "def add_common(parser):\n    parser.add_argument('--seed', default=1)\n"
GROUP = (
    "import click\n@click.group()\n@click.option('--quiet')\ndef cli(quiet): ...\n"
    "@cli.command()\n@click.option('--loss', type=click.Choice(['l1', 'l2']))\n"
    "def fit_model(): ...\n"
    "@cli.command('export')\ndef write(): ...\n"
    "@cli.command()\n@shared_options\ndef serve(): ...\n"
    "@cli.group()\ndef cache(): ...\n"
)
SETUP = (
    "import setuptools\nsetuptools.setup(entry_points={'console_scripts': ['nn = nn.cli:cli']})\n"
)


def found(files, text):
    return [each.text for each in scan_files({**files, "README.md": text}, "option").findings]


@pytest.mark.parametrize(
    "script",
    [
        f"from nn.flags import add_common\n{PARSER}add_common(parser)\nparser.parse_args()\n",
        f"from nn import flags\n{PARSER}flags.add_common(parser=parser)\nparser.parse_args()\n",
        f"{PARSER}parser.add_argument('--seed')\nparser.parse_args()\nout.mkdir(parents=True)\n",
        "from nn.whole import get_args\nargs = get_args()\n",
        "from nn.whole import make\np = make()\np.parse_args()\n",
        "from nn.whole import make\nmake().parse_args()\n",
        "import argparse, nn.whole\np = argparse.ArgumentParser(parents=[nn.whole.make()])\n"
        "p.add_argument('-v')\np.parse_args()\n",
        f"{PARSER}parser.add_argument('--seed')\n"
        "def parse_args():\n    return parser.parse_args()\nargs = parse_args()\n",
        f"{PARSER}first = argparse.ArgumentParser()\nfirst.add_argument('--seed')\n"
        "_, rest = first.parse_known_args()\nparser.parse_args(rest)\n",
    ],
)
def test_a_parser_is_followed_through_the_repository(script):
    whole = (
        f"from .flags import add_common\n{PARSER}add_common(parser)\n"
        "def make():\n    return parser\ndef get_args():\n    return parser.parse_args()\n"
    )
    files = {"fit.py": script, "nn/flags.py": COMMON, "nn/whole.py": whole}
    assert found(files, "`python fit.py --epochs 1 --seed 2 --rate 3`") == ["--rate"]


@pytest.mark.parametrize(
    "script",
    [
        f"from lightning import Trainer\n{PARSER}Trainer.add_flags(parser)\nparser.parse_args()\n",
        f"from nn.flags import plugins\n{PARSER}plugins(parser)\nparser.parse_args()\n",
        f"{PARSER}model.add_flags(parser)\nparser.parse_args()\n",
        f"{PARSER}group = parser.add_argument_group()\nother.fill(group)\nparser.parse_args()\n",
        f"{PARSER}group = parser.add_argument_group()\nfor add in ADDERS:\n    add(group)\n"
        "parser.parse_args()\n",
        "import other\np = other.ArgumentParser()\np.add_argument('--epochs')\np.parse_args()\n",
        "import other\np = other.parser()\np.add_argument('--epochs')\np.parse_args()\n",
        "from other import p\np.add_argument('--epochs')\np.parse_args()\n",
        "import argparse, other\np = argparse.ArgumentParser(parents=[other.base])\n"
        "p.add_argument('--epochs')\np.parse_args()\n",
        f"{PARSER}parser.parse_known_args() if known else parser.parse_args()\n",
        "def run(p):\n    p.add_argument('--epochs')\n    p.parse_args()\n",
        PARSER,
    ],
)
def test_a_parser_that_others_may_fill_is_not_judged(script):
    helper = f"import other\n{COMMON}def plugins(p):\n    other.add(p)\n"
    files = {"fit.py": script, "nn/flags.py": helper}
    assert found(files, "`python fit.py --epochs 1 --rate 3`") == []


def test_the_witness_is_in_the_file_that_declares_the_flag():
    script = f"from flags import add_common\n{PARSER}add_common(parser)\nparser.parse_args()\n"
    text = "`python fit.py --seeds 2`\n\n- `--seed` (default: 2)\n"
    files = {"fit.py": script, "flags.py": COMMON, "README.md": text}
    findings = scan_files(files, "option").findings
    assert [(f.fix, f.witness.path) for f in findings] == [
        ("--seed", "flags.py"),
        ("1", "flags.py"),
    ]


@pytest.mark.parametrize(
    ("command", "wrong"),
    [
        ("nn --quiet fit-model --loss l1", None),
        ("nn fit_model --help", None),
        ("nn fit-model --loss huber", "huber"),
        ("nn fit-model --rate 1", "--rate"),
        ("nn export --loss l1", "--loss"),
        ("nn write --help", None),
        ("nn train --rate 1", "train"),
        ("nn serve --port 1", None),
        ("nn cache clear --all", None),
        ("nn sync --all", None),
        ("nn upload --all", None),
    ],
)
def test_the_commands_of_click(command, wrong):
    more = "@cli.command('sync')\ndef one(): ...\n@cli.command()\ndef upload(): ...\n"
    files = {"setup.py": SETUP, "nn/cli.py": GROUP, "nn/more.py": more}
    assert found(files, f"```\n{command}\n```\n") == ([wrong] if wrong else [])


def test_a_group_may_get_commands_from_plugins():
    files = {
        "setup.py": SETUP,
        "nn/cli.py": f"{GROUP}for p in plugins():\n    cli.add_command(p)\n",
    }
    assert found(files, "```\nnn train --rate 1\nnn export --rate 1\n```\n") == ["--rate"]


def test_a_subcommand_without_flags_is_read_in_a_script_but_not_in_output():
    files = {"setup.py": SETUP, "nn/cli.py": GROUP}
    assert found(files, "```sh\nnn train\n```\n") == ["train"]
    assert found(files, "```sh\n$ nn export\nnn wrote a file\n```\n") == []


FLAGS = "".join(f"parser.add_argument('--{name}', default=1)\n" for name in ("seed", "top", "jobs"))
FIT = {"tools/fit.py": f"{PARSER}{FLAGS}parser.parse_args()\n"}


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("Of `fit.py`:\n\n1. `-s`, `--seed`\n2. `--top`\n3. `--jobs`\n4. `--rate`", "--rate"),
        (
            "Of `fit.py`:\n```\noptions:\n  --seed N\n  --top N\n  --jobs N\n  --rate R\n```",
            "--rate",
        ),
        ("Of `fit.py`:\n\n- `--seed`\n- `--top`\n- `--jobs` (default: 4)", "4"),
        ("Of the server:\n\n- `--seed`\n- `--top`\n- `--jobs`\n- `--rate`", None),
        ("```python\npython tools/fit.py --rate 1\n```", "--rate"),
        ("`nsys profile -o out python tools/fit.py --rate 1`", "--rate"),
        ("`python tools/fit.py --top 1`\n\nAdd `--rate 2` to go faster.", "--rate"),
        ("`python tools/fit.py --top 1`\n\nInstall it with pip and `--user`.", None),
        ("`python tools/fit.py --top 1`\n\n# Next\n\nAdd `--rate 2` to go faster.", None),
        ("`python tools/fit.py`\n\nSet `--top` (default: 1) or `--jobs N` (default: 4).", "4"),
        ("`python tools/fit.py`\n\n`--top` defaults to 3, and `--jobs` defaults to 1.", "3"),
        ("`python tools/fit.py`\n\n`--top` is at most `--jobs` times two (default: 2).", None),
    ],
)
def test_flags_outside_commands(text, wrong):
    assert found(FIT, f"{text}\n") == ([wrong] if wrong else [])
