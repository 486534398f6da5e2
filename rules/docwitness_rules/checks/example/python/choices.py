"""Whether a function refuses a string that an example passes to it."""

from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.resolution import Resolver
from docwitness_rules.code.symbols import Definition
from docwitness_rules.evidence import Evidence
from docwitness_rules.text.parts import Prose

TESTS = "==", "!=", "in", "not in"
UNHEARD_OF = "a_word_that_no_code_names"


def refuses(resolver: Resolver, function: Definition, parameter: str, value: str) -> bool:
    """The analysis runs only if the body compares the parameter, and its file lacks the string."""
    (path, symbol), evidence = function, resolver.evidence
    body = resolver.source(path, symbol.body)
    file = (
        evidence.document(path) if any(f"{parameter} {test} " in body for test in TESTS) else None
    )
    if not file or f'"{value}"' in file.text or f"'{value}'" in file.text:
        return False
    # One run for all calls shows whether the parameter takes only words from a list.
    words = UNHEARD_OF, value
    return all(evidence.shared(_refuses, function, parameter, word) for word in words)


def _refuses(evidence: Evidence, function: Definition, parameter: str, value: str) -> bool:
    from docwitness_rules.code.program import program_for
    from docwitness_rules.flow.trials import Trials
    from docwitness_rules.flow.values import Constant
    from docwitness_rules.packs.choice import conventions_for

    path, symbol = function
    if not (file := evidence.document(path)):
        return False
    place, doc = (symbol.name, symbol.start, symbol.scope), Prose(0, "", "docstring", "doc")
    declaration = Declaration("function", *place, symbol.parameters, doc, (), symbol)
    trials = Trials(
        program_for("python", evidence), conventions_for(file, evidence), path, declaration
    )
    trial = trials.run(parameter, "value", [Constant(value)])
    return not isinstance(trial, str) and not trial.accepts(Constant(value))
