"""Types and attributes in examples, against their parameters and their enum's cases."""

from collections.abc import Iterator

from docwitness_rules.checks.kernel.definitions.attributes import LIKE, case_faults
from docwitness_rules.checks.kernel.definitions.context import Context
from docwitness_rules.checks.kernel.definitions.faults import KEYWORD, Fault
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.statements import read_parameters
from docwitness_rules.ops.mlir.tokens import Tokens, split
from docwitness_rules.ops.schema import Kind, OpSchema
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.similarity import nearest
from docwitness_rules.verdicts import Contradicted, Holds, Verdict

# `#dialect.name<parameters>`, or `#dialect<name parameters>`.
PARAMETERISED = lazy_regex(r"([!#])(\w++)((?>\.\w++)*+)(?=<)")
LITERAL_KEY = lazy_regex(r"`(\w++)`\s*+`=`")


def check_parameters(context: Context) -> Iterator[Verdict]:
    for passage in context.passages:
        for match in context.prefixed(PARAMETERISED, passage.text):
            tokens = read_parameters(passage.text, match.end(), passage.start)
            name = match[2] + match[3]
            if tokens and not match[3]:
                name, tokens = f"{name}.{tokens[0].text}", tokens[1:]
            kind: Kind = "type" if match[1] == "!" else "attribute"
            schemas = context.evidence.ask(catalog.named, name, kind) if tokens else ()
            if len(schemas) != 1:
                continue
            faults = list(_faults(context, schemas[0], tokens))
            if not faults:
                yield Holds(name)
            for start, end, message, fix, rule in faults:
                if not context.why_spared(start, end):
                    witness = context.witness(name, kind)
                    yield Contradicted(rule, start, end, message, fix, name, witness, cause=message)


def _faults(context: Context, schema: OpSchema, tokens: Tokens) -> Iterator[Fault]:
    while len(tokens) == 1 and tokens[0].bracket in ("<", "{"):
        tokens = tokens[0].inner or ()
    generated = bool(schema.syntax) and "custom<" not in schema.syntax
    if len(schema.members) == len(tokens) == 1 and not schema.has_parser:
        if generated or not schema.syntax:
            yield from case_faults(schema, schema.members[0], tokens[0])
        return
    keys = [part[0] for part in split(tokens) if len(part) > 2 and part[1].text == "="]
    unused = [name for name in schema.names if name not in {key.text for key in keys}]
    for key in keys:
        name = key.text
        if name in schema.names or f"`{name}`" in schema.syntax or not KEYWORD.fullmatch(name):
            continue
        # A format may spell out keys that are not the parameters' names.
        meant = nearest(name, LITERAL_KEY.findall(schema.syntax) or unused, LIKE)
        # A parser in C++ has keys of its own, which it must quote.
        if (generated and "struct(" in schema.syntax) or (meant and not context.in_cpp(name)):
            has = ", ".join(f"`{other}`" for other in ([meant] if meant else schema.names))
            message = f"`{schema.full_name}` has no parameter `{name}`; it has {has}"
            yield Fault(key.start, key.end, message, meant)
