r"""A formula in a docstring that is not raw, where Python reads `\f` of `\frac` as a form feed."""

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule

RULE = Rule(
    "markup/escape",
    "warning",
    __doc__,
    (
        Example({"nn/__init__.py": '"""Scales by :math:`\\alpha`."""\n'}, (("\\alpha", None),)),
        Example({"nn/__init__.py": 'r"""Scales by :math:`\\alpha`."""\n'}),
    ),
)
# The commands of LaTeX that begin with one of Python's escapes.
COMMAND = lazy_regex(
    r"\\(?<!\\\\)(?:alpha|approx|ast|arg(?:max|min)?|arc(?:sin|cos|tan)|beta|bar|begin|bf|big+[lr]?"
    r"|binom|bm|boldsymbol|frac|forall|nabla|neq|nu|rho|right(?:arrow)?|rangle|rfloor|rceil|rm"
    r"|r[vV]ert|tau|tanh?|text[a-z]*+|tfrac|theta|tilde|times|top|var[a-z]++|vec|vert|vdots)(?![a-zA-Z])"
)


@needs(COMMAND)
def in_rst(text: Rst) -> Findings:
    if not text.is_raw and "math:" in text.text and (match := COMMAND.search(text.text)):
        message = (
            f'Python reads `{match[0][:2]}` as a control character; start the docstring with `r"""`'
        )
        yield text.finding(RULE, match.span(), message)
