"""Holds each documented list of types against the guard on its parameter."""

import re
from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.dtype.guards import definitions, methods
from docwitness_rules.evidence import Evidence
from docwitness_rules.readers.parts import Declaration
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

CLAIM = re.compile(r"Data types? supported: *(?:([A-Z][A-Z\d_]++(?:/[A-Z][A-Z\d_]++)*+)(?=\.|$))?")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for declaration in document.declarations:
        for entry in declaration.entries:
            if not (claim := CLAIM.search(entry.text)):
                continue
            name, guard = entry.name, _guard(declaration, entry.name, evidence)
            if not (claim[1] and guard):
                reason = (
                    f"no guard found for {name}" if claim[1] else "the claim is not a plain list"
                )
                yield Undecided(entry.start, reason, name)
                continue
            (allowed, witness), documented = guard, claim[1].split("/")
            if set(allowed) == set(documented):
                yield Holds(name)
                continue
            rejected = "/".join(type_ for type_ in documented if type_ not in allowed)
            omitted = "/".join(type_ for type_ in allowed if type_ not in documented)
            rule, fault = (
                ("wide", f"rejects {rejected}")
                if rejected
                else ("narrow", f"also accepts {omitted}")
            )
            message = f"{name} is documented as {claim[1]}, but the code {fault}"
            span = entry.start + claim.start(1), entry.start + claim.end(1)
            yield Contradicted(
                f"dtype/too-{rule}", *span, message, "/".join(allowed), name, witness
            )


def _guard(
    declaration: Declaration, name: str, evidence: Evidence
) -> tuple[list[str], Place] | None:
    names = [parameter.name for parameter in declaration.parameters or ()]
    qualified = "::".join((*declaration.scope[-1:], declaration.name))
    matches = [
        (path, method)
        for path in evidence.ask(definitions, qualified)
        for method in evidence.fact(methods, path) or ()
        if (method.name, method.arity) == (qualified, len(names))
    ]
    if len(matches) != 1 or name not in names:
        return None
    path, method = matches[0]
    guard = method.allowed.get(names.index(name))
    return guard and (guard[0], Place(path, guard[1]))
