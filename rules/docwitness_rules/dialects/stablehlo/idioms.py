"""Rewrites what the specification says in words or with dots as calls of its notation."""

import re

_LIST = r"\w++(?> and \w++)*+"
# Each applies to text without backticks and full stops, and with single spaces.
IDIOMS = (
    (
        r"\[(\w++) for \1 in ([\w()]++)((?> and \1 not in \w++)++)\]",
        lambda x: f"without({x[2]}{re.sub(r' and .+? not in', ',', x[3])})",
    ),
    (
        r"(\w++)\[(\w+)0, \.\.\., :, \.\.\., \2N\] where \2 are individual elements in (\w++)"
        r" and : is inserted at the (\w++) index,",
        lambda x: f"along({x[1]}, {x[3]}, {x[4]})",
    ),
    (
        r"\[(\w+)0, \.\.\., (\d), \.\.\., \1N\] where \1 are individual elements in (\w++),"
        rf" and \2 is inserted at indices from ({_LIST})",
        lambda x: f"inserted({x[3]}, {x[2]}, {x[4].replace(' and', ',')})",
    ),
    (
        r"where (\w++) and (\w++) have the same position in the lexicographic ordering of"
        r" index_space\((\w++)\) and index_space\((\w++)\)",
        lambda x: f"where position({x[1]}, {x[3]}) = position({x[2]}, {x[4]})",
    ),
    (
        r"(\w++) \+ (\w++) \+ (\w++) = (\w++) where size\(\1\) = ([\w()]++),"
        r" size\(\2\) = ([\w()]++) and size\(\3\) = ([\w()]++)",
        lambda x: (
            f"{x[1]} = {x[4]}[:{x[5]}], {x[2]} = {x[4]}[{x[5]}:][:{x[6]}],"
            f" {x[3]} = {x[4]}[{x[5]}:][{x[6]}:][:{x[7]}]"
        ),
    ),
    (r"slice\((\w++), ([\w +]+) \+ \[:, \.\.\., :\]\)", lambda x: f"leading({x[1]}, {x[2]})"),
    (
        r"reduce\( ?inputs=\[([^][]++)\], init_values=\[([^][]++)\], dimensions=([^=]+),"
        r" body=lambda x, y: (\w++)\(x, y\)\)",
        lambda x: f"reduce({x[1]}, {x[2]}, {x[3]}, {x[4]})",
    ),
)


def as_calls(text: str) -> str:
    for pattern, call in IDIOMS:
        text = re.sub(pattern, call, text)
    return text
