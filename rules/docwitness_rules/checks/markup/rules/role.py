"""A Sphinx role is misnamed, or has a colon or a backtick too few or too many."""

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.screens import Screen
from docwitness_rules.text.markup.rst_inline import AFTER

RULE = Rule(
    "markup/role",
    "warning",
    __doc__,
    (
        Example({"use.rst": "It calls func:`len`.\n"}, (("func:`len`", ":func:`len`"),)),
        Example({"use.rst": "It is :math: `x^2`.\n"}, ((":math: `x^2`", ":math:`x^2`"),)),
        Example({"use.rst": "Write ``:func: `x` `` for this class: `Pool`.\n"}),
    ),
)
_NAME = (
    r"(?:func|class|meth|mod|attr|obj|data|exc|const|math|ref|doc|code"
    r"|term|numref|file|download|cite|envvar|option|samp|kbd|paramref|pep|eq)"
)
_ROLE = rf"(?P<role>(?>(?:py|cpp|c):)?+{_NAME})"
_TARGET = r"(?P<target>[^`\s][^`]{0,200}+)"
_BARE = r"(?P<target>~?[A-Za-z_][\w.]*\w)(?![\w.]*+[:`])"
_APART = r"(?<![\w:`])"
FAULTS = {
    rf"{_APART}{_ROLE}:`{_TARGET}`(?![`_])": "this role lacks its first colon",
    rf"{_APART}:{_ROLE} ?`{_TARGET}`": "this role lacks its second colon",
    rf"{_APART}:(?: (?=\w++:`))?{_ROLE}(?:: ++|::|(?<=: func):|(?<=: math):)`{_TARGET}`": (
        "nothing may stand between the parts of a role"
    ),
    rf"{_APART}:{_ROLE}:``(?P<target>[^`]{{1,200}}+)``?": "a role takes single backticks",
    rf"{_APART}:{_ROLE}:`{_TARGET}``(?!`)": "a role takes single backticks",
    rf"(?<![^\s(])`:{_ROLE}:`?{_TARGET}(?<!\s)`": "this backtick belongs after the role's name",
    rf"{_APART}:{_ROLE}:{_BARE}": "this role has no backticks",
}
# Names that Sphinx has for a directive, or that people guess, and the role that was meant.
MISNAMED = {
    **dict.fromkeys(("function", "fun", "fn", "funct"), "func"),
    **dict.fromkeys(("cls", "clas", "classs"), "class"),
    **dict.fromkeys(("maths", "mat", "mathcal"), "math"),
    "method": "meth",
    "module": "mod",
    "attribute": "attr",
    "exception": "exc",
    "object": "obj",
}
UNKNOWN = lazy_regex(rf":(?P<role>{'|'.join(MISNAMED)}):`")
NAMED = rf"\b{_ROLE}(?:[: ]*+`|:[~\w])"
# Each fault has a colon beside the name.
WITH_COLON = lazy_regex(rf":{_NAME}(?::| ?`)|{_NAME}:`")
COLONS = Screen(roles=[WITH_COLON])
# Its backtick can only open, as no markup ends before the next character.
SOUND_ROLE = lazy_regex(rf":(?<![^\s(]:){_ROLE}:`(?![`_]|{AFTER})")
GLUED = rf"(?<=[\w.,])(?<!:py)(?<!:cpp)(?<!:c)(?<!:std):{_ROLE}:`{_TARGET}`"


@needs(UNKNOWN, WITH_COLON)
def in_rst(text: Rst) -> Findings:
    if "own roles" not in text.generators and UNKNOWN.search(text.text):
        yield from _misnamed(text)
    for match in text.matches(rf":{_ROLE}:`~!", "`~!"):
        yield text.finding(RULE, match.span(), "Sphinx shows this `!`; it belongs before the `~`")
    if not _may_be_unsound(text):
        return
    inlines = (inline for found in text.inlines.values() for inline in found)
    roles = [inline for inline in inlines if inline.role and "`" not in inline.content]
    starts = {inline.start + len(":") for inline in roles}
    # Nearly all roles are sound, and then the patterns need not run.
    if any(match.start() not in starts for match in text.matches(NAMED, ":")):
        yield from _faults(text, {inline.end for inline in roles})


def _may_be_unsound(text: Rst) -> bool:
    """Without a parse: the name of a role stands elsewhere than at the start of a sound one."""
    without_roles = SOUND_ROLE.sub(",`", text.text)
    return "`" in text.unexplained or bool(COLONS.passing(without_roles))


def _faults(text: Rst, sound: set[int]) -> Findings:
    """`sound` is where the roles end that reST reads as such."""
    for pattern, message in FAULTS.items():
        for match in text.matches(pattern, ":"):
            if match.end() not in sound:
                target = text.text[slice(*match.span("target"))]
                yield text.finding(RULE, match.span(), message, f":{match['role']}:`{target}`")
    for match in text.matches(GLUED, ":`"):
        if match.end() not in sound:
            yield text.finding(
                RULE, match.span(), "this role needs a space before it", f" {match[0]}"
            )


def _misnamed(text: Rst) -> Findings:
    for inline in (inline for found in text.inlines.values() for inline in found):
        name = inline.role.removeprefix("py:")
        match = UNKNOWN.search(text.text, inline.start, inline.end)
        if match and name in MISNAMED and f"role:: {name}" not in text.text:
            message = f"Sphinx has no role `{name}`, and shows this as an error"
            yield text.finding(RULE, match.span("role"), message, MISNAMED[name])
