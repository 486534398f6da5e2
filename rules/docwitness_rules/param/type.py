"""A documented Python type that has no value in common with the annotation, or with the default.

Only built-in types are compared, and by meaning: `list of int`, `List[int]` and `Sequence[int]`
agree, an `int` may stand for a `float`, and `None` or "optional" on either side is ignored.
"""

import re
from collections.abc import Iterator

from docwitness_rules.param.default import NUMBER, STRING
from docwitness_rules.param.signature import Signature
from docwitness_rules.readers.parts import Entry, Parameter
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Holds, Verdict

SHUFFLE = '''def shuffle(rows, seed: %s = None):
    """Shuffle the rows.

    Args:
        seed (str, optional): Where the generator starts.
    """
'''
RULE = Rule(
    "param/type",
    "warning",
    __doc__,
    (
        Example({"rows.py": SHUFFLE % "int | None"}, (("str", "int"),)),
        Example({"rows.py": SHUFFLE % "Optional[str]"}),
    ),
)
KINDS = {
    name: kind
    for kind, names in {
        "bool": "bool boolean",
        "number": "int integer float double number",
        "text": "str string",
        "sequence": "list tuple sequence set",
        "mapping": "dict dictionary mapping",
        "function": "callable function",
    }.items()
    for name in names.split()
}
WRAPPER = re.compile(r"(?:\w++\.)?(?:Optional|Union)\[(.*)\]")
SUFFIX = re.compile(r"(?is),\s*+\*?(?:optional|default|required).*|\s*+\(optional\)|\s*+=.*")
ARGUMENTS = re.compile(r"\[[^][]*+\]|\([^()]*+\)")
MAX_CHARACTERS = 200


def judge(entry: Entry, parameter: Parameter, signature: Signature) -> Iterator[Verdict]:
    if not (signature.is_python and entry.type) or parameter.variadic:
        return
    written = SUFFIX.sub("", entry.type[:MAX_CHARACTERS]).rstrip()
    declared = parameter.type or _type_of(parameter.default or "")
    if written == declared:
        yield Holds(entry.name)
        return
    documented, actual = _kinds(written), _kinds(declared)
    if not (documented and actual):
        return
    # Without an annotation, a scalar default may be short for a sequence, and 0 for False.
    loose = not parameter.type and (
        "sequence" in documented or documented | actual <= {"bool", "number"}
    )
    if documented & actual:
        yield Holds(entry.name)
    elif not loose:
        fix = (
            re.sub(r"Optional\[(.*)\]|(.*) \| None", r"\1\2", declared)
            if "None" not in written
            else declared
        )
        code = (
            f"is annotated as {declared}" if parameter.type else f"defaults to {parameter.default}"
        )
        yield Contradicted(
            RULE.id,
            entry.type_start,
            entry.type_start + len(written),
            f"`{entry.name}` is documented as {written}, but {code}",
            fix=" ".join(fix.split()),
            subject=entry.name,
            witness=signature.place(parameter.start),
        )


def _type_of(default: str) -> str:
    if default in ("True", "False"):
        return "bool"
    if NUMBER.fullmatch(default):
        return "int" if default.lstrip("-").isdigit() else "float"
    return "str" if STRING.fullmatch(default) and len(default) > 2 else ""


def _kinds(type_: str) -> set[str] | None:
    """None unless every alternative is a built-in type."""
    text = " ".join(type_[:MAX_CHARACTERS].split()).strip("`'\"")
    while wrapped := WRAPPER.fullmatch(text):
        text = wrapped[1]
    while (simpler := ARGUMENTS.sub("", text)) != text:
        text = simpler
    kinds = set()
    for alternative in re.split(r"[|,/]| or ", text.lower()):
        name = alternative.strip(" `*").partition(" of ")[0].removeprefix("typing.")
        if name in KINDS:
            kinds.add(KINDS[name])
        elif name not in ("none", "optional"):
            return None
    return kinds
