"""Which files may define a name. Patterns pick the candidates, and outlines decide."""

from __future__ import annotations

import re
from itertools import pairwise
from string import ascii_letters, digits
from typing import TYPE_CHECKING

from docwitness_rules.code.python import marks
from docwitness_rules.code.unread import READ, first_unread
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View, index, presence

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# One pattern for each first character, as `re` finds a literal start much faster than a choice.
DEFINED = (
    lazy_regex(rb"def (?!test_)(\w++)"),
    lazy_regex(rb"class (\w++)"),
    # A variable, or a member that is attached from outside its class: `Tensor.flip = flip`.
    lazy_regex(rb"\n(?=\w)(?:(?=\w++(?: =|: ))|(?>[a-z_]\w*+\.)*+(?=[A-Z]\w*+\.\w++ = ))([\w.]++)"),
    # A name given to a registry, as in `register("nn.ops.conv")`.
    lazy_regex(rb'\("(\w++\.[\w.]++)"'),
)
IN_CYTHON = lazy_regex(rb"cpdef [^(\n]*?(\w++)\(")
SET_ON = lazy_regex(rb"setattr\((?>[a-z_]\w*+\.)*+(?!self,|cls,)(\w++),")
# A decorator such as `@nn_export("nn.ops.pad")` has the build put a name there.
EXPORT = lazy_regex(rb"_export\(([^()]{1,1000}+)\)")
QUOTED = lazy_regex(rb"""["']([\w.]++)["']""")
EXPORTED = "@"
IMPORTS = [
    lazy_regex(rf"{start}import (\([^()]*+\)|[\w, ]++)") for start in (r"from \w[\w.]*+ ", r"\n")
]
# `add_builtin("thread_id", ...)` as a statement of a module.
REGISTERED = lazy_regex(r"""\n@?[a-z_][\w.]*+\(\s*+["'](\w++)["']""")
# It starts from the dot, which is five times faster than reading every word.
MEMBER = lazy_regex(rb"\.(?!\d)(?<!\bself\.)(?<=(?=(\w\.\w++))..)")
# With more files that define it, nobody could say where a name comes from.
MAX_NAMESAKES = 50


@index("python")
def candidates(document: Document) -> set[str]:
    """The keys are names, `Class.member`, `owner.*` for what `setattr` adds to, and `@owner.name`
    for each step of an export's path."""
    data = b"\n" + document.data
    names = [name for pattern in DEFINED for name in pattern.findall(data)]
    has = document.triggers
    names += IN_CYTHON.findall(data) if marks.CPDEF in has else ()
    names += (name + b".*" for name in SET_ON.findall(data)) if marks.SETATTR in has else ()
    paths = QUOTED.findall(b" ".join(EXPORT.findall(data))) if marks.EXPORT in has else []
    steps = (step for path in paths for step in pairwise(["", *path.decode().split(".")]))
    exports = (f"{EXPORTED}{owner}.{name}" for owner, name in steps)
    return {READ, *b" ".join(names).decode().split(), *exports}


@presence("python")
def imported(document: Document) -> set[str]:
    """The names that any module imports by an absolute path, or registers as a string."""
    text = f"\n{document.text}"
    listed = (names for pattern in IMPORTS for names in pattern.findall(text))
    return {*re.findall(r"\w+", " ".join(listed)), *REGISTERED.findall(text)}


@index("python")
def members(document: Document) -> list[str]:
    """For each `owner.name` in the text, the key is `r.name`, with the owner's last letter.

    Numbers and the attributes of `self` are left out.
    """
    return b" ".join(set(MEMBER.findall(document.data))).decode().split()


@Question
def is_member(view: View, name: str) -> bool:
    """Whether any text of Python takes it from something, as it does `torch.Tensor`."""
    keys = view.catalog(members)
    return any(keys.get(f"{last}.{name}") for last in f"{ascii_letters}{digits}_")


@Question
def unread_module(view: View) -> str | None:
    return first_unread(view, candidates, (".py", ".pyi"))
