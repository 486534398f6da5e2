"""An example does not parse: Python, JSON, TOML or YAML, or a shell line with a typographic quote.

Only faults that no fragment has are reported, such as a bracket that is never closed or a missing
comma. Ellipses, placeholders, printed signatures and syntax that is newer than the interpreter stay
undecided. `>>>` before a continued line is a fault where the repository runs its doctests with the
standard library.
"""

import ast
import keyword
import re
from collections.abc import Iterator

from docwitness_rules.checks.example.python.conventions import runs_doctests
from docwitness_rules.checks.example.python.parsing import Parsed
from docwitness_rules.code.options.calls import walk
from docwitness_rules.code.python.statements import masked
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.guessing import is_bare_sentence
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

RULE = Rule(
    "example/syntax",
    "warning",
    __doc__,
    (
        Example(
            {"a.md": "```python\nx = max(1, min(2, 3)\nprint(x)\n```\n"},
            (("x = max(1, min(2, 3)", None),),
        ),
        Example({"a.md": '```json\n{\n  "a": 1\n  "b": 2\n}\n```\n'}, (('"b": 2', None),)),
        Example({"a.md": "```python\nx = max(first=1, ...)\n```\n"}),
    ),
)
# The parser's messages for faults that are no matter of leaving something out.
FAULT = lazy_regex(
    r"was never closed|unmatched '|does not match opening|unterminated string|forgot a comma"
    r"|Missing parentheses in call|expected ':'|follows keyword argument"
    r"|unindent does not match|follows default argument|without a default follows"
    # Typographic quotes, and the wide commas and brackets of Chinese and Japanese keyboards.
    r"|invalid character '[\u2018\u2019\u201c\u201d\uff0c\uff08\uff09]"
)
# A quick look for a name that stands twice in one list.
REPEATS = lazy_regex(r"[(,]\s*+([A-Za-z_]\w*+)[=,:][^()]{0,400}?(?<![\w.=])\1[=,:)]")
QUOTED_KEYWORD = lazy_regex(r"""[(,]\s*+["']\w++["']=[^=]""")
PLAIN_STATEMENT = lazy_regex(r"(?:import|from) \w|\w++ = \S")
PLACEHOLDER = lazy_regex(r"\.\.|…|<[\w /|.-]++>|\$|\{\{|=>|\w<\w++\(|\{%|%\(|\betc\b|\?|`|\[,")
# Type parameters, template strings, `except A, B`, lazy imports and unpacking in comprehensions.
NEWER = lazy_regex(
    r"(?m)^[ \t]*+(?:(?:(?:async )?def|class) \w++\[|type \w++|lazy (?:import|from))"
    r"""|^[ \t]*+except\*? [\w.]++,|\b(?:[tT]|rt|tr)["']|[\[({]\*.{0,200}\bfor\b"""
)
# Since Python 3.12 their fields may hold quotes, comments and line breaks.
F_STRING = lazy_regex(r"""(?i)\b(?:f|rf|fr)["'].*\{""")
# A printed signature, a line of output, or another language.
NOT_A_STATEMENT = lazy_regex(
    r"(?m)^(?![ \t]*+(?:async )?def |[ \t]*+\))[^\n=]*->|^[\w.]++\(\s*+\w++: |^class \w++\."
    r"|^[ \t]*+(?:(?:In|Out) ?\[|//|%|(?:\w++\()?\[++ *+[\d-][\d.]*+ ++[\d-])|;$|[\w)] \{$"
    r"|^[\w.]++\(.*\) -> |^(?:pip3?|python3?|conda|cd|git|export) "
)
WORD_PAIR = lazy_regex(r"\b([a-z]++) (?=([a-z]++)\b(?![(.=]))")
# A line that is only a list, with two words side by side: `pad(Tensor x)` or `(batch, seq len)`.
SKETCH = lazy_regex(r"""[\w.]*+[(\[][^"'#]*?\b[A-Za-z]\w*+ [A-Za-z]""")
# Pseudocode lists what a function returns: `def split(x) -> head, tail:`.
NAMED_RESULTS = lazy_regex(r"\) *+-> *+\w++(?>, *+\w++)++:")


def check_python(parsed: Parsed, path: str, evidence: Evidence) -> Iterator[Verdict]:
    snippet, error = parsed.snippet, parsed.error
    if not snippet.language:
        return
    if error is None:
        yield _prompt(parsed, path, evidence) or _repeated_name(parsed) or Holds()
        return
    if not _is_fault(parsed, error):
        yield Undecided(snippet.start, "the example does not parse, but may be a fragment")
        return
    row = min(error.lineno or 1, len(parsed.rows)) - 1
    cause = re.sub(r" \(detected at .*| on line \d+", "", error.msg)
    yield at_line(snippet.lines[row], parsed.rows[row], f"the example is not valid Python: {cause}")


