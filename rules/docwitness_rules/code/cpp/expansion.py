"""Finds the macros that a function uses among the repository's, and has them expanded."""

import functools
from collections.abc import Callable

from docwitness_rules.code.bodies import Call, Evaluate, Fail, Name
from docwitness_rules.code.cpp.definitions import Definitions, shared_folders
from docwitness_rules.code.cpp.dispatch_macros import dispatch_macro
from docwitness_rules.code.cpp.expressions import COMPARING, HINT
from docwitness_rules.code.cpp.lowering import lower_function
from docwitness_rules.code.cpp.macros import Expander, Macro, defined_by, macros
from docwitness_rules.code.program import Function, Knowledge
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex

# Names worth looking up: as a macro, and as a function that may never return.
MACRO_NAME = lazy_regex(r"[A-Z_][A-Z\d_]++\w*+|\w*?(?i:check|assert|return_if|ensure|require)\w*+")
ALARMING = lazy_regex(r"(?i)throw|fatal|abort|fail|error|assert|panic|raise|terminate|\bdie\b")
# What is taken never to return, where the repository does not define it.
FATAL_NAME = lazy_regex(
    r"(?i)\w*fatal\w*|\w*(?:check|assert)_?fail\w*|panic|terminate"
    r"|_*(?:do_?)?throw(?!\w*(?:if|on|unless))\w*"
)
SOURCES = ".c", ".cc", ".cpp", ".cxx", ".cu"
NEVER_RETURNS = Macro(("__VA_ARGS__",), True, "abort()")


def expanded(
    evidence: Evidence,
    function: Function,
    known: Callable[[str], Knowledge],
    defines: tuple[str, ...],
) -> str:
    given = defined_by(defines)

    def find(name: str) -> Macro | None:
        if not (name in given or _may_be_macro(name)) or known(name) == "given":
            return None
        own = given.get(name) or evidence.shared(macro_named, function.path, name)
        return own or dispatch_macro(name)

    return Expander(find, lambda name: known(name) == "guessed").expand(function.source)


@functools.lru_cache(2**14)
def _may_be_macro(name: str) -> bool:
    is_lowered = COMPARING.fullmatch(name) or HINT.fullmatch(name) or name in ("assert", "abort")
    return not is_lowered and bool(MACRO_NAME.fullmatch(name) or ALARMING.search(name))


def macro_named(evidence: Evidence, path: str, name: str) -> Macro | None:
    """A function that never returns is treated as a macro that aborts."""
    definitions = Definitions(evidence)
    if MACRO_NAME.fullmatch(name):
        homes = definitions.files(f"macro {name}")
        # Another source file's macro is private to it.
        homes = tuple(h for h in homes if h == path or not h.endswith(SOURCES))
        for home in sorted(homes, key=lambda home: -shared_folders(home, path)):
            if macro := (evidence.fact(macros, home) or {}).get(name):
                return macro
    if not ALARMING.search(name) or name.isupper():
        return None
    functions = definitions.functions(definitions.named((path, *definitions.files(name)), name))
    if functions and not FATAL_NAME.fullmatch(name):
        return NEVER_RETURNS if all(map(_never_returns, functions)) else None
    is_conditional = any("return" in f.source or not f.source.strip("{} \n") for f in functions)
    return NEVER_RETURNS if FATAL_NAME.fullmatch(name) and not is_conditional else None


def _never_returns(function: Function) -> bool:
    if "return" in function.source or not (body := lower_function(function.source)):
        return False
    match body[-1]:
        case Evaluate(_, Call(Name("abort" | "exit" | "terminate"))):
            return True
    return isinstance(body[-1], Fail)
