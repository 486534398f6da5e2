"""The stated default of a flag, a CMake option or an environment variable is not the code's.

It is read from a table's Default column, from a line that names one option, and from a flag's own
help text. A flag on a page must belong to a program that the page runs. Only literals are compared.
"""

import re
from bisect import bisect
from collections.abc import Iterator

from docwitness_rules.changes.audience import is_private
from docwitness_rules.checks.option.context import Context
from docwitness_rules.code.options.flags import program
from docwitness_rules.code.options.index import declaring
from docwitness_rules.code.options.manifests import PACKAGE_FILES
from docwitness_rules.code.options.records import Option
from docwitness_rules.code.options.settings import settings
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import is_rounded
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

_BUILD = {"CMakeLists.txt": 'option(NN_TESTS "Build the tests" OFF)\n'}
RULE = Rule(
    "option/default",
    "warning",
    __doc__,
    (
        Example(
            {**_BUILD, "README.md": "- `NN_TESTS`: build the tests (default: ON)\n"},
            (("ON", "OFF"),),
        ),
        Example(
            {"train.py": 'parser.add_argument("--epochs", default=14, help="(default: 10)")\n'},
            (("10", "14"),),
        ),
        Example({**_BUILD, "README.md": "`NN_TESTS` is disabled by default.\n"}),
    ),
)
NAME = lazy_regex(r"(?<![\w-])(?>-D)?+(--[a-z][\w-]++|[A-Z][A-Za-z\d]*+_[A-Z\d_]++)")
_VALUE = r"[`'\"*]*+(?P<value>[\w./+-]*\w)[`'\"*]*+"
# More words may make it a formula or a condition.
_ENDS = r"(?=\s*+(?:[)\]|]|[.;](?!\S)|\.?[\"']|$))"
STATED = (
    lazy_regex(
        rf"(?i)\bdefaults?\**+(?: value)?(?: is| to| ?[:=]|(?= [\d`]))\**+ *+{_VALUE}{_ENDS}"
    ),
    lazy_regex(rf"(?i)(?:\bis |\()`?(?P<value>on|off|enabled|disabled)`? by default{_ENDS}"),
)
ASSIGNED = lazy_regex(rf"[Dd]efault(?:\**+:| is)[ `*]*+(?:-D)?([A-Z]\w++)={_VALUE}{_ENDS}")
# "`--rate N` (default: 5), ..." and "`--rate` defaults to 5, and ...".
OWN_DEFAULT = lazy_regex(
    r"(?:[ =][A-Z<]\w*+>?)?[`*]*+ "
    r"(?:\([^()]{0,80}?[Dd]efault[^()]{0,30}+\)"
    r"|defaults to `*+[\w./+-]*\w`*+(?=[,;.]? (?:and )?`*+\Z|\.?$))"
)
# "With `USE_X`, logging is on by default."
AS_CONDITION = lazy_regex(r"(?i)\b(?:with|without|when|if|under|unless)\b|^(?:in|on|for)\b")
# "..., and the decay defaults to 3", or "for ImageNet, the default is 90".
OF_ANOTHER = lazy_regex(
    r"(?:(?:[.;:,]|\band) (?i:the|its) (?!option|flag|value|setting|variable|param|arg)"
    r"[\w']++(?: \w++)? (?=is \S++ by default|defaults )"
    r"|(?:^|[.;:] |[\"'])(?i:for|in|on|with) [^.;:()]{1,40}?(?:, | the )(?=default))"
)
CELL = lazy_regex(rf"\s*+{_VALUE}\s*+")
LINE = lazy_regex(r"(?im)^.*default.*$")
# The keyword argument is no statement.
KEYWORD = lazy_regex(r"default=(?<=[,\s] default=)")
DECLARES = lazy_regex(r"help ?=|DEFINE_|cl::desc|ABSL_FLAG")
CALL_CHARACTERS = 1000
NUMBER = lazy_regex(r"-?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?")
DIGITS = lazy_regex(r"\d++")
SWITCH = dict.fromkeys(("on", "true", "yes", "enabled"), 1.0)
SWITCH |= dict.fromkeys(("off", "false", "no", "disabled"), 0.0)
# A longer line is a paragraph, in which the default may be that of anything.
MAX_LINE = 300


def judge(context: Context) -> Iterator[Verdict]:
    document = context.document
    if "efault" not in document.text or not NAME.search(document.text):
        return
    for start, (name, value) in dict(_claims(document)).items():
        declared = list(_declarations(context, name, start))
        if not declared:
            continue
        verdict = _compare(start, value, *declared[0])
        if len({option.default for _, option in declared}) > 1 or (
            isinstance(verdict, Contradicted) and _is_overridden(context, name, value)
        ):
            verdict = Undecided(start, f"`{name}` is declared with several defaults", name)
        yield verdict


