"""Runs the rewrites in a compiler's comments.

Authors leave out the conditions under which a fold applies. So a false one is reported only if one
wrong token explains it.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.kernel.rules.formula_value import RULE
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.rewrites import read_term, refute, repairs, variables
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

_TERM = r"[\w ,()&|^~!+*-]"
REWRITE = lazy_regex(
    rf"//++ (?:(?i:fold|simplify|canonicalize|rewrite|transform):? )?(?P<left>{_TERM}{{4,80}}\))"
    rf" ++(?:--?>|==?>|→) ++(?P<right>{_TERM}{{1,80}}?)\.?(?: -- .*+)?$",
    re.MULTILINE,
)
CONDITION = lazy_regex(
    r"(?i)\b(?:iff?|when|where|unless|only|assum\w++|given|known|since|because)\b"
)
# In characters: a few lines of the same comment.
NEARBY = 200


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for match in REWRITE.finditer(document.text):
        left, right = match["left"], match["right"]
        try:
            if (witness := refute(left, right)) is None:
                yield Holds()
                continue
            # A fold to a constant or to one operand rests on what is known of the others.
            is_whole = len(variables(read_term(right))) > 1 or right.count("(") > 1
            mended = list(repairs(left, right)) if is_whole else []
        except UndecidedError:
            continue
        if not mended or CONDITION.search(_comment_around(document, match)):
            yield Undecided(match.start(), "the rewrite may rest on a condition")
            continue
        *given, (_, bits) = witness.inputs.items()
        inputs = ", ".join(f"{name} = {value}" for name, value in given)
        message = (
            f"for {inputs}, with {bits}-bit values, the left side of this rewrite gives "
            f"{witness.expected}, and the right side {witness.actual}"
        )
        fix = mended[0] if len(mended) == 1 else None
        yield Contradicted(RULE.id, *match.span("right"), message, fix, witness=witness)


def _comment_around(document: Document, match: re.Match[str]) -> str:
    lines = document.text[max(match.start() - NEARBY, 0) : match.end() + NEARBY].split("\n")
    return "\n".join(line.partition("//")[2] for line in lines)
