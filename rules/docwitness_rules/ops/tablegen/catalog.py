"""What a repository's TableGen defines, as questions that a check can ask."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.languages import language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.parsers import parsed_formats, parser_files
from docwitness_rules.ops.schema import Doc, Kind, OpSchema, if_altered
from docwitness_rules.ops.tablegen.includes import headers
from docwitness_rules.ops.tablegen.inventory import Inventory, described_in, listed_in
from docwitness_rules.questions import Question, View, presence

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.evidence import Evidence

_DOTTED = r"[a-z_]\w*+(?>\.\w++)++"
NOT_AN_OP = lazy_regex(rf"[!#]({_DOTTED})|[{{,]\s*+({_DOTTED}) *+=")


@presence("tablegen")
def not_ops(document: Document) -> set[str]:
    """The names that examples write as a type, an attribute or an attribute's key."""
    return {marked or key for marked, key in NOT_AN_OP.findall(document.text)}


def _inventory_before(view: View) -> Inventory | None:
    """None unless a change edits TableGen."""
    if view.base and view.change and "tablegen" in map(language_of, view.change.changed_paths()):
        return view.base.derived(Inventory)
    return None


class Names(NamedTuple):
    names: tuple[str, ...]
    # Whether the dialect has no others of this kind.
    complete: bool


@Question
def uses_mlir(view: View) -> bool:
    return "mlir" in view.catalog(headers)


@Question
def take_inventory(view: View) -> None:
    """For `Check.ahead`."""
    view.derived(Inventory)


@Question
def dialect_prefixes(view: View) -> tuple[str, ...]:
    """Without parsing, so there may be a few too many."""
    keys = sorted(view.catalog(headers))
    return tuple(key.removeprefix("dialect ") for key in keys if key.startswith("dialect "))


@Question
def names_in(view: View, dialect: str, kind: Kind) -> Names:
    """Without the prefix. Passes, enums and dialects are in the dialect with the empty name."""
    return Names(*view.derived(Inventory).names(dialect, kind))


@Question
def dialects_with(view: View, name: str, kind: Kind) -> tuple[str, ...]:
    """Unlike `names_in`, it stays the same when one of them gets another name."""
    return view.derived(Inventory).dialects_with(name, kind)


@Question
def named(view: View, full_name: str, kind: Kind) -> tuple[OpSchema, ...]:
    """Without docs and places. A repository may hold several definitions of one name."""
    return view.derived(Inventory).named(full_name, kind)


@Question
def member_names(view: View, dialect: str) -> tuple[str, ...]:
    """What the ops of a dialect call their operands, attributes and results."""
    inventory = view.derived(Inventory)
    names = inventory.names(dialect, "op")[0]
    ops = (op for name in names for op in inventory.named(f"{dialect}.{name}", "op"))
    return tuple(sorted({name for op in ops for name in op.names}))


@Question
def parsed_format(view: View, full_name: str) -> str:
    """What the op's C++ parser demands, in the variables of `parsers.MEMBERS`, or nothing."""
    inventory = view.derived(Inventory)
    ops, origin = inventory.named(full_name, "op"), inventory.origin(full_name, "op")
    if len(ops) != 1 or not origin:
        return ""
    name = ops[0].cpp_class
    # Many dialects have a `ConstantOp`. Code lies in a folder named as that of the definitions.
    folder = f"/{posixpath.basename(posixpath.dirname(origin.path).removesuffix('/IR'))}/"
    paths = view.ask(parser_files, (name,))
    if len(inventory.with_class(name)) > 1:
        paths = tuple(path for path in paths if folder in f"/{path}")
    return (view.fact(parsed_formats, paths[0]) or {}).get(name, "") if len(paths) == 1 else ""


@Question
def dialect_spellings(view: View) -> dict[str, str]:
    """Each dialect by the name of its record, as `plain_name` gives it: `tritongpu` for `ttg`."""
    inventory = view.derived(Inventory)
    dialects = [x for y in inventory.names("", "dialect")[0] for x in inventory.named(y, "dialect")]
    return {plain_name(name): x.name for x in dialects for name in (x.record, x.name)}


def plain_name(dialect: str) -> str:
    return dialect.lower().replace("_", "").removesuffix("dialect")


@Question
def defined_at(view: View, full_name: str, kind: Kind) -> tuple[str, int] | None:
    """The path and the line. Ask only for a finding: any edit above it changes the answer."""
    origin = view.derived(Inventory).origin(full_name, kind)
    document = view.whole_document(origin.path) if origin else None
    return (origin.path, document.line_of(origin.start)) if origin and document else None


@Question
def renamed_to(view: View, full_name: str, kind: Kind) -> str | None:
    """The full name that the change gave to the record that had this one."""
    if not (before := view.derived(_inventory_before)):
        return None
    records = {schema.record for schema in before.named(full_name, kind)}
    return view.derived(Inventory).name_of(records, kind)


@Question
def name_changes(view: View) -> tuple[dict[str, str | None], frozenset[str]]:
    """The full names that a change takes away, each with its new one if any; and those it adds."""
    if not (before := view.derived(_inventory_before)):
        return {}, frozenset()
    after = view.derived(Inventory)
    then, now = before.full_names(), after.full_names()
    gone: dict[str, str | None] = {}
    for name in sorted(then.keys() - now.keys()):
        old = then[name]
        new_name = after.name_of({old.record}, old.kind)
        # A pass, or a whole dialect, may have moved upstream under the same name.
        if new_name or (old.dialect and after.names(old.dialect, old.kind)[1]):
            gone[name] = new_name
    return gone, frozenset(now.keys() - then.keys())


@Question
def before_change(view: View, full_name: str, kind: Kind) -> tuple[OpSchema, ...]:
    """For the wording of a message and its fix, or for a check that rests on the change."""
    before = view.derived(_inventory_before)
    former = before.named(full_name, kind) if before else ()
    return former and if_altered(former, view.ask(named, (full_name, kind)))


def definitions_in(document: Document, evidence: Evidence) -> list[OpSchema]:
    """Of every kind. A doc that is pasted together has one `Doc` for each literal."""
    listed = () if document.fragment else evidence.ask(listed_in, document.path).definitions
    described = evidence.ask(described_in, document.path) if listed else []
    text = document.text
    return [
        schema._replace(start=start, docs=tuple(Doc(topic, a, text[a:b]) for topic, a, b in spans))
        for (_, start), (schema, spans) in zip(listed, described, strict=True)
    ]
