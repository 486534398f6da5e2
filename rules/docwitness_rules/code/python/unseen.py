"""Why a module or a class may have a name that its text does not show.

Each reason rests on a trace that the repository has of it. These read more files, so they are
asked last, before a finding.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from docwitness_rules.code.cpp import index as cpp
from docwitness_rules.code.other_languages import other_words
from docwitness_rules.code.python.index import EXPORTED, MAX_NAMESAKES, candidates
from docwitness_rules.code.python.modules import (
    is_import_root,
    is_package,
    is_supplied,
    packages,
)
from docwitness_rules.code.python.uses import files_writing, qualifiers
from docwitness_rules.code.resolution import Origin, Resolution
from docwitness_rules.code.symbols import Definition
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import folder_of
from docwitness_rules.records import is_guide_to_adding
from docwitness_rules.sentences import is_hypothetical

if TYPE_CHECKING:
    from docwitness_rules.code.python.resolver import PythonResolver

# Modules that a build writes into a package.
BUILT = "_pb2", "_pb2_grpc", "_pb", "_gen", "version", "_ext", "_lib"
# MLIR's build copies these, and its own dialects, into a project's own package.
MLIR_MODULES = "ir", "dialects", "passmanager", "execution_engine", "extras", "rewrite", "runtime"
# Statements whose names an outline lacks. Cython may also include any text.
UNOUTLINED = r"(?:global [\w, ]*?|(?:with|cdef|cpdef|ctypedef) .*?)"
SETS_ANY_ATTRIBUTE = lazy_regex(
    r"""setattr(?:__)?\((?:self|cls), (?!["'])"""
    r"""|(?:self\.__dict__|vars\(self\))(?:\.update\(| = |\[)"""
)


def why_unseen(resolver: PythonResolver, absent: Resolution, written: str, path: str) -> str | None:
    """The reason follows the name in a message. `path` is the file that has `written`."""
    name, owners = absent.missing, absent.definitions
    for owner in owners:
        reason = _of_class if owner.symbol.kind == "class" else _of_module
        if found := reason(resolver, owner, name):
            return found
    if not owners:
        return None
    if all(_may_be_a_namesake(resolver, owner, written, name, path) for owner in owners):
        return "may be another project's, after which a folder or a file here is named"
    # A stub is often written by hand, and lags behind the binding.
    is_stub = any(owner.path.endswith(".pyi") for owner in owners)
    if resolver.evidence.ask(cpp.candidates, f"export {name}") or (
        is_stub
        and resolver.evidence.ask(cpp.words, name)
        and resolver.anywhere(name).state == "absent"
    ):
        return "may be put there by C++"
    if _is_to_be_written(resolver, name, path):
        return "is a module that the reader is told to write"
    if _is_attached(resolver, owners, name):
        return "may be put there by its decorator"
    if _is_used(resolver, owners, written, name):
        return "is used by the code too, so it may be made at run time"
    return None


def _of_class(resolver: PythonResolver, owner: Definition, name: str) -> str | None:
    body = resolver.source(owner.path, owner.symbol.body)
    if owner.path.endswith(".pyx"):
        # An outline has none of the attributes that `cdef` declares.
        header = resolver.evidence.document(owner.path.removesuffix("pyx") + "pxd")
        if re.search(rf"\b{re.escape(name)}\b", body + (header.text if header else "")):
            return "may be declared in Cython"
    is_listed = re.search(rf"""__slots__[^=]*+=[^=]*?["' ]{re.escape(name)}["' ]""", body)
    return "may be set at run time" if is_listed or SETS_ANY_ATTRIBUTE.search(body) else None


def _of_module(resolver: PythonResolver, owner: Definition, name: str) -> str | None:
    evidence, word = resolver.evidence, re.escape(name)
    # An export may leave out the package's own name.
    if any(evidence.ask(candidates, f"{EXPORTED}{m}.{name}") for m in (owner.symbol.name, "")):
        return "is put there by the build, as a decorator asks"
    document = evidence.document(owner.path)
    text = document.text if document else ""
    binds = rf"""(?m)^[ \t]*+{UNOUTLINED}\b{word}\b|^include ["']"""
    may_bind = name in text or "include " in text
    if (may_bind and re.search(binds, text)) or _is_filled(resolver, owner):
        return "may be set at run time"
    if not is_package(owner.path):
        return None
    is_mlirs = name in MLIR_MODULES or owner.symbol.name == "dialects"
    is_built = (
        name.endswith(BUILT)
        or any(f"from .{name}{after}" in text for after in " .")
        or evidence.ask(cpp.candidates, f"module {name}")
        or evidence.ask(is_supplied, folder_of(owner.path), name)
        or (is_mlirs and evidence.ask(other_words, "add_mlir_python_modules"))
    )
    return "may be a module that the build makes or brings" if is_built else None


def _is_filled(resolver: PythonResolver, module: Definition) -> bool:
    """Whether another file calls `setattr` on it, with names that it works out."""
    call = rf"""(?<!\.)setattr\(((?:\w++\.)*{re.escape(module.symbol.name)}), (?!["'])"""
    for path in resolver.evidence.ask(candidates, f"{module.symbol.name}.*")[:MAX_NAMESAKES]:
        document = resolver.evidence.document(path)
        for target in re.findall(call, document.text) if document else ():
            meant = resolver.resolve(target, Origin(path))
            if meant.state == "found" and module in meant.definitions:
                return True
    return False


def _may_be_a_namesake(
    resolver: PythonResolver, owner: Definition, written: str, name: str, path: str
) -> bool:
    """`bridges/torch/` is no `torch`, except to a script beside it."""
    if owner.symbol.kind != "module" or not f"{written}.".startswith(
        f"{owner.symbol.name}.{name}."
    ):
        return False
    home = folder_of(folder_of(owner.path) if is_package(owner.path) else owner.path)
    is_beside = home == folder_of(path) and path.endswith((".py", ".ipynb"))
    is_inner = bool(resolver.outline(f"{home}/__init__.py"))
    is_inside = is_package(owner.path) and path.startswith(f"{folder_of(owner.path)}/")
    return not (is_beside or is_inner or is_inside or resolver.evidence.ask(is_import_root, home))


def _is_to_be_written(resolver: PythonResolver, name: str, path: str) -> bool:
    document = resolver.evidence.document(path)
    if not (document and f"/{name}.py" in document.text):
        return False
    files = re.finditer(rf"/{re.escape(name)}\.py\b", document.text)
    return any(
        is_hypothetical(document.text, *file.span()) or is_guide_to_adding(document, file.start())
        for file in files
    )


def _is_attached(resolver: PythonResolver, owners: tuple[Definition, ...], name: str) -> bool:
    """As by `@method_of(Tile)`, by `@public("nn.ops")`, or by `@patch` over `def f(self: Tile)`."""
    names = "|".join(re.escape(owner.symbol.name) for owner in owners)
    names_owner = (
        rf"""(?m)^@[\w.]++\(["']?(?:\w++\.)*(?:{names})["']?[,)]|\(self: *+["']?(?:{names})\b"""
    )
    return any(
        re.search(names_owner, resolver.source(path, symbol.head))
        for path, symbol in resolver.anywhere(name).definitions
        if symbol.modifiers and not symbol.scope
    )


def _is_used(
    resolver: PythonResolver, owners: tuple[Definition, ...], written: str, name: str
) -> bool:
    """What the repository's code takes from the same owner is there, however it is made."""
    known = {(owner.path, owner.symbol.name) for owner in owners}
    alias = f"{written}.".partition(f".{name}.")[0].rpartition(".")[2]
    return any(
        not known.isdisjoint(_owners_in(resolver, path, owner, name))
        for owner in sorted({alias, *(owner for _, owner in known)})
        for path in resolver.evidence.ask(files_writing, owner, name)
    )


def _owners_in(
    resolver: PythonResolver, path: str, owner: str, name: str
) -> Iterator[tuple[str, str]]:
    """The path and the name of what a file's code means by `owner` in `owner.name`."""
    for qualifier, is_quoted in resolver.evidence.ask(qualifiers, path, owner, name):
        # Short of the package's name, a string is more likely the key of a registry.
        if is_quoted and not resolver.evidence.ask(packages, qualifier.partition(".")[0]):
            continue
        meant = resolver.resolve(qualifier, Origin(path))
        if meant.state == "found":
            yield from ((d.path, d.symbol.name) for d in meant.definitions)
