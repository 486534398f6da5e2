"""The docs set a CMake option or an environment variable that nothing in the repository reads.

The name must start with that of a project in the repository, or as many of its CMake options do. If
that start is a common word such as `USE_`, one of those must also stand beside it. Names that code
may put together from parts, and variables that the page goes on to use, are left alone.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from string import digits
from typing import Literal, NamedTuple

from docwitness_rules.checks.option.context import MAX_PROJECT_WORDS, Context
from docwitness_rules.code.cpp.index import words
from docwitness_rules.code.options.index import ANY_VARIABLE, declaring, spelled
from docwitness_rules.code.options.settings import settings
from docwitness_rules.code.python.index import candidates
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.searching import on_lines_with
from docwitness_rules.similarity import nearest
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

_BUILD = {"CMakeLists.txt": 'project(nn)\noption(NN_ENABLE_TESTS "Build the tests" OFF)\n'}
RULE = Rule(
    "option/unknown-setting",
    "warning",
    __doc__,
    (
        Example(
            {**_BUILD, "README.md": "Configure with `-DNN_ENABLE_TEST=ON`.\n"},
            (("NN_ENABLE_TEST", "NN_ENABLE_TESTS"),),
        ),
        Example({**_BUILD, "README.md": "Configure with `-DLLVM_ENABLE_LLD=ON`.\n"}),
    ),
)
_NAME = r"([A-Z][A-Za-z\d]*+(?>_[A-Z\d]++)++)(?![\w*<{$])"
ANY_NAME = lazy_regex(r"_(?<=[A-Za-z\d]_)[A-Z]")
_VARIABLE = r"(?i:env(?:ironment)?[ -]var(?:iable)?s?)"
_MARKUP = r"[`'\"*]"
# A name with its capitals, wherever it stands. What is around it tells whether it is a setting.
NAME = lazy_regex(rf"(?<![\w$%{{<./-])(?:-D ?)?{_NAME}")
IN_NAME = lazy_regex(r"_[A-Z\d]")
SETTING_BEFORE = lazy_regex(
    rf"(?:-D ?|\bset\(\s*+|\benviron\[[\"']|"
    rf"(?:{_VARIABLE}|\b(?:[Ss]et(?:ting)?|export|option|flag))"
    rf":?\s++(?:the )?{_MARKUP}*+)\Z"
)
SETTING_AFTER = lazy_regex(
    rf"(?::[A-Z]++)?=[^=]|{_MARKUP}*+\s++(?:{_VARIABLE}|(?:(?i:cmake|build) )?(?:option|flag)\b)"
)
OPENS_ENTRY = lazy_regex(rf"(?m)^ *+(?:[-*+|](?: -)?|\d++\.|\.\. envvar::) ++{_MARKUP}*+\Z")
LEAD_CHARACTERS = 40
WORD_PAIR = lazy_regex(r"\b(\w++)[-/ ](?=(\w++))")
EXPANDED = lazy_regex(
    r"(?:\$\{?|%|\$(?i:env)[:{]|(?:getenv|environ\.get)\(.|= ?os\.environ\[.|secrets\.)(\w++)"
)
# `find_package` reads these, and people name their own folders so.
LOCATION = lazy_regex(
    r"_(?:DIRS?|ROOT|HOME|VERSION|FOUND|LIBRARIES|LIBRARY)$|^[^_]++_(?:INSTALL_|SRC_|SOURCE_|BUILD_)?PATH$"
)
# Projects set options of CMake and of their dependencies too, with these prefixes.
FOREIGN = frozenset(
    f"{word}_"
    for word in "BOOST BUILD CLANG CMAKE CUDA GTEST HIP LLVM MLIR PYTHON ROCM TEST TORCH".split()
)
# Any project's options may start so, also those of a dependency that is built along.
COMMON = frozenset({"USE_", "WITH_", "ENABLE_", "DISABLE_"})
# Fewer options with one start may be a dependency's, which the project passes on.
MIN_OPTIONS = 3
# A list with fewer settings may be one of constants.
MIN_LISTED = 2
# How far apart two settings may stand in one list, and in one command.
LIST_CHARACTERS, COMMAND_CHARACTERS = 1000, 200


def judge(context: Context) -> Iterator[Verdict]:
    mentions = [m for m in _mentions(context) if context.evidence.ask(declaring, _prefix(m.name))]
    used = set(EXPANDED.findall(context.document.text)) if mentions else set()
    evidence, known = context.evidence, dict[str, list[int]]()
    for mention in mentions:
        if evidence.ask(declaring, mention.name):
            known.setdefault(_prefix(mention.name), []).append(mention.start)
    for mention in mentions:
        start, name, form = mention
        starts = known.get(_prefix(name), [])
        reach = LIST_CHARACTERS if form == "entry" else COMMAND_CHARACTERS
        beside = bisect(starts, start + reach) - bisect(starts, start - reach)
        if (name in used and form != "option") or (form == "entry" and beside < MIN_LISTED):
            continue
        if context.is_named_after_project(name):
            yield _judge(context, mention, is_ours=True)
        elif _prefix(name) not in FOREIGN and not context.follows_foreign_clone(start):
            options = evidence.shared(_declared, _prefix(name), True)
            is_many = len(options) >= MIN_OPTIONS
            # A plug-in's pages set the options of the project that it is built into.
            is_many &= bool(context.projects)
            if options and (beside or (is_many and _prefix(name) not in COMMON)):
                yield _judge(context, mention, is_ours=is_many and form != "variable")


class Mention(NamedTuple):
    start: int
    name: str
    # Given to CMake, set in any other way, or at the head of a list item or a row.
    form: Literal["option", "variable", "entry"]


def _mentions(context: Context) -> Iterator[Mention]:
    document = context.document
    if not ANY_NAME.search(document.text):
        return
    for offset, text in ((passage.start, passage.text) for passage in document.passages):
        for match in on_lines_with(IN_NAME, NAME, text):
            start, end = match.span(1)
            before = SETTING_BEFORE.search(text, max(start - LEAD_CHARACTERS, 0), start)
            is_assigned = SETTING_AFTER.match(text, end)
            if before and before[0].startswith(("-D", "set(")):
                # Without a value, it is a compiler's macro.
                if is_assigned or before[0].startswith("set("):
                    yield Mention(offset + start, match[1], "option")
            elif before or is_assigned:
                yield Mention(offset + start, match[1], "variable")
            elif OPENS_ENTRY.search(text, max(start - LEAD_CHARACTERS, 0), start):
                yield Mention(offset + start, match[1], "entry")


def _declared(evidence: Evidence, prefix: str, only_cmake: bool) -> frozenset[str]:
    paths = evidence.ask(declaring, prefix)
    return frozenset(
        option.name
        for path in paths
        if not only_cmake or language_of(path) == "cmake"
        for option in evidence.fact(settings, path) or ()
        if option.name.startswith(prefix) and not (only_cmake and option.is_preset)
    )


def _prefix(name: str) -> str:
    return f"{name.partition('_')[0]}_"


def _may_be_pieced(evidence: Evidence, mention: Mention, *, has_near_miss: bool) -> bool:
    name, is_option = mention.name, mention.form == "option"
    halves = [(name[: cut.end()], name[cut.end() :]) for cut in re.finditer("_", name)]
    maker = "cmake " if is_option else ""
    # `"NN_" + name`. Beside a near miss, the code must have the rest too.
    if any(
        evidence.ask(spelled, maker + head) and (not has_near_miss or evidence.ask(spelled, rest))
        for head, rest in halves
    ):
        return True
    # `NN_USE_SM${arch}`.
    if name[-1].isdigit() and evidence.ask(spelled, name.rstrip(digits)):
        return True
    # `${PROJECT_NAME}_TESTS`.
    tails = (f"{maker}_{rest}" for _, rest in halves[:MAX_PROJECT_WORDS])
    if not has_near_miss and any(evidence.ask(spelled, tail) for tail in tails):
        return True
    # A table of settings may have their names without the prefix.
    rests = *(rest for _, rest in halves[:-1]), ANY_VARIABLE
    return not is_option and any(evidence.ask(spelled, rest) for rest in rests)


def _is_no_plugins(name: str, context: Context) -> bool:
    """`TORCH_XLA_DEBUG` is not Torch's on a page that speaks of torch-xla."""
    pairs = context.document.derived(_word_pairs)
    return tuple(name.lower().split("_")[:2]) not in pairs


