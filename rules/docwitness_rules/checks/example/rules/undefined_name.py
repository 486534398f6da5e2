"""An example uses a name that its page or docstring never defines or imports.

Most examples are fragments, so something must show that this one is not: it is a notebook or a
script, it defines a like name and never uses that, its page imports all else that it needs, or the
repository runs it as a doctest. The blocks of a page share their names. A docstring also has those
of its module, and the project's doctest set-up counts.
"""

import ast
import re
from collections.abc import Iterator

from docwitness_rules.checks.example.python.conventions import runs_doctests, set_up, usual_imports
from docwitness_rules.checks.example.python.parsing import Parsed
from docwitness_rules.checks.example.python.session import Name, Session
from docwitness_rules.code.python.index import candidates
from docwitness_rules.code.resolution import Origin
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest
from docwitness_rules.verdicts import Contradicted, Undecided, Verdict

PAGE = "```python\nresult = sum([1, 2])\nprint({})\n```\n"
RULE = Rule(
    "example/undefined-name",
    "warning",
    __doc__,
    (
        Example({"README.md": PAGE.format("results")}, (("results", "result"),)),
        Example({"README.md": PAGE.format("result")}),
        Example({"README.md": "```python\nmodel.fit(data)\n```\n"}),
    ),
)
# These bring in code that the file does not show.
INCLUDES = lazy_regex(
    r"literalinclude|include::|\{include\}|--8<--|\{\{#include"
    r"|<!--\s*+(?:```|invisible-code-block|>>>)"
)
# These of IPython may define any name. Others define only those on their line.
DEFINING_MAGIC = r"%(?:run|pylab|load|store)\b|%%(?!bash|sh|time|writefile)"
SKIPPED = lazy_regex(r"(?i)doctest: *\+(?:SKIP|REQUIRES)")
# A page that leaves more names than this undefined is written in fragments.
MAX_UNDEFINED = 2
# `result` and `results` pass, `input` and `output` do not.
ALIKE = 0.8
# `loss` may stand for `focal_loss`, but `x` stands beside `new_x`.
MIN_WORD = 4
# Lower, as there is one candidate only.
LIKE_ITS_OLD_NAME = 0.6


def check_python(session: Session) -> Iterator[tuple[Parsed, Verdict]]:
    # Cython's declarations are not all in an outline.
    if session.in_module and not session.path.endswith(".py"):
        return
    first: dict[str, Name] = {}
    for name in session.unbound:
        if name.parsed.snippet.language:
            first.setdefault(name.name, name)
    names = [name for name in first.values() if not _is_given(name, session)]
    in_code = [name for name in names if name.parsed.snippet.kind != "span"]
    is_whole = len(in_code) <= MAX_UNDEFINED and not session.open
    for name in names:
        parsed, start, written, _ = name
        is_late = written in session.bound
        message = f"{written} is {'used before it is' if is_late else 'never'} defined or imported"
        is_span = parsed.snippet.kind == "span"
        fix = _meant(name, session) if (is_whole or is_span) and not is_late else None
        fix = fix or (None if is_late or is_span else _documented_instead(name, session))
        if is_span and not fix:
            continue
        if fix or (is_whole and _must_be_defined(name, session, len(in_code) == 1)):
            message += f"; did you mean {fix}?" if fix else ""
            yield parsed, Contradicted(RULE.id, start, start + len(written), message, fix, written)
        else:
            yield parsed, Undecided(start, f"{message}, but the example may be a fragment", written)


def _is_given(name: Name, session: Session) -> bool:
    resolver, snippet = session.resolver, name.parsed.snippet
    # Only a doctest of one line is sure to run before what stands below it.
    if name.name in session.bound and (snippet.kind != "doctest" or len(snippet.lines) > 1):
        return True
    if snippet.kind != "script" and resolver.evidence.ask(set_up, name.name):
        return True
    return session.in_module and resolver.look_up(name.name, Origin(session.path)).state != "absent"


def _meant(name: Name, session: Session) -> str | None:
    """The like name that the same example defines before, and never uses."""
    snippet = name.parsed.snippet
    others = session.bound_near[snippet.start]
    if session.in_module:
        others = [
            *others,
            *(o for o in session.bound.values() if o.parsed.snippet.kind == "doctest"),
        ]
    unused = [
        other.name
        for other in others
        if other.use in ("=", "import")
        and other.name not in session.read
        and other.start < name.start
    ]
    meant = like(name.name, unused)
    return meant if meant and not _is_assigned_from(session.bound[meant], name) else None


def _documented_instead(name: Name, session: Session) -> str | None:
    """The function that the example is to show, if it calls a like name that nothing defines."""
    evidence = session.resolver.evidence
    own = session.documented.symbol.name if name.use == "(" and session.documented else None
    if not own or own in session.read or f"{own}." in session.read:
        return None
    is_known = evidence.ask(candidates, name.name) or evidence.ask(usual_imports, name.name)
    return None if is_known else nearest(name.name, [own], LIKE_ITS_OLD_NAME)


def _is_assigned_from(target: Name, name: Name) -> bool:
    """As in `images = resize(image)`."""
    parsed = name.parsed
    return target.parsed is parsed and any(
        parsed.start(node) <= target.start and name.start < parsed.end(node)
        for statement in parsed.statements
        for node in ast.walk(statement)
        if isinstance(node, ast.Assign | ast.AnnAssign)
    )


def like(name: str, unused: list[str]) -> str | None:
    """Also one that it abbreviates, or that has the same words in another order."""
    # A class is no other spelling of a variable.
    unused = [other for other in unused if other[0].isupper() == name[0].isupper()]
    for other in unused:
        short, long = sorted((name.lower(), other.lower()), key=len)
        is_abbreviation = (long.startswith(short) and long.isalpha()) or (
            other.endswith(f"_{name}") and len(name) >= MIN_WORD
        )
        if is_abbreviation or sorted_words(name) == sorted_words(other):
            return other
    return nearest(name, unused, ALIKE)


def sorted_words(name: str) -> list[str]:
    return sorted(map(str.lower, re.findall(r"[A-Z]?[a-z\d]++|[A-Z]+(?![a-z])", name)))


def _must_be_defined(name: Name, session: Session, is_alone: bool) -> bool:
    evidence, snippet, document = session.resolver.evidence, name.parsed.snippet, session.document
    if not session.in_module and INCLUDES.search(document.text):
        return False
    if snippet.passage is None:
        saved = evidence.document(document.path) if document.path.endswith(".ipynb") else None
        on_its_line = r'"[ \t]*+(?:[\w, ]++= *+)?[%!]'
        magics = (
            [line for line in saved.text.split("\n") if re.search(on_its_line, line)]
            if saved
            else []
        )
        return not any(name.name in line or re.search(DEFINING_MAGIC, line) for line in magics)
    is_doctest = snippet.kind == "doctest"
    if session.in_module and is_doctest:
        has_output = any(parsed.snippet.output for parsed in session.examples)
        is_run = evidence.ask(runs_doctests, document.path) and not SKIPPED.search(
            snippet.passage.text
        )
        if is_run and (has_output or name.name in session.bound):
            return True
    # Docstrings leave out what a project always imports, even beside another import.
    if session.in_module:
        return False
    # Whoever writes out the project's own import on a page means to leave none out.
    has_imports = any(
        use.is_import and (use.parsed is name.parsed or is_doctest) for use in session.uses
    )
    is_module = name.use == "." and bool(evidence.ask(usual_imports, name.name))
    return has_imports and is_module and is_alone and name.name not in session.bound
