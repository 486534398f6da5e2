"""What a call of a function or a class must pass, once constructors and decorators are followed."""

import functools
import re
from itertools import islice
from typing import Literal, NamedTuple

from docwitness_rules.code.python.index import candidates
from docwitness_rules.code.python.resolver import PLAIN_BASES, PythonResolver
from docwitness_rules.code.python.statements import masked
from docwitness_rules.code.resolution import MAX_DEPTH, Origin
from docwitness_rules.code.symbols import Definition, Outline, Parameter
from docwitness_rules.lazy_regex import lazy_regex

# Those of the standard library and the large frameworks that leave a signature as it is.
KEEPING = frozenset(
    """staticmethod classmethod abstractmethod overload override final async cache lru_cache
    contextmanager asynccontextmanager deprecated no_type_check total_ordering runtime_checkable
    no_grad inference_mode unused ignore export njit beartype typechecked""".split()
)
HOOKS = "__getattr__", "__getattribute__"
PROPERTIES = "property", "setter", "getter", "deleter"
DECORATORS_RESULT = lazy_regex(r"\bwraps\(|\bupdate_wrapper\(|\breturn (?:f|fn|func\w*|cls|obj)\s")
# A wrapper that touches the arguments may supply some, or take some of its own.
PASSES_ON = lazy_regex(r"\*args, \*\*(?:kwargs|kwds|kw)\)")
LISTS_PARAMETERS = lazy_regex(r"\n[ \t]*+(?:(?:Args|Arguments): *+\n|Parameters\s++---|:param )")
REPLACING = "command", "group", "fixture", "task", "remote", "vectorize", "dispatch"
# Its constructor takes nothing.
TORCH_MODULE = ("nn.Module",), ("torch.nn.Module",)
NEW_OBJECT = lazy_regex(r"\b(\w++) = super\([\w, ]*+\)\.__new__\(cls\b")
TOUCHES = lazy_regex(r"\b(?:args|kwargs|kwds|kw)\b|\b(?:exec|eval|compile|partial)\(")
SETS_CONSTRUCTOR = lazy_regex(r"\.__init__ = |\b(?:make_)?dataclass\(")


class Signature(NamedTuple):
    definition: Definition
    # Without `self` or `cls`, where the call does not pass it.
    parameters: tuple[Parameter, ...]
    # The text of decorators that may take or supply arguments. A keyword in it may be theirs.
    decorators: str = ""


def signatures(
    resolver: PythonResolver, definition: Definition, *, bound: bool
) -> list[Signature] | None:
    """One for each overload; None if we cannot tell. `bound` says that an instance is called on."""
    return resolver.shared(_signatures, definition, bound)


def _signatures(
    resolver: PythonResolver, definition: Definition, bound: bool
) -> list[Signature] | None:
    symbol = definition.symbol
    decorators = _decorators(resolver, definition)
    if symbol.kind == "class":
        own = _constructors(resolver, definition, 0)
        if own is None or _is_rebuilt(resolver, definition):
            return None
        return [s._replace(decorators=s.decorators + (decorators or "")) for s in own]
    if symbol.kind != "function" or symbol.parameters is None or decorators is None:
        return None
    parameters = symbol.parameters
    takes_owner = "classmethod" in symbol.modifiers or (
        bound and symbol.scope and "staticmethod" not in symbol.modifiers
    )
    if takes_owner and parameters and not parameters[0].variadic:
        parameters = parameters[1:]
    return [Signature(definition, parameters, decorators)]


def _is_rebuilt(resolver: PythonResolver, owner: Definition, depth: int = 0) -> bool:
    """Whether a decorator, or a base's hook or metaclass, gives the class another constructor."""
    path, symbol = owner
    outline = resolver.outline(path)
    if outline is None or depth > MAX_DEPTH:
        return True
    if depth:
        own = outline.find(symbol.inner_scope, "__init_subclass__")
        hooks = [Definition(path, hook) for hook in own]
        calls = outline.by_name.get("__call__", ()) if symbol.open else ()
        if any(call.parameters and call.parameters[0].name == "cls" for call in calls):
            return True
    else:
        results = (resolver.resolve(name, Origin(path)) for name in symbol.modifiers)
        hooks = [d for result in results for d in result.definitions if d.symbol.kind == "function"]
    sources = (resolver.source(hook.path, hook.symbol.body) for hook in hooks)
    # One that only wraps the constructor is read as any decorator is.
    if any(SETS_CONSTRUCTOR.search(text) and "wraps(" not in text for text in sources):
        return True
    bases = (d for base in resolver.bases(owner) if base.state == "found" for d in base.definitions)
    classes = (base for base in bases if base.symbol.kind == "class" and base != owner)
    return any(_is_rebuilt(resolver, base, depth + 1) for base in islice(classes, 1))


def is_property(definition: Definition) -> bool:
    return any(modifier.lower().endswith(PROPERTIES) for modifier in definition.symbol.modifiers)


