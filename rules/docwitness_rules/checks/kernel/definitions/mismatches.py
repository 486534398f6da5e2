"""Where an example parts from its op's format: a fault, or the sign of a sketch."""

from docwitness_rules.checks.kernel.definitions.context import Context
from docwitness_rules.checks.kernel.definitions.faults import ELLIPSIS, KEYWORD, Fault, SketchError
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.matching import A_REGION, A_VALUE, THE_END, Mismatch
from docwitness_rules.ops.mlir.statements import Statement
from docwitness_rules.ops.mlir.tokens import Token, Tokens, find
from docwitness_rules.ops.schema import OpSchema

# FileCheck's `%[[X]]` and `{{.*}}`, and a grammar's `input-type` or `<operand>`.
METAVARIABLE = lazy_regex(r"% \[\[|[a-z] -[a-z]|(?:^|[,:] |\()<[a-z][a-z _-]++>|\$ [a-z]")
# No IR has these: a script's comment, an arrow to what the op becomes, a continued line.
REMARK_SIGN = lazy_regex(r"#|=+>|<-|\\|[^\x00-\x7f]")


def mismatch_fault(
    context: Context, statement: Statement, op: OpSchema, tokens: Tokens, mismatch: Mismatch
) -> Fault:
    found, _, expected = mismatch
    in_block = bool(context.block_at(statement.name_start))
    outline = " ".join("" if token.bracket == "{" else token.text for token in tokens)
    if ELLIPSIS.search(outline) or (found and ELLIPSIS.search(found.text)):
        raise SketchError("the example leaves a part of the op out")
    if not found:
        # Sketches stop before their types, but not between two operands.
        if in_block and tokens and expected == ("`,`",) and "`:`" not in op.syntax:
            message = f"the format of `{op.full_name}` goes on with `,` here"
            return Fault(tokens[-1].start, tokens[-1].end, message)
        raise SketchError("the example leaves a part of the op out")
    keywords = [x.strip("`") for x in expected if KEYWORD.fullmatch(x.strip("`"))]
    # A grammar puts brackets around an optional clause.
    is_optional = found.bracket in ("[", "(") and found.inner and found.inner[0].text in keywords
    if METAVARIABLE.search(outline) or is_optional:
        raise SketchError("the example has a placeholder")
    if context.document.text.startswith("\\\n", found.start):
        raise SketchError("the example's line is continued")

    wrong_keyword = bool(keywords and KEYWORD.fullmatch(found.text))
    if context.document.language == "cpp" and not wrong_keyword:
        raise SketchError("comments in code shorten an op as they like")
    untyped = find(tokens, ":") == len(tokens) and "`:`" in op.syntax
    if (untyped and not wrong_keyword) or (not in_block and (untyped or found.starts_line)):
        raise SketchError("the example is a sketch")
    if not wrong_keyword and _may_stand_for_value(found, mismatch):
        raise SketchError(f"`{found.text}` may stand for a value")
    if _is_past_the_op(context, found, mismatch, in_block=in_block):
        raise SketchError("other text follows the op")
    if A_REGION in expected and found.starts_line:
        raise SketchError("the example leaves out the region")

    shown = found.bracket or found.text
    message = f"the format of `{op.full_name}` has {' or '.join(expected)} here, not `{shown}`"
    fix = keywords[0] if wrong_keyword and len(keywords) == 1 else None
    return Fault(found.start, found.start + len(shown), message, fix)


def _may_stand_for_value(found: Token, mismatch: Mismatch) -> bool:
    leads_a_value = mismatch.following and mismatch.following.text.startswith("%")
    return A_VALUE in mismatch.expected and not leads_a_value and found.text not in ",:"


def _is_past_the_op(context: Context, found: Token, mismatch: Mismatch, *, in_block: bool) -> bool:
    """A remark, or the next op where lines were joined."""
    set_apart = context.document.text[found.start - 2 : found.start].isspace()
    if set_apart and not in_block:
        return True
    if THE_END not in mismatch.expected:
        return False
    if found.text[0] == "%":
        return bool(mismatch.following and mismatch.following.text == "=")
    if REMARK_SIGN.fullmatch(found.text):
        return True
    return (set_apart or not in_block) and found.text[0] not in ":,({["
