import pytest

from support import scan_files

CLONE = "git clone --depth 1 https://example.org/team/nn.git"


def found(code, heading="Install"):
    report = scan_files({"README.md": f"## {heading}\n\n```bash\n{code}\n```\n"}, "example")
    return [(finding.text, finding.fix) for finding in report.findings]


@pytest.mark.parametrize(
    ("code", "text", "fix"),
    [
        (f"{CLONE}\n# The stable one.\ngit checkout v1", "git checkout v1", None),
        (f"$ {CLONE}\n$ python setup.py install", "python setup.py install", None),
        (f"{CLONE}\ncd NN", "cd NN", None),
        (f"{CLONE} src\ncd nn/build", "cd nn/build", None),
        (
            "python -m pip install dev-requirements.txt",
            "dev-requirements.txt",
            "-r dev-requirements.txt",
        ),
        ("pip install -U numpy torch>=2.1", "torch>=2.1", '"torch>=2.1"'),
        ("export DEVICE = cpu", "DEVICE = ", "DEVICE="),
        ("python train.py \u2013epochs 3", "\u2013", None),
        ("cmake .. \\ \n  -DA=1", "\\ ", "\\"),
        ("cmake .. \\\n  -DA=1\n  -DB=2 \\\n  -DC=3", "-DA=1", "-DA=1 \\"),
    ],
)
def test_fault(code, text, fix):
    assert found(code) == [(text, fix)]


@pytest.mark.parametrize(
    "code",
    [
        f"{CLONE}\ncd nn\ngit checkout v1",
        f"{CLONE} && cd nn\ngit checkout v1",
        f"{CLONE} .\npip install .",
        f"{CLONE}\npip install ./nn",
        f"mkdir build\n{CLONE}\ncd build",
        "pip install -r requirements.txt",
        "pip install 'torch>=2.1' numpy",
        "$ nn --help\nusage of nn \u2013see the manual",
        "echo 'one \u2014two'",
        "cmake .. \\\n  -DA=1\nmake \\\n  -j2",
    ],
)
def test_right(code):
    assert found(code) == []


def test_set_is_wrong_only_where_the_shell_is_posix():
    assert found("set DEBUG=1", "On Linux") == [("set", "export")]
    assert found("set DEBUG=1", "On Windows") == found("set DEBUG=1") == []