def inherited(
    resolver: PythonResolver, owner: Definition, name: str, depth: int = 0
) -> list[Definition] | None:
    """A special method of a class, from the first base that has it. None if one is out of sight."""
    outline = resolver.outline(owner.path)
    if outline is None or owner.symbol.kind != "class" or depth > MAX_DEPTH:
        return None
    if own := outline.find(owner.symbol.inner_scope, name):
        return [Definition(owner.path, symbol) for symbol in own]
    bases = _bases(resolver, owner)
    if bases is None:
        return None
    # With several bases, the order of resolution may put a later one first.
    if len(bases) > 1:
        return None
    return inherited(resolver, bases[0], name, depth + 1) if bases else []


def makes_itself(resolver: PythonResolver, owner: Definition) -> bool:
    """Whether its `__new__` takes arguments of its own, or may give an object of another class."""
    hooks = inherited(resolver, owner, "__new__") or ()
    return not all(resolver.shared(_only_prepares, hook) for hook in hooks)


def _only_prepares(resolver: PythonResolver, hook: Definition) -> bool:
    body = masked(resolver.source(hook.path, hook.symbol.body), 0)
    made = NEW_OBJECT.search(body)
    if not made or re.search(r"\bcls\s*+=|\bif cls\b", body):
        return False
    takes_any = all(parameter.variadic for parameter in (hook.symbol.parameters or ())[1:])
    return takes_any and body.rstrip().endswith(f"return {made[1]}")


def may_have(resolver: PythonResolver, owner: Definition, name: str, depth: int = 0) -> bool:
    """For a member that no text of a class shows: whether its decorators or bases may make it."""
    outline, symbol, bases = resolver.outline(owner.path), owner.symbol, _bases(resolver, owner)
    if outline is None or outline.open or symbol.open or bases is None or depth > MAX_DEPTH:
        return True
    if any(outline.find(symbol.inner_scope, hook) for hook in HOOKS):
        return True
    if resolver.evidence.ask(candidates, f"{symbol.name}.*") or sets_from_outside(
        resolver, owner, name
    ):
        return True
    for decorator in symbol.modifiers:
        own = resolver.resolve(decorator, Origin(owner.path)).definitions
        files = [resolver.evidence.document(d.path) for d in own if d.symbol.kind == "function"]
        is_plain = (
            files
            or decorator.rpartition(".")[2] in KEEPING
            or resolver.is_plain_decorator(decorator, owner.path)
        )
        if not is_plain or any(not file or name in file.text for file in files):
            return True
    return any(may_have(resolver, base, name, depth + 1) for base in bases)


def sets_from_outside(resolver: PythonResolver, owner: Definition, name: str) -> bool:
    """Whether the class's file sets it other than on `self`, as `__new__` does, or quotes it."""
    document = resolver.evidence.document(owner.path)
    pattern = rf"""(?m)^[ \t]*+\w++\.{name} =|["']{name}["']"""
    return not document or bool(re.search(pattern, document.text))


def _bases(resolver: PythonResolver, owner: Definition) -> list[Definition] | None:
    bases = []
    for written, base in zip(owner.symbol.bases, resolver.bases(owner), strict=True):
        if written.rpartition(".")[2] in PLAIN_BASES:
            continue
        if base.state != "found" or [d.symbol.kind for d in base.definitions] != ["class"]:
            return None
        bases.append(base.definitions[0])
    return bases


def _constructors(
    resolver: PythonResolver, owner: Definition, depth: int
) -> list[Signature] | None:
    outline, symbol = resolver.outline(owner.path), owner.symbol
    if outline is None or symbol.open or depth > MAX_DEPTH:
        return None
    if own := outline.find(symbol.inner_scope, "__init__"):
        if makes_itself(resolver, owner):
            return None
        each = [signatures(resolver, Definition(owner.path, s), bound=True) for s in own]
        every = [s for overloads in each for s in overloads or ()]
        return None if None in each else [_with_base(resolver, owner, s, depth) for s in every]
    if makes_itself(resolver, owner):
        return None
    if symbol.bases in TORCH_MODULE and not symbol.modifiers and _imports_torch(outline):
        return [Signature(owner, ())]
    is_tuple = [base.rpartition(".")[2] for base in symbol.bases] == ["NamedTuple"]
    bases = [] if is_tuple else _bases(resolver, owner)
    is_dataclass = [name.rpartition(".")[2] for name in symbol.modifiers] == ["dataclass"]
    if is_tuple or (is_dataclass and resolver.is_plain_decorator(symbol.modifiers[0], owner.path)):
        return _fields(resolver, owner, bases, depth) if bases is not None else None
    if symbol.modifiers or not bases or len(bases) > 1:
        return None
    return resolver.shared(_constructors, bases[0], depth + 1)


def _imports_torch(outline: Outline) -> bool:
    """Other frameworks have an `nn.Module` too, whose constructor takes the class's fields."""
    imports = (*outline.find((), "nn"), *outline.find((), "torch"))
    return bool(imports) and all(s.kind == "import" and s.type.startswith("torch") for s in imports)


