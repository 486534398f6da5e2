"""The constructor that a dataclass or a named tuple gets from its fields."""

from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.symbols import Parameter
from docwitness_rules.document import Document


def with_fields(declaration: Declaration, document: Document) -> Declaration:
    """With its fields as parameters, if it is such a class and all of it is in sight."""
    symbol = declaration.symbol
    decorators = {name.rpartition(".")[2] for name in symbol.modifiers}
    bases = {name.rpartition(".")[2] for name in symbol.bases} - {"Generic"}
    is_record = decorators == {"dataclass"} or (bases == {"NamedTuple"} and not decorators)
    if not (is_record and declaration.entries and symbol.body) or document.fragment:
        return declaration
    text = document.text
    fields = [
        Parameter(
            field.name,
            field.start,
            field.type if field.kind == "variable" else "",
            text[slice(*field.body)] if field.body else None,
            "keyword",
        )
        for field in document.outline.members(symbol.inner_scope)
        if field.kind in ("variable", "alias") and symbol.body[0] < field.start < symbol.body[1]
    ]
    # A base may have any other.
    if bases - {"NamedTuple"}:
        fields.append(Parameter(None, symbol.start, passing="more keywords"))
    parameters = tuple(fields)
    return declaration._replace(
        parameters=parameters, symbol=symbol._replace(parameters=parameters)
    )