def at_line(start: int, line: str, message: str) -> Contradicted:
    start += len(line) - len(line.lstrip())
    return Contradicted(RULE.id, start, start + len(line.strip()), message)


def _is_fault(parsed: Parsed, error: SyntaxError) -> bool:
    snippet = parsed.snippet
    text = parsed.unread or snippet.code
    code = masked(text, 0)
    if isinstance(error, IndentationError):
        # An ellipsis on a line of its own is a statement.
        code = re.sub(r"(?m)^[ \t]*+\.\.\.$", "", code)
    if PLACEHOLDER.search(code) or NEWER.search(code):
        return False
    if F_STRING.search("\n".join(parsed.rows[max((error.lineno or 1) - 2, 0) : error.end_lineno])):
        return False
    # A docstring in a constant may be a template.
    if snippet.passage and snippet.passage.kind == "string" and "{" in code:
        return False
    # A docstring's escapes are not those of the example.
    if "\\" in text and snippet.passage and snippet.passage.kind != "page":
        return False
    if NOT_A_STATEMENT.search(code) or any(map(is_bare_sentence, code.split("\n"))):
        return False
    if "forgot a comma" in error.msg and SKETCH.match(parsed.rows[(error.lineno or 1) - 1]):
        return False
    # An excerpt may stop in the middle of a list.
    if "was never closed" in error.msg and code.rstrip().endswith((",", "(", "[", "{")):
        return False
    # Without a block below it, a `def` only shows a signature.
    below = parsed.rows[error.lineno or 0 :]
    if "expected ':'" in error.msg and not "".join(below[:2]).startswith((" ", "\t")):
        return False
    if "expected ':'" in error.msg and NAMED_RESULTS.search(parsed.rows[(error.lineno or 1) - 1]):
        return False
    # A block may start in the middle of a body, but cannot go deeper for no reason.
    if error.msg == "unexpected indent":
        above = masked("\n".join(parsed.rows[: (error.lineno or 1) - 1]), 0).rstrip()
        last = above.rpartition("\n")[2].lstrip()
        is_statement = above.endswith((")", "]")) or PLAIN_STATEMENT.match(last) is not None
        return snippet.kind == "block" and is_statement and not above.startswith((" ", "\t"))
    if error.msg.startswith("expression cannot contain assignment"):
        return bool(QUOTED_KEYWORD.search(text))
    # What follows a prompt is seldom a fragment.
    if snippet.kind == "doctest" and error.msg == "invalid syntax":
        return bool(PLAIN_STATEMENT.match(code)) and not _has_prose(code)
    return bool(FAULT.search(error.msg))


def _has_prose(code: str) -> bool:
    """Words side by side, as in `x = tensor of shape (3, 4)`."""
    pairs = WORD_PAIR.findall(code)
    return any(not any(map(keyword.iskeyword, pair)) for pair in pairs)


def _repeated_name(parsed: Parsed) -> Contradicted | None:
    """The parser lets a parameter or a keyword stand twice. The compiler does not."""
    if not REPEATS.search(parsed.snippet.code):
        return None
    nodes = (node for statement in parsed.statements for node in walk(statement))
    for node in (x for x in nodes if isinstance(x, ast.Call | ast.ClassDef | ast.arguments)):
        seen = set()
        for each in ast.iter_child_nodes(node):
            if isinstance(each, ast.arg | ast.keyword) and each.arg:
                if each.arg in seen:
                    start = parsed.start(each)
                    message = f"the example is not valid Python: {each.arg} is repeated"
                    return Contradicted(RULE.id, start, start + len(each.arg), message)
                seen.add(each.arg)
    return None


def _prompt(parsed: Parsed, path: str, evidence: Evidence) -> Contradicted | None:
    start, passage = parsed.wrong_prompt, parsed.snippet.passage
    if (
        start is None
        or not passage
        or passage.kind != "doc"
        or not evidence.ask(runs_doctests, path)
    ):
        return None
    if "+SKIP" in parsed.snippet.code:
        return None
    start = passage.start + passage.text.rfind(">>>", 0, start - passage.start)
    message = "the statement above goes on here, so doctest needs `...` in place of `>>>`"
    return Contradicted(RULE.id, start, start + len(">>>"), message, "...")
