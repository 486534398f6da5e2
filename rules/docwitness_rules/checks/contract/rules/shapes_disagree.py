"""A docstring gives one tensor two shapes that cannot both be true.

An example passes a tensor with other fixed extents than the parameter is documented with. Or the
documented shape of the result is at odds with a comment behind an example's call or behind a
`return`, or with the words of the section on the result. As a note, one axis name stands for two
extents in an example.
"""

from collections.abc import Iterator, Mapping

from docwitness_rules.checks.contract.claims.comment import Promises, names_of
from docwitness_rules.checks.contract.claims.doctests import Tensor, Use, read_uses
from docwitness_rules.checks.contract.claims.records import Form, Shaped
from docwitness_rules.checks.contract.claims.shapes import TUPLE, read_form
from docwitness_rules.checks.contract.claims.tensors import read_output
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.sections import line_end
from docwitness_rules.verdicts import Contradicted, Place

GRAY = '''def gray(image):
    """Drop the colours.

    Shape:
        - Input: (B, 3, H, W)
        - Output: (B, 1, H, W)

    Example:
        >>> image = torch.rand(2, 3, 4, 6)
        >>> out = gray(image)  # %s
    """
'''
RULE = Rule(
    "contract/shapes-disagree",
    "warning",
    __doc__,
    (
        Example({"color.py": GRAY % "2x1x4x5"}, (("2x1x4x5", None),)),
        Example({"color.py": GRAY % "2x1x4x6"}),
    ),
)
BEHIND_RETURN = lazy_regex(r"(?m)\n *+return \w++ ++# *+(?P<remark>\S.*?) *+$")
MATRICES = lazy_regex(r"(?i)\breturns?:\s*+[^\n]{0,60}?\b(?P<claim>\dx\d)(?=[\w ]{1,20}matri)")
Axes = tuple[str, ...]


def judge_agreement(promises: Promises, document: Document) -> Iterator[Contradicted]:
    declaration = promises.declaration
    inputs = {
        claim.parameter: claim.forms[0]
        for claim in promises.claims
        if isinstance(claim, Shaped) and len(claim.forms) == 1 and claim.forms[0].axes
    }
    if not inputs or document.language != "python":
        return
    doc = declaration.doc
    uses = list(read_uses(declaration, names_of(declaration))) if ">>>" in doc.text else []
    end = line_end(document.text, (declaration.symbol.body or (0, 0))[1])
    remarks = [(m, "remark", 0) for m in BEHIND_RETURN.finditer(document.text, doc.end, end)]
    # Of several ways out, the comment may describe only the usual one.
    remarks = remarks if len(remarks) == 1 else []
    if "matri" in doc.text.lower():
        remarks += [(match, "claim", doc.start) for match in MATRICES.finditer(doc.text)]
    output = read_output(declaration) if remarks or any(use.result for use in uses) else None
    for use in uses:
        yield from _judge_use(use, inputs, output, document)
    if not output:
        return
    for match, group, offset in remarks:
        written = TUPLE.fullmatch(match[group])
        form = written and read_form(written, offset + match.start(group))
        if form and _differ(form.axes, output.axes, {}):
            yield _finding("the result", form, output, document)


def _judge_use(
    use: Use, inputs: Mapping[str, Form], output: Form | None, document: Document
) -> Iterator[Contradicted]:
    extents: dict[str, str] = {}
    for name, tensor in use.arguments.items():
        form, shown = inputs.get(name), tuple(map(str, tensor.shape))
        if not (form and _has_rank(form.axes, len(shown))):
            continue
        if _differ(shown, form.axes, {}):
            yield _finding(name, tensor, form, document)
        elif _differ(shown, form.axes, extents):
            # The example works, so one letter stands for two extents.
            message = f"{name} shares its axes' names with another parameter, but not their extents"
            found = _finding(name, form, tensor, document)
            yield found._replace(message=f"{message} in the example", severity="note")
        extents = dict(_aligned(form.axes, shown)) | extents
    result = use.result
    # A comment with letters of its own does not speak of the example's numbers.
    known = extents if result and all(map(str.isdigit, result.axes)) else {}
    is_comparable = result and output and _has_rank(output.axes, len(result.axes))
    if result and output and is_comparable and _differ(result.axes, output.axes, known):
        yield _finding("the result", result, output, document)


def _has_rank(axes: Axes, rank: int) -> bool:
    """Many functions also take a tensor without its batch, so another rank is no contradiction."""
    return rank >= len(axes) - 1 if "*" in axes else rank == len(axes)


def _aligned(first: Axes, second: Axes) -> Iterator[tuple[str, str]]:
    """From the last axis up to a wildcard."""
    for pair in zip(reversed(first), reversed(second), strict=False):
        if "*" in pair:
            return
        yield pair


def _differ(shown: Axes, documented: Axes, extents: Mapping[str, str]) -> bool:
    """`extents` has the number that each named axis stands for, as far as that is known."""
    pairs = (
        (ours, axis if axis.isdigit() else extents.get(axis, ""))
        for ours, axis in _aligned(shown, documented)
    )
    return any(ours.isdigit() and theirs.isdigit() and ours != theirs for ours, theirs in pairs)


def _finding(
    subject: str, one: Form | Tensor, other: Form | Tensor, document: Document
) -> Contradicted:
    here, there = (" ".join(document.text[part.start : part.end].split()) for part in (one, other))
    message = f"{subject} is {here} here, but is documented as {there}"
    witness = Place(document.path, document.line_of(other.start))
    return Contradicted(RULE.id, one.start, one.end, message, None, subject, witness)
