"""A reST directive's option is mistyped or out of its place, or its argument is missing."""

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Rst, Span
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest
from docwitness_rules.text.markup.rst_blocks import Line, Node
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "markup/option",
    "warning",
    __doc__,
    (
        Example({"use.rst": ".. image:: a.png\n   :with: 200\n"}, (("with", "width"),)),
        Example({"use.rst": ".. toctree::\n\n   :hidden:\n"}, ((":hidden:", None),)),
        Example({"use.rst": ".. image:: a.png\n   :width: 200\n"}),
    ),
)
_IMAGE = "alt height width scale align target class name loading"
_CODE = "linenos lineno-start emphasize-lines caption name dedent class force"
_AUTODOC = (
    "members undoc-members private-members special-members inherited-members imported-members"
    " exclude-members show-inheritance member-order noindex no-index synopsis platform deprecated"
)
# Extensions may add options, so only a near miss of one of these is a fault.
OPTIONS = {
    "image": _IMAGE,
    "figure": f"{_IMAGE} figwidth figclass figname",
    "code-block": _CODE,
    "literalinclude": f"{_CODE} language lines start-after start-at end-before end-at pyobject",
    "toctree": "maxdepth caption hidden glob numbered titlesonly includehidden reversed name",
    "autosummary": "toctree nosignatures signatures template recursive caption",
    **dict.fromkeys(("automodule", "autoclass", "autofunction"), _AUTODOC),
}
# One edit in a short name; `no-members` stays apart from `members`.
LIKE_AN_OPTION = 0.85
OPTION = lazy_regex(r"(?P<colon>:?)(?P<name>[a-z][a-z_-]++)(?P<end>:?)(?:\s|$)")
VERSION = lazy_regex(r"[v|]|\d")
NEEDS_A_VERSION = ("versionadded", "versionchanged", "deprecated")


@needs("::")
def in_rst(text: Rst) -> Findings:
    for node in text.of_kind("directive", "field"):
        if node.kind == "directive" and node.name in OPTIONS:
            yield from _options(text, node)
        elif node.kind == "directive" and node.name in NEEDS_A_VERSION and _lacks_version(node):
            yield text.at_line(RULE, node.lines[0], f"`{node.name}` needs a version after it")
        elif node.kind == "field" and _is_an_option(node):
            message = "this option is not indented below its directive, and is shown"
            yield text.at_line(RULE, node.lines[0], message)


def _lacks_version(directive: Node) -> bool:
    """It may also start the next line."""
    first, *rest = directive.lines
    return first.text.endswith("::") and not (
        rest and rest[0].glued and VERSION.match(rest[0].text)
    )


def _is_an_option(field: Node) -> bool:
    above = field.glued_to
    known = OPTIONS.get(above.name, "") if above and above.kind == "directive" else ""
    return field.name.strip(":") in known.split()


def _options(text: Rst, node: Node) -> Findings:
    known = OPTIONS[node.name].split()
    for line in node.lines[1:]:
        if line.indent > node.lines[1].indent:
            continue
        if not (option := OPTION.match(line.text)) or not (option["colon"] or option["end"]):
            return
        name, is_whole = option["name"], option["colon"] and option["end"]
        if not line.glued:
            # A block of reST may show an option.
            if is_whole and name in known and not node.lines[0].text.endswith((" rst", " rest")):
                message = "after a blank line, this is content and no option"
                yield text.at_line(RULE, line, message)
            return
        if name in known and not is_whole and node.name != "code-block":
            yield _misspelt(text, line, (0, option.end("end")), f":{name}:")
        elif is_whole and name not in known and not name.startswith("no-"):
            meant = nearest(name, known, LIKE_AN_OPTION)
            if meant:
                yield _misspelt(text, line, option.span("name"), meant)


def _misspelt(text: Rst, line: Line, span: Span, fix: str) -> Contradicted:
    message = f"this should be `{fix}`; as it is, the directive is an error"
    return text.finding(RULE, (line.start + span[0], line.start + span[1]), message, fix)
