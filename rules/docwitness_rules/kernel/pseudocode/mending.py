"""The trees that are run: a listing and the helpers that it reaches, with misspelt names mended."""

from docwitness_rules.kernel.program import tree
from docwitness_rules.kernel.pseudocode.names import Undefined, undefined_names
from docwitness_rules.kernel.pseudocode.specification import Specification
from docwitness_rules.kernel.pseudocode.syntax.parser import Parsed, parse

MAX_HELPERS = 200


def mended(text: str, undefined: list[Undefined], *, library: bool) -> Parsed:
    renames = tuple((use.node.start, meant) for use, meant in undefined if meant)
    return (
        parse(text, library=library, renames=renames) if renames else parse(text, library=library)
    )


def reachable_helpers(body: tree.Block, specification: Specification) -> tuple[tree.Function, ...]:
    found: dict[str, list[tree.Function]] = {}
    pending: list[tree.Node] = [body]
    while pending and len(found) < MAX_HELPERS:
        for call in tree.walk(pending.pop()):
            if isinstance(call, tree.Call) and call.name not in found:
                found[call.name] = _mended_helpers(call.name, specification)
                pending += found[call.name]
    return tuple(helper for helpers in found.values() for helper in helpers)


def _mended_helpers(name: str, specification: Specification) -> list[tree.Function]:
    helpers = []
    for text in specification.helper_texts(name):
        undefined = undefined_names(parse(text, library=True).body, None, specification)
        helpers += mended(text, undefined, library=True).functions
    return helpers
