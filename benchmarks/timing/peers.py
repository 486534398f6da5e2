"""The tools that docwitness replaces. Each gets the whole checkout, all cores and no cache."""

from pathlib import Path

from timing.processes import Command

IN_TURN = "typos", "ruff", "rumdl", "doxygen", "lychee", "sphinx-lint"
# Doxygen checks a comment only while it writes it out, and XML is the cheapest output that does.
DOXYFILE = """\
RECURSIVE = YES
FILE_PATTERNS = *.h *.hh *.hpp *.hxx *.cuh *.c *.cc *.cpp *.cxx *.cu *.java *.dox
EXTENSION_MAPPING = cu=C++ cuh=C++
NUM_PROC_THREADS = 0
OUTPUT_DIRECTORY = "{output}"
GENERATE_HTML = NO
GENERATE_LATEX = NO
GENERATE_XML = YES
XML_PROGRAMLISTING = NO
HAVE_DOT = NO
QUIET = YES
WARN_IF_UNDOCUMENTED = NO
"""
PEERS = {
    "typos": Command(("typos", "--isolated"), (0, 2)),
    "codespell": Command(("codespell",), (0, 65)),
    # Docstrings against signatures, results and exceptions.
    "ruff": Command(("ruff", "check", "--isolated", "--no-cache", "--preview", "--select", "DOC")),
    "rumdl": Command(("rumdl", "check", "--no-config", "--no-cache", ".")),
    "lychee": Command(
        ("lychee", "--offline", "--include-fragments", "--extensions", "md,markdown,mdx", "."),
        (0, 2),
    ),
    "sphinx-lint": Command(("sphinx-lint", ".")),
}


def peer(name: str, scratch: Path) -> Command:
    if name != "doxygen":
        return PEERS[name]
    (scratch / "Doxyfile").write_text(DOXYFILE.format(output=scratch / "doxygen"))
    return Command(("doxygen", scratch / "Doxyfile"), (0,))