def _word_pairs(document: Document) -> set[tuple[str, ...]]:
    return set(WORD_PAIR.findall(document.text.lower()))


def _judge(context: Context, mention: Mention, *, is_ours: bool) -> Verdict:
    evidence, (start, name, form) = context.evidence, mention
    # Abseil's and JAX's flags are also read from the variable of that name in capitals.
    if context.is_spelled(name) or context.is_spelled(name.lower()):
        return Holds(name)
    if LOCATION.search(name):
        return Undecided(start, f"another tool may read `{name}`", name)
    known = evidence.shared(_declared, _prefix(name), False)
    fix = nearest(name, known)
    is_named = is_ours and context.is_named_after_project(name)
    if not fix and not (known and is_ours and (not is_named or _is_no_plugins(name, context))):
        return Undecided(start, f"another project may read `{name}`", name)
    if _may_be_pieced(evidence, mention, has_near_miss=bool(fix)):
        return Undecided(start, f"code may put `{name}` together from parts", name)
    if evidence.ask(words, name) or (form != "option" and evidence.ask(candidates, name)):
        return Undecided(start, f"`{name}` may be a macro or a constant", name)
    kind = "build option" if form == "option" else "setting"
    message = f"nothing in the repository reads the {kind} `{name}`"
    return Contradicted(RULE.id, start, start + len(name), message, fix, name, cause=name)
