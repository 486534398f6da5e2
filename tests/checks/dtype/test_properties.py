"""The analysis against plain enumeration, on seeded random input."""

import random
from itertools import product

import pytest

from checks.dtype.fixtures import outcome
from docwitness_rules.flow.diagram import ALWAYS, NEVER, Diagrams, Masks
from support import scan_files

TYPES = ["int8", "int32", "float16", "float32"]


@pytest.mark.parametrize("seed", range(20))
def test_diagrams_are_sets_of_combinations(seed):
    rng, diagrams = random.Random(seed), Diagrams(0b111)
    everything = set(product((1, 2, 4), repeat=3))
    known = []
    for slot, types in product(range(3), range(8)):
        known.append((diagrams.having(slot, types), {c for c in everything if c[slot] & types}))
    known.append(
        (diagrams.related(2, 0, (1, 2, 4), equal=True), {c for c in everything if c[0] == c[2]})
    )
    for _ in range(60):
        (a, left), (b, right) = rng.sample(known, 2)
        known += [(diagrams.both(a, b), left & right), (diagrams.either(a, b), left | right)]
        parts, cases = zip(*rng.sample(known, 4), strict=True)
        known.append((diagrams.any_of(parts), set().union(*cases)))
    assert len({diagram for diagram, _ in known}) == len({frozenset(cases) for _, cases in known})
    for (diagram, cases), slot in product(known, range(3)):
        assert diagrams.types_of(diagram, slot) == sum({case[slot] for case in cases})


@pytest.mark.parametrize("seed", range(10))
def test_masks_are_diagrams_of_one_parameter(seed):
    rng, diagrams, masks = random.Random(seed), Diagrams(0b1111), Masks(0b1111)
    known = [(diagrams.having(0, types), masks.having(0, types)) for types in range(-20, 20)]
    for _ in range(60):
        nodes, bits = zip(*rng.sample(known, 2), strict=True)
        for operation in "both", "either":
            known.append((getattr(diagrams, operation)(*nodes), getattr(masks, operation)(*bits)))
        known.append((diagrams.any_of(nodes), masks.any_of(bits)))
        known.append((diagrams.all_of(nodes), masks.all_of(bits)))
    assert len(set(known)) == len(dict(known)) == 16
    assert {(ALWAYS, ALWAYS), (NEVER, NEVER)} <= set(known)
    for node, mask in known:
        assert not node or diagrams.bounds(node) == masks.bounds(mask)


def condition(rng, depth):
    """Source that Python and C++ read alike, and the same test as a function."""
    if not depth:
        name, wanted, equal = rng.choice("ab"), rng.choice([*TYPES, "b"]), rng.random() < 0.5
        other = "b.dtype" if wanted == "b" else f'"{wanted}"'
        source = f"{name}.dtype {'==' if equal else '!='} {other}"
        return source, lambda types: (types[name] == types.get(wanted, wanted)) == equal
    (left, first), (right, second) = condition(rng, depth - 1), condition(rng, rng.randrange(depth))
    word, join = rng.choice([("and", all), ("or", any)])
    return f"({left} {word} {right})", lambda types: join((first(types), second(types)))


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("language", ["python", "cpp"])
def test_the_fix_lists_exactly_the_types_that_pass(seed, language):
    rng = random.Random(seed)
    (outer, enters), (inner, fails) = condition(rng, 1), condition(rng, 2)
    cases = [{"a": a, "b": b} for a, b in product(TYPES, TYPES)]
    passing = {case["a"] for case in cases if not (enters(case) and fails(case))}
    listed = " and ".join(
        "(" + " or ".join(f'{n}.dtype == "{t}"' for t in TYPES) + ")" for n in "ab"
    )
    claim = "Of dtype " + "/".join(["bool", *TYPES])
    if language == "python":
        doc = f'"""Do.\n\n    Args:\n        a: {claim}\n        b: {claim}\n    """'
        body = f"assert {listed}\n    if {outer}:\n        if {inner}:\n            raise TypeError"
        files = {"f.py": f"def f(a, b):\n    {doc}\n    {body}\n"}
    else:
        body = f"assert({listed}); if ({outer}) {{ if ({inner}) throw 1; }}"
        body = body.replace(" and ", " && ").replace(" or ", " || ")
        doc = f"/** @param a {claim}\n@param b {claim} */"
        files = {"f.cc": f"{doc}\nvoid f(T a, T b) {{ {body} }}\n"}
    fixes = [f.fix for f in scan_files(files, "dtype").findings if f.subject == "a"]
    assert [set(fix.split("/")) for fix in fixes] == ([passing] if passing else [])


@pytest.mark.parametrize("seed", range(40))
def test_cut_source_never_fails_or_gives_a_false_finding(seed):
    source = (
        "namespace n { class A : public B { public: A(int n) : m{n}, k({1}) {}\n"
        "/** @param x Data types: F16/F32 */\nvoid f(Tensor x, Options o = {}) {\n#if HALF\n"
        'switch (x.dtype()) { case F16: case F32: break; default: throw "}"; }\n#endif\n} }; }\n'
    )
    cut = random.Random(seed).randrange(len(source))
    assert all(verdict[0] == "undecided" for verdict in outcome({"a.h": source[:cut]}))
