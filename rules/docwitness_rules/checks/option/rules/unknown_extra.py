"""An install command asks for an extra that the repository's package does not have.

pip only warns of it, and installs the package without what the reader wanted. Extras are read from
`pyproject.toml`, `setup.cfg` and `setup.py`. A command that pins a version is left alone.
"""

from collections.abc import Iterator
from itertools import pairwise

from docwitness_rules.checks.option.context import Context
from docwitness_rules.code.options.index import files_ending
from docwitness_rules.code.options.manifests import PACKAGE_FILES, manifest, squeezed
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest
from docwitness_rules.text.commands import Command
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

_PACKAGE = {
    "pyproject.toml": '[project]\nname = "nn"\n\n[project.optional-dependencies]\ndocs = []\n'
}
RULE = Rule(
    "option/unknown-extra",
    "warning",
    __doc__,
    (
        Example({**_PACKAGE, "README.md": "Run `pip install nn[doc]`.\n"}, (("doc", "docs"),)),
        Example({**_PACKAGE, "README.md": "Run `pip install -e .[docs] jax[cuda]`.\n"}),
    ),
)
REQUIREMENT = lazy_regex(r"(\.|[\w-]++)\\?\[([\w, -]++)\\?\]")
EXTRA = lazy_regex(r"[\w-]++")
ABOUT_CHECKOUT = lazy_regex(r"(?i)readme|contribut|install|develop|build")
# Extras have short names, in which one letter counts for much.
FIX_SIMILARITY = 0.8


def judge(context: Context) -> Iterator[Verdict]:
    for command in context.commands:
        if [word.text for word in command.words[:2]] == ["uv", "sync"]:
            for flag, word in pairwise(command.words):
                is_extra = flag.text == "--extra" and EXTRA.fullmatch(word.text)
                if is_extra and _is_in_our_checkout(context, command):
                    yield from _judge(context, ".", word.text, word.start)
        if not any(word.text in ("install", "add") for word in command.words):
            continue
        for word in command.words:
            match = REQUIREMENT.fullmatch(word.text)
            if not match or (match[1] == "." and not _is_in_our_checkout(context, command)):
                continue
            for extra in EXTRA.finditer(match[2]):
                start = word.start + match.start(2) + extra.start()
                yield from _judge(context, match[1], extra[0], start)


def _is_in_our_checkout(context: Context, command: Command) -> bool:
    """A user's guide may speak of the reader's own package."""
    is_about_checkout = ABOUT_CHECKOUT.search(context.document.path) or command.folders
    return bool(is_about_checkout) and not context.is_elsewhere(command)


def _judge(context: Context, package: str, extra: str, start: int) -> Iterator[Verdict]:
    evidence, subject = context.evidence, f"{package}[{extra}]"
    # `.` may be any of the repository's packages.
    packages = {
        path: found
        for name in PACKAGE_FILES
        for path in evidence.ask(files_ending, name)
        if (found := evidence.fact(manifest, path))
        and (squeezed(found.project) == squeezed(package) if package != "." else found.project)
    }
    if not packages:
        return
    known = [name for found in packages.values() for name in found.extras or ()]
    if squeezed(extra) in map(squeezed, known):
        yield Holds(subject)
    elif any(found.extras is None for found in packages.values()):
        yield Undecided(start, "the package's extras are computed", subject)
    elif package != "." and not known:
        yield Undecided(start, "the published package may be built from another file", subject)
    else:
        path = min(packages, key=len)
        message, fix = f"{path} has no extra `{extra}`", nearest(extra, known, FIX_SIMILARITY)
        yield Contradicted(
            RULE.id, start, start + len(extra), message, fix, subject, Place(path, 1), cause=subject
        )
