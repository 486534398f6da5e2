"""A parameter is documented with a value that the code rejects.

The value is refused on every path that uses the parameter: by a guard, at the end of a chain of
comparisons, or for lack of an entry in a table. Where no guard decides, the list is compared with a
`Literal` or an enumeration in the annotation, and with the default.
"""

import re

from docwitness_rules.checks.contract.case import Case
from docwitness_rules.checks.contract.claims.records import Listed
from docwitness_rules.checks.contract.examples import function
from docwitness_rules.checks.contract.rules.omitted_value import omitted_values
from docwitness_rules.code.bodies import Expression, Literal, Operation, path_of
from docwitness_rules.code.program import Function, Program
from docwitness_rules.flow.values import Constant
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Place, Verdict

GUARD = 'mode not in ("max", "mean")'
RULE = Rule(
    "contract/choice",
    "warning",
    __doc__,
    (
        Example(function("mode: One of 'max', 'mean' or 'sum'.", GUARD), (("'sum'", None),)),
        Example(function("mode: Either 'max' or 'Mean'.", GUARD), (("'Mean'", "'mean'"),)),
        Example(function("mode: Either 'max' or 'mean'.", GUARD)),
    ),
)
CONSTRAINT = lazy_regex(
    r'"(?P<name>\w++)": \[\s*+StrOptions\(\s*+\{(?P<values>[^{}]*+)\}\s*+\)(?![^\]]*Options)'
)
QUOTED_NAME = lazy_regex(r"""(['"])([\w-]++)\1""")
# These stand in for a default that is about to change, or that the body works out.
PLACEHOLDERS = frozenset(("warn", "deprecated", "default", "auto", "unset"))
# An alias of an alias is as deep as real annotations go.
MAX_ALIASES = 2


def judge_annotation(claim: Listed, case: Case) -> Verdict | None:
    """None unless the annotation lists values, and most of the documented ones are among them."""
    trials, written, start = case.trials, case.parameter.type, case.parameter.start
    if case.document.language != "python":
        return None
    if options := _constraint(case):
        written, start = f"Literal[{options['values']}]", options.start()
    if not re.search("[A-Z]", written):
        return None
    functions = trials.program.implementations(trials.path, trials.declaration)
    annotation = trials.program.lower_expression(written)
    if not (functions and (allowed := _values(annotation, trials.program, functions[0]))):
        return None
    known = {str(value).lower() for value in allowed}
    missing = [item for item in claim.items if str(item.meant).lower() not in known]
    if 2 * len(missing) > len(claim.items):
        return None
    witness = Place(trials.path, case.document.line_of(start))
    if missing:
        rule, span = RULE.id, missing[0][1:3]
        words = ", ".join(case.wording(item.start, item.end) for item in missing)
        message = f"{claim.parameter} is documented to take {words}, which its type rules out"
    else:
        # A function may take only some members of an enumeration or of an alias that others share.
        own = [
            Constant(value)
            for value in allowed
            if re.search(rf"['\"]{re.escape(str(value))}['\"]", written)
        ]
        if not (omitted := omitted_values(claim, case, own, functions[0].source)):
            return case.holds()
        rule, span = "contract/omitted-value", (claim.start, claim.end)
        words = ", ".join(repr(one.value) for one in omitted)
        message = f"{claim.parameter} also takes {words}, which the list leaves out"
    return Contradicted(rule, *span, message, None, claim.parameter, witness)


def _constraint(case: Case) -> re.Match[str] | None:
    """`"mode": [StrOptions({...})]` in a decorator or a class, as scikit-learn declares choices."""
    symbol, name = case.trials.declaration.symbol, case.claim.parameter
    rows = CONSTRAINT.finditer(case.document.text, symbol.head[0], (symbol.body or symbol.head)[1])
    return next((row for row in rows if row["name"] == name), None)


def judge_default(claim: Listed, case: Case) -> Verdict | None:
    """The default must be one of the values, whatever the function does with it."""
    default = QUOTED_NAME.fullmatch(case.parameter.default or "")
    is_quoted = all(isinstance(i.meant, str) and not i.is_loose for i in claim.items)
    if not (default and is_quoted) or claim.is_open or len(claim.items) < 2:
        return None
    if default[2].lower() in case.description.lower() or default[2] in PLACEHOLDERS:
        return None
    message = f"{claim.parameter} defaults to {default[0]}, which is none of the listed values"
    witness = Place(case.trials.path, case.document.line_of(case.parameter.start))
    return Contradicted(RULE.id, claim.start, claim.end, message, None, claim.parameter, witness)


def _values(
    annotation: Expression, program: Program, function: Function, depth: int = 0
) -> list[str | float | None] | None:
    """All that an annotation allows; None if that is not a list."""
    match annotation:
        case Literal(None):
            return [None]
        case Operation("index", [owner, key]) if (path_of(owner) or "").endswith("Literal"):
            items = key.operands if isinstance(key, Operation) else (key,)
            values = [item.value for item in items if isinstance(item, Literal)]
            return values if len(values) == len(items) else None
        case Operation("index", [owner, key]) if (path_of(owner) or "").endswith(
            ("Optional", "Union")
        ):
            return _values(key, program, function, depth)
        case Operation("+" | "list", parts):
            listed = [_values(part, program, function, depth) for part in parts]
            return None if None in listed else [v for values in listed for v in values or ()]
    if not (name := path_of(annotation)) or depth >= MAX_ALIASES:
        return None
    if members := program.enumeration(function, name):
        return [*members, *(one.value for one in members.values() if isinstance(one, Literal))]
    alias = program.constant(function, name)
    return _values(alias, program, function, depth + 1) if alias else None
