"""Why a formula that disagrees with the kernel may be true all the same."""

from collections.abc import Callable
from itertools import islice

from docwitness_rules.checks.kernel.formulas import namesakes
from docwitness_rules.checks.kernel.formulas.subjects import MATH_OPENER, TRANSPOSED, Subject
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.equations import LEAD, Equation
from docwitness_rules.ops.formulas.mathematics import free_names, size_of
from docwitness_rules.ops.formulas.neighbours import neighbours
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.kernels.common.lookup import OPS
from docwitness_rules.ops.kernels.common.op import CommonOp

SENTENCE_END = lazy_regex(r"[.;!?]\s|\n[ \t*]*+\n|\n[ \t]*+[-*] |\[\{|\"")
MARKUP = lazy_regex(r"(?>\\\\[(\[]|```\w*+|[`$*\s(])++\Z")
# How a sentence leads to a definition. After "undoes" or "a smooth version of" stands another op's.
PRESENTS = lazy_regex(
    r"(?i)(?:\A|[^\w\s]|\n\s*+\w++|\b(?:comput|calculat|appl|return|perform|evaluat|implement|produc"
    r"|yield|output|gives|get|map|follow)\w*+|\b(?:is|as|by|be|and|or|so|then|else|otherwise|where|to"
    r"|using|via|i\.e|function|formula|expression|equation|definition|operation|activation"
    r"|element-?wise))\Z"
)
# They confine a sentence to a part of the domain.
RANGE = lazy_regex(
    r"(?i)\b(?:(?:negative|positive|large|small|tiny|big|linear|quadratic)\w*+"
    r" (?:side|part|half|zone|region|inputs?|values?"
    r"|arguments?|numbers?|x)|(?:below|above|near|around|at) (?:zero|0|the (?:origin|threshold))"
    r"|between|beyond|outside|within|asymptot\w++|in the limit)\b"
)
PAST = lazy_regex(r"(?i)\b(?:older|earlier|former\w*+|legacy|originally)\b")
CHOICE = lazy_regex(r"(?i)^\W*+(?:by )?(?:setting|passing|choosing|enabling|selecting)\b")
OWN_SUBJECT = lazy_regex(
    r"(?i)\b(?:it|this|that|which|result|output|function|formula|definition|semantics|op\w*+"
    r"|activation|loss|element)\b"
)
SETS_APART = lazy_regex(
    r"(?i)\b(?:variant|variation|version|form|generali[sz]ation|inverse|opposite|counterpart) of\b"
    r"|\b(?:compared?|contrast|similar|related|replac\w++|whereas|than)\b"
)
PLAIN_WINDOWED = lazy_regex(
    r"(?i)(?:max|min|avg|average|lp|l2|sum|depthwise|separable|group(?:ed)?|dilated|qlinear"
    r"|quantized|transposed?|de|un)*(?:conv(?:olution)?|pool(?:ing)?)"
    r"(?>transposed?|[123n]d|integer|with(?:indices|argmax)|op|layer|[-v]\d++)*+"
)
OTHER_MODE = lazy_regex(r"(?i)\b(?:full|transposed|non-overlapping|causal|wide)\b")
# In parts. The approximate GELU has 30.
MAX_SIZE = 40
# Each costs a run. The longest usual definitions have half as many.
MAX_NEIGHBOURS = 600
# Whether a right side, in the formula's place, would be true of an op.
Test = Callable[[tree.Node, CommonOp], bool]