def check_help(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.fragment or not _may_state(document.text):
        return
    for option in {option.help: option for option in program.read(document).flags}.values():
        start, end = option.help or (0, 0)
        said = list(STATED[0].finditer(document.text, start, end))
        if len(said) == 1 and not OF_ANOTHER.search(document.text[start:end]):
            yield _compare(said[0].start("value"), said[0]["value"], document.path, option)


def _may_state(text: str) -> bool:
    """Parsing is slow. A flag's help stands soon after the words that declare it."""
    text = KEYWORD.sub("", text)
    starts = (match.start() for match in STATED[0].finditer(text))
    return any(DECLARES.search(text, max(at - CALL_CHARACTERS, 0), at) for at in starts)


def _claims(document: Document) -> Iterator[tuple[int, tuple[str, str]]]:
    """Where each stated default starts, with its option and its value."""
    for table in document.page.tables:
        column = next((i for i, c in enumerate(table.header) if "default" in c.text.lower()), 0)
        for row in table.rows if column else ():
            names = NAME.findall(row[0].text) if len(row) > column else []
            if len(names) == 1 and (value := CELL.fullmatch(row[column].text)):
                yield row[column].start + value.start("value"), (names[0], value["value"])
    for match in ASSIGNED.finditer(document.text):
        yield match.start("value"), (match[1], match["value"])
    lines = [(line.start(), line[0]) for line in LINE.finditer(document.text)]
    items = [(p.start, p.text) for p in document.page.paragraphs if p.depth and "efault" in p.text]
    for start, text in (part for line in lines + items for part in _clauses(*line)):
        if len(text) > MAX_LINE or len(set(NAME.findall(text))) != 1:
            continue
        said = [match for pattern in STATED for match in pattern.finditer(text)]
        name = NAME.search(text)
        # `-DX=OFF` turns off something that is "enabled by default" and is not called X.
        if name and len(said) == 1 and name.end() < said[0].start():
            if AS_CONDITION.search(text, 0, name.start()) or OF_ANOTHER.search(text):
                continue
            is_switch = said[0]["value"].lower() in SWITCH
            if not (is_switch and any(no in name[1].lower() for no in ("no-", "no_", "disable"))):
                yield start + said[0].start("value"), (name[1], said[0]["value"])


def _clauses(start: int, text: str) -> Iterator[tuple[int, str]]:
    """The line; or, if it names several options, each that has its default right after it."""
    names = list(NAME.finditer(text))
    if len({name[1] for name in names}) == 1:
        yield start, text
        return
    for name, end in zip(names, [*(later.start() for later in names[1:]), len(text)], strict=False):
        if match := OWN_DEFAULT.match(text, name.end(), end):
            yield start + name.start(), text[name.start() : match.end()]


def _declarations(context: Context, name: str, start: int) -> Iterator[tuple[str, Option]]:
    if name.startswith("--"):
        at = bisect(context.flag_lists, start, key=lambda each: each.entries[0].start)
        listed = {
            each.path: each.program
            for each in context.flag_lists[at - 1 : at]
            if context.section_at(each.entries[0].start) == context.section_at(start)
        }
        # A list may be of a program that the page does not run, and then others count too.
        for path, declared in (listed | context.programs).items():
            yield from ((flag.path or path, flag) for flag in declared.flags if flag.name == name)
        return
    for path in context.evidence.ask(declaring, name):
        # What a test does without a variable is not its default, nor is what a script does
        # without another project's.
        is_own = context.is_named_after_project(name) and not is_private(path)
        if is_own or language_of(path) == "cmake" or path in context.programs:
            options = context.evidence.fact(settings, path) or ()
            yield from ((path, option) for option in options if option.name == name)


def _is_overridden(context: Context, name: str, stated: str) -> bool:
    """Whether a build file sets it to the stated value, on some platform or for some command."""
    setting = re.compile(rf"(?:(?i:set)\(\s*+{name}\s++|{name}[\"']? *+[,=] *+)[\"']?(\w++)")
    paths = (path for path in context.evidence.ask(declaring, name) if not is_private(path))
    texts = (file.text for file in map(context.evidence.document, (*paths, *PACKAGE_FILES)) if file)
    return any(_meaning(v) == _meaning(stated) for text in texts for v in setting.findall(text))


def _meaning(value: str) -> float | str:
    value = value.lower()
    return float(value) if NUMBER.fullmatch(value) else SWITCH.get(value, value.strip("./"))


def _is_another_value(stated: str, default: str, option: Option) -> bool:
    """Whether it is one of the choices, or differs only in a number, as `int8` and `int4` do."""
    shapes = {DIGITS.sub("0", value.lower()) for value in (stated, default)}
    return stated in option.choices or len(shapes) == 1


def _compare(start: int, stated: str, path: str, option: Option) -> Verdict:
    name, default = option.name, option.default
    if not default:
        return Undecided(start, f"the default of `{name}` is no literal", name)
    said, actual = _meaning(stated), _meaning(default)
    if said == actual or is_rounded(stated, actual):
        return Holds(name)
    # 0, -1 and "auto" often mean "work it out", and the docs then give what is worked out.
    is_marker = default in ("0", "-1", "auto") and language_of(path) != "cmake"
    # A word may describe the value, as "GPU" does `cuda`.
    is_word = isinstance(said, str) and not _is_another_value(stated, default, option)
    is_switch = stated.lower() in SWITCH or stated in ("0", "1")
    is_other_kind = isinstance(actual, str) != isinstance(said, str) or (
        default.lower() in SWITCH and not is_switch
    )
    is_percent = isinstance(actual, float) and said == 100 * actual
    if is_marker or is_word or is_other_kind or is_percent:
        return Undecided(start, f"`{stated}` may describe the default of `{name}`", name)
    message = f"the default of `{name}` is `{default}`, not `{stated}`"
    fix = None if stated.lower().endswith("abled") else default
    return Contradicted(
        RULE.id, start, start + len(stated), message, fix, name, Place(path, option.line)
    )