def _with_base(
    resolver: PythonResolver, owner: Definition, signature: Signature, depth: int
) -> Signature:
    """With the keywords that a `**kwargs` can take, if it only goes to the base or is refused."""
    last = signature.parameters[-1] if signature.parameters else None
    if not last or last.passing != "more keywords":
        return signature
    source = resolver.source(owner.path, signature.definition.symbol.body)
    taken_out = (
        rf"""\b{last.name}\.(?:pop|get)\(\s*+["'](\w++)["']|["'](\w++)["'] in {last.name}\b"""
    )
    names = sorted({"".join(groups) for groups in re.findall(taken_out, source)})
    own = (
        *signature.parameters[:-1],
        *(Parameter(n, last.start, "", "...", "keyword") for n in names),
    )
    body = masked(re.sub(taken_out, "(", source), 0)
    uses = [use.start() for use in re.finditer(rf"\b(?:{last.name}|locals)\b", body)]
    if uses and re.compile(rf"if {last.name}:\s++raise ").match(body, uses[0] - len("if ")):
        return signature._replace(parameters=own)
    passed_on = rf"super\([\w, ]*+\)\.__init__\([^()]*\*\*{last.name}\b"
    bases = _bases(resolver, owner) if len(uses) == 1 and re.search(passed_on, body) else None
    is_single = bases and len(bases) == 1
    theirs = resolver.shared(_constructors, bases[0], depth + 1) if bases and is_single else None
    if not theirs or len(theirs) > 1 or theirs[0].decorators:
        return signature
    taken = {parameter.name for parameter in own}
    keywords = [
        p if p.variadic else p._replace(passing="keyword", default="...")
        for p in theirs[0].parameters
        if p.name not in taken and p.passing not in ("position", "more positions")
    ]
    return signature._replace(parameters=(*own, *keywords))


def _fields(
    resolver: PythonResolver, owner: Definition, bases: list[Definition], depth: int
) -> list[Signature] | None:
    """`field(...)` may or may not give a default, so it counts as one."""
    outline = resolver.outline(owner.path)
    members = outline.members(owner.symbol.inner_scope) if outline else []
    fields = [
        Parameter(s.name, s.start, s.type, resolver.source(owner.path, s.body) or None)
        for s in members
        if (s.kind == "alias" or (s.kind == "variable" and s.type)) and "ClassVar" not in s.type
    ]
    head = resolver.source(owner.path, owner.symbol.head)
    if "init=" in head or any("KW_ONLY" in field.type for field in fields):
        return None
    fields = [
        field._replace(passing="keyword") if "kw_only=True" in f"{head}{field.default}" else field
        for field in fields
        if "init=False" not in (field.default or "")
    ]
    if not bases:
        return [Signature(owner, tuple(fields))]
    theirs = resolver.shared(_constructors, bases[0], depth + 1) if len(bases) == 1 else None
    if (
        not theirs
        or not theirs[0].definition.symbol.modifiers
        or theirs[0].definition.symbol.kind != "class"
    ):
        return None
    # A field that is declared again keeps its place.
    merged = {field.name: field for field in (*theirs[0].parameters, *fields)}
    return [Signature(owner, tuple(merged.values()))]


def _decorators(resolver: PythonResolver, definition: Definition) -> str | None:
    """The text of those that may change the arguments. None if one is out of sight."""
    path, symbol = definition
    if is_property(definition):
        return None
    texts: list[str] = []
    for name in symbol.modifiers:
        result = resolver.resolve(name, Origin(path))
        own = [d for d in result.definitions if d.symbol.kind in ("function", "class")]
        if result.state != "found" or not own:
            if name.rpartition(".")[2] in KEEPING:
                continue
            # Only a docstring that lists the parameters shows that they are what callers pass.
            body = resolver.source(path, symbol.body)
            if not LISTS_PARAMETERS.search(body) or name.endswith(REPLACING):
                return None
            texts += body, resolver.source(path, symbol.head)
            continue
        source = "\n".join(resolver.source(d.path, d.symbol.body) for d in own)
        effect = _effect(source)
        if effect == "replaces":
            # It may return an object of another class, which is most likely defined beside it.
            beside = (resolver.evidence.document(d.path) for d in own)
            texts += [document.text for document in beside if document]
            texts.append(resolver.source(path, symbol.head))
        elif effect == "touches":
            texts += source, resolver.source(path, symbol.head)
    return "\n".join(texts)


@functools.lru_cache(maxsize=32)
def _effect(decorator: str) -> Literal["replaces", "touches", "keeps"]:
    code = masked(decorator, 0) + "\n"
    if not DECORATORS_RESULT.search(code):
        return "replaces"
    return (
        "touches"
        if TOUCHES.search(PASSES_ON.sub("", code)) or _has_own_parameters(code)
        else "keeps"
    )


def _has_own_parameters(decorator: str) -> bool:
    """Whether its wrapper names parameters, or passes more on than it was given."""
    wrappers = len(re.findall(r"\bwraps\(", decorator))
    plain = len(re.findall(r"\((?:self, )?\*args, \*\*\w++\)", decorator))
    return plain < 2 * wrappers or plain < len(PASSES_ON.findall(decorator))