def why_no_definition(subject: Subject, equation: Equation) -> str | None:
    """Its sentence may give it as a part of the op, or as another op."""
    start, end = equation.start - subject.start, equation.end - subject.start
    lead = MATH_OPENER.sub("", subject.text[max(start - LEAD, 0) : start])
    before = SENTENCE_END.split(MARKUP.sub(" ", lead))[-1].rstrip()
    after = SENTENCE_END.split(subject.text[end : end + LEAD])[0].partition("\n")[0]
    is_whole = not equation.condition and not any(map(_has_cases, equation.sides))
    if is_whole and RANGE.search(f"{before} {after}"):
        return "its sentence may limit it to some inputs"
    if PAST.search(before):
        return "its sentence is about the past"
    # A formula on a line of its own is set off as the definition.
    is_displayed = "\n" in subject.text[max(start - LEAD, 0) + len(lead.rstrip(" \n`$")) : start]
    # "Setting `cap` gives" makes it a special case.
    if CHOICE.search(before):
        return "its sentence may limit it to some settings"
    if equation.implied or equation.condition or is_displayed or before.endswith(":"):
        return None
    is_own = subject.schema.name.lower()[:4] in before.lower() or OWN_SUBJECT.search(before)
    if before.endswith(" is") and not is_own:
        return "its sentence may be about another quantity"
    if SETS_APART.search(before) or not PRESENTS.search(before):
        return "its sentence may be about another function"
    return None


def _has_cases(side: tree.Node) -> bool:
    return any(isinstance(x, tree.Call) and x.name in ("cases", "?:") for x in tree.walk(side))


def why_another_op(
    subject: Subject, equation: Equation, op: CommonOp, holds: Test, *, has_rival: bool
) -> str | None:
    """The op may only share the kernel's name. A rival is a true definition in the same text."""
    # In `a = b = c`, one true side shows that it is the usual op.
    if any(holds(side, op) for side in equation.sides):
        return None
    is_usual = namesakes.is_usual(*subject.code, op, subject.schema) if subject.code else None
    if is_usual is False:
        return f"its code may not be the usual {op.name}"
    if is_usual and not has_rival:
        return None
    if words := variant_words(subject, op):
        return f"its description says {words[0]!r}, so it may be a variant"
    if max(map(size_of, equation.sides)) > MAX_SIZE and _is_one_piece(subject, equation):
        return f"it is far longer than the usual {op.name}"
    # In a table of ops, the formula of another was copied with the rest of its entry.
    alike = (x for x in OPS.values() if op.elementwise and x.elementwise == op.elementwise)
    # On zeros and ones, much agrees by chance.
    peers = {x.name: x for x in alike if not x.name.startswith("logical")}
    in_table = not (subject.code or has_rival)
    if in_table and any(holds(equation.sides[0], other) for other in peers.values()):
        return None
    near = islice(
        (x for side in equation.sides for x in neighbours(side, free_names(side))), MAX_NEIGHBOURS
    )
    # Several steps or cases spell out too much to be another op.
    if _is_one_piece(subject, equation) and not any(holds(x, op) for x in near):
        return f"it is no slip away from the usual {op.name}, so it may be another function"
    return None


def variant_words(subject: Subject, op: CommonOp) -> tuple[str, ...]:
    description = f"{subject.schema.doc('summary').text} {subject.text}"
    return namesakes.variant_words(op.name, bool(op.elementwise), description)


def _is_one_piece(subject: Subject, equation: Equation) -> bool:
    names = {name for side in equation.sides for name in free_names(side)}
    has_steps = any(x.name in names for x in subject.equations if x is not equation)
    is_case = equation.condition or equation.otherwise or any(map(_has_cases, equation.sides))
    return not (has_steps or is_case)


def why_another_size(subject: Subject, equation: Equation) -> str | None:
    """A layer may do more than slide a window, and a formula may be that of another mode."""
    name = subject.schema.name.rpartition(".")[2]
    if not PLAIN_WINDOWED.fullmatch(name.replace("_", "")):
        return f"`{name}` may do more than slide a window"
    start = equation.start - subject.start
    lead = subject.text[max(start - LEAD // 2, 0) : start]
    if (mode := OTHER_MODE.search(lead)) and not TRANSPOSED.search(name):
        return f"it may be about the {mode[0]} mode"
    return None
