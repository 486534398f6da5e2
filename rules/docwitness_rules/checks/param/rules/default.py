"""A documented default that differs in value from the signature's.

Values are compared, not their spelling: `1e-3` is `0.001`, and `'sum'` is `sum`. A default of
`None`, zero or an empty value in the code often stands for one that the body works out, so it
contradicts nothing. Neither does one that the code translates into the documented one.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.param.signature import Signature
from docwitness_rules.code.symbols import BINDING, Parameter
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import is_rounded
from docwitness_rules.text.hedges import before_history
from docwitness_rules.text.parts import Entry
from docwitness_rules.text.typography import plain
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

NORM = '''def norm(values, eps=%s):
    """Scale the values.

    Args:
        eps: Added to the variance. Defaults to 0.001.
    """
'''
RULE = Rule(
    "param/default",
    "warning",
    __doc__,
    (
        Example({"norm.py": NORM % "1e-5"}, (("0.001", "1e-5"),)),
        Example({"norm.py": NORM % "1e-3"}),
    ),
)
_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
# "Defaults to", "default:", "default value is", a bare "default" before a value, or "by default".
_INTRODUCTION = (
    r"(?:[Dd]efault|DEFAULT)(?:s to|s? ?[:=]| value ?[:=]|(?: value)?(?: for this)?"
    r" is(?: set to)?| to"
    r"|s?(?= [-\d'\"TF]))|[Bb]y default(?: it is|:)?"
)
_TUPLE = rf"[(\[]{_NUMBER}(?>, ?{_NUMBER})++[)\]]"
_VALUE = rf"{_NUMBER}(?<!\.)|[-+]?\d++|'[^'\n]*+'|\"[^\"\n]*+\"|[Tt]rue|[Ff]alse|None|{_TUPLE}"
# What shows that the value is whole, and not the start of "2 times the width".
_END = (
    r"\s*+(?:\Z|[.;](?![\d.])|[)\]]|,\s*+(?:which|mean|i\.e|no |the |and |for ))"
    r"|[ \t]*+\n\s*+[A-Z]| (?:for|so|because|which|to|meaning)\b"
)
STATED = lazy_regex(rf"\b(?:{_INTRODUCTION})\s*+(?::\w++:)?`*+(?P<value>{_VALUE})f?`*+(?={_END})")
# "If True (default), ..." and "It is 2 by default."
MARKED = lazy_regex(
    rf"(?<![\w.])(?!None)(?P<value>{_VALUE})`*+ \((?:the )?default\)"
    rf"|(?:\(|\. |\b[Ii]t is )`*+(?P<first>{_VALUE})`*+ by default[.)]"
)
# A word without quotes, or a name such as `torch.float32`.
STATED_NAME = lazy_regex(
    rf"\b(?:{_INTRODUCTION})\s*+(?::\w++:)?`*+(?P<value>[A-Za-z]\w*+(?>\.\w++)*+)`*+\s*+(?:\.?\Z|\))"
)
# What leads up to a default of another time, of another library, or of one case only.
ANOTHER = lazy_regex(
    r"\b(?:will|would|used\s++to|previous|old|original|former|whose|where(?:as)?|\w++'s)"
    r"(?:\s++the)?\s++\Z|\bwith\s++`++\w++`++\s++\(\Z"
)
OTHER_SUBJECT = lazy_regex(
    r"\b(?:[A-Z][a-z]++[A-Z]\w*+|[Ii]f\s++`*+None`*+,?(?:\s++(?:it|this))?)\s++\Z"
)
# Room for the longest of these.
LEAD = 40
ALIASED = lazy_regex(r"\.(?:float|double|half|int|long|short|bool)_?\b")
DOTTED = lazy_regex(r"(?P<owner>(?>\w++\.)++)(?P<member>[A-Za-z]\w*+)")
STATED_MEMBER = lazy_regex(
    rf"\b(?:{_INTRODUCTION})\s*+`*+(?P<value>(?>\w++\.(?=\w))++[A-Z]\w*+)`*+(?={_END})"
)
ENUMERATOR = lazy_regex(r"(?>\w++::)++\w++|[A-Z]++_\w++")
WORD = lazy_regex(r"[A-Z\d]++(?![a-z])|[A-Za-z][a-z\d]*+")
NUMBER = lazy_regex(rf"({_NUMBER})[fFuUlL]{{0,3}}")
STRING = lazy_regex(r"'([^'\\]*+)'|\"([^\"\\]*+)\"")
WORDS: dict[str, float | None] = {"true": 1.0, "false": 0.0, "none": None}
TUPLE = lazy_regex(_TUPLE)
Value = float | str | tuple[float, ...] | None


def judge(entry: Entry, parameter: Parameter, signature: Signature) -> Iterator[Verdict]:
    said = f"{entry.type}{entry.text}"
    if parameter.default is None or not ("efault" in said or "EFAULT" in said):
        return
    places = (entry.type or "", entry.type_start), (before_history(entry.text), entry.start)
    told = [(text, start) for text, start in places if "efault" in text or "EFAULT" in text]
    stated = [(m, start) for text, start in told for m in STATED.finditer(text)]
    stated = stated or [(m, start) for text, start in told for m in MARKED.finditer(text)]
    if told and not stated and signature.has_docstring:
        yield from _judge_name(entry, parameter, signature)
    # Two defaults in one entry belong to different cases, or to parts of the value.
    if not stated and BINDING in signature.symbol.modifiers:
        yield from _judge_enumerator(entry, parameter, signature)
    if len(stated) != 1:
        return
    match, offset = stated[0]
    written, (start, end) = match[match.lastindex or 0], match.span(match.lastindex or 0)
    start, end = offset + start, offset + end
    documented, actual = _value(written), _value(plain(parameter.default))
    if documented == actual or is_rounded(written, actual):
        yield Holds(entry.name)
    elif re.search(rf"(?<![\w.]){re.escape(parameter.default)} otherwise", entry.text):
        yield Undecided(start, "the default depends on the case", entry.name)
    elif _is_anothers(match):
        yield Undecided(start, "the default may be that of something else", entry.name)
    elif not _is_definite(parameter.default, actual, documented):
        yield Undecided(
            start, f"the default `{parameter.default[:40]}` is worked out elsewhere", entry.name
        )
    elif _is_translated(parameter.default, written, entry.name, signature):
        yield Undecided(start, "the code may turn its default into the documented one", entry.name)
    else:
        yield Contradicted(
            RULE.id,
            start,
            end,
            f"`{entry.name}` defaults to {parameter.default}, not to {written}",
            fix=_in_style(parameter.default, signature.document.text[start:end]),
            subject=entry.name,
            witness=signature.place(parameter.start),
        )


def _is_anothers(stated: re.Match[str]) -> bool:
    lead, is_verb = stated.string[: stated.start()][-LEAD:], stated[0].startswith("defaults to")
    return bool(ANOTHER.search(lead) or (is_verb and OTHER_SUBJECT.search(lead)))


def _judge_name(entry: Entry, parameter: Parameter, signature: Signature) -> Iterator[Verdict]:
    """Another member of the same owner, or another of the values that the entry or the code has."""
    stated, actual = [*STATED_NAME.finditer(entry.text)], parameter.default or ""
    if len(stated) != 1:
        return
    written, start = stated[0]["value"], entry.start + stated[0].start("value")
    ours, theirs = DOTTED.fullmatch(written), DOTTED.fullmatch(actual)
    if ours and theirs:
        is_peer, fix = ours["owner"] == theirs["owner"], actual
    else:
        known = re.search(rf"['\"]{re.escape(written)}['\"]", entry.text + signature.body)
        is_peer, fix = bool(known and STRING.fullmatch(actual)), actual[1:-1]
        is_peer = is_peer and not _is_translated(actual, repr(written), entry.name, signature)
    if written.lower() == fix.lower():
        yield Holds(entry.name)
    # `torch.float` is `torch.float32`, and `torch.long` is `torch.int64`.
    elif is_peer and fix and not ALIASED.search(f"{written} {actual}"):
        message = f"`{entry.name}` defaults to {actual}, not to {written}"
        witness = signature.place(parameter.start)
        yield Contradicted(RULE.id, start, start + len(written), message, fix, entry.name, witness)


def _judge_enumerator(
    entry: Entry, parameter: Parameter, signature: Signature
) -> Iterator[Verdict]:
    """A binding's docstring has Python's name for what its C++ calls `LIB_BORDER_WRAP`."""
    actual = parameter.default or ""
    stated = list(STATED_MEMBER.finditer(entry.text))
    if len(stated) != 1 or not ENUMERATOR.fullmatch(actual):
        return
    documented, start = stated[0]["value"], entry.start + stated[0].start("value")
    member = documented.rpartition(".")[2]
    exported = re.search(
        rf'\.value\(\s*+"(\w++)",\s*+{re.escape(actual)}\b', signature.document.text
    )
    ours, theirs = _words(actual), _words(member)
    if "".join(theirs) in "".join(ours) or (exported and exported[1] == member):
        yield Holds(entry.name)
    # Of one enum, they share more than the library's name. An abbreviation is no other member.
    elif exported or (
        set(ours[1:]) & set(_words(documented)[1:])
        and not any(a[0] == b[0] for a in {*ours} - {*theirs} for b in {*theirs} - {*ours})
    ):
        message = f"`{entry.name}` defaults to {actual}, not to {documented}"
        fix = documented.removesuffix(member) + exported[1] if exported else None
        witness = signature.place(parameter.start)
        yield Contradicted(
            RULE.id, start, start + len(documented), message, fix, entry.name, witness
        )
    else:
        yield Undecided(start, f"Python's name for `{actual}` is not in sight", entry.name)


def _words(name: str) -> list[str]:
    return [word.lower() for word in WORD.findall(name)]


def _value(text: str) -> Value:
    if number := NUMBER.fullmatch(text):
        return float(number[1])
    if TUPLE.fullmatch(text):
        return tuple(map(float, text[1:-1].split(",")))
    if string := STRING.fullmatch(text):
        inner = (string[1] or string[2] or "").lower().strip("`")
        return float(inner) if re.fullmatch(_NUMBER, inner) else WORDS.get(inner, inner)
    return WORDS.get(text.lower(), text)


def _is_definite(text: str, actual: Value, documented: Value) -> bool:
    # A number may be short for a tuple that repeats it.
    if isinstance(actual, tuple) or isinstance(documented, tuple):
        return isinstance(actual, tuple) and isinstance(documented, tuple)
    if text.lower() in ("true", "false"):
        return not isinstance(documented, str)
    if not (NUMBER.fullmatch(text) or STRING.fullmatch(text)) or actual in (None, ""):
        return False
    stands_in = actual in (0, -1) and documented not in (0, 1, -1)
    return not stands_in and (documented is None or type(documented) is type(actual))


def _is_translated(actual: str, documented: str, name: str, signature: Signature) -> bool:
    """Whether a table pairs the two values, or the body swaps one for the other."""
    ours, theirs = _literal(actual), _literal(documented)
    pair = rf"{ours}\s*+:\s*+{theirs}|{theirs}\s*+:\s*+{ours}"
    if STRING.fullmatch(actual) and re.search(pair, signature.document.text):
        return True
    test = rf"\b{name}\s*+(?:==|is\b|in\b)[^\n:]{{0,80}}?{ours}"
    assign = rf"\b{name}\s*+=\s*+{theirs}"
    swap = rf"{test}[^\n]{{0,80}}?(?:\n\s*+)?(?:self\.)?{assign}|{assign}\s++if\s++{test}"
    return bool(re.search(swap, signature.body))


def _literal(text: str) -> str:
    """A pattern for the value, in either kind of quotes."""
    if STRING.fullmatch(text):
        return f"[\"']{re.escape(text[1:-1])}[\"']"
    return rf"(?<![\w.]){re.escape(text)}(?![\w.])"


def _in_style(actual: str, documented: str) -> str:
    if STRING.fullmatch(actual) and plain(documented[0]) in "'\"":
        return documented[0] + actual[1:-1] + documented[-1]
    if actual.lower() in WORDS and documented.lower() in WORDS:
        return actual.lower() if documented.islower() else actual.title()
    number = NUMBER.fullmatch(actual)
    return number[1].rstrip(".") if number else actual
