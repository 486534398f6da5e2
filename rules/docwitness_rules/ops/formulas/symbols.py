"""Rewrites LaTeX and Unicode mathematics in the plain notation that the parser reads."""

import functools
import re
import unicodedata

from docwitness_rules.lazy_regex import lazy_regex

# In `i_0, ..., i_{q-1}`, the value of `q`. It is the least that keeps `j_1, ..., j_{r-2}` alive.
RANK = 3
RUN = lazy_regex(
    r"\b([a-z]_?)\{?(\d)\}? *+, *+(?:\.\.\.|\\[lc]?dots|…) *+, *+\1\{?[a-zA-Z](?: *+- *+(\d))?\}?"
)
CASES = lazy_regex(
    r"(?s)(?:(?:\\left *+)?\\(?:\{|lbrace)\s*+"
    r"\\begin *+\{(?:array\}\s*+\{[lcr ]*+|aligned|matrix)\}"
    r"|\\begin *+\{d?cases\*?\})(.*?)\\end *+\{\w++\*?\}(?:\s*+\\right *+\.)?"
)
BRACED_CASES = lazy_regex(r"\{(?=[^{}]*\b(?:if|for|when) )([^{}]*+)\}")
CASE = lazy_regex(r"(?s)(.+?)(?:\b(?:if|for|when)\b|&|(?=\b(?:otherwise|else)\b))(.*)")
OTHERWISE = lazy_regex(r"(?i)otherwise|others?|else(?:where)?")
CASE_FILLER = lazy_regex(r"&|\b(?:if|for|when)\b")
FONT = lazy_regex(r"\\(?:text\w*+|math[a-z]++|operatorname|mbox|boldsymbol|rm|bm) *+\{([^{}]*+)\}")
LAYOUT = lazy_regex(
    r"\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle|limits)(?![a-zA-Z])|\\[,;:! ]"
    r"|\\(?:begin|end)\{\w++\*?\}(?:\{[lcr]++\})?"
)
# A sum, a product or a maximum over a whole axis, with or without its limits.
_LIMITS = r"(?: *+_ *+(?:\{ *+[a-z](?: *+= *+[01])? *+\}|[a-z]))?"
_UPPER_LIMIT = r"(?: *+\^ *+(?:\{ *+[A-Znmd](?: *+- *+1)? *+\}|[A-Znmd]))?"
_NORM = r"(?:\\[lr]?Vert|\\\||‖|\|\|)"
# What means the same as something that the parser reads, applied in this order.
SYNONYMS = (
    (r"\\(?:left|[bB]igg?l?) *+\[", "("),
    (r"\\(?:right|[bB]igg?r?) *+\]", ")"),
    (r"\\(?:left|right|limits)(?![a-zA-Z]|\s*+(?:\\\{|\\lbrace|\.))", ""),
    # The index of any element, as in `src(\overline{x})`.
    (r"(?<=\w)\(\\overline\{\w\}\)", ""),
    (r"\\(?:bar|overline) *+\{(\w)\}", r" mean(\1)"),
    (r"\\hat *+\{(\w)\}", r" \1hat"),
    (r"(?<![a-z])log_(?:e|\{e\})", "log "),
    (r"\\?\blog_\{?(2|10)(?!\d)\}?", r" log\1 "),
    (rf"(?:\\sum|∑|Σ){_LIMITS}{_UPPER_LIMIT}", " sum_i "),
    (rf"(?:\\prod|∏){_LIMITS}{_UPPER_LIMIT}", " prod_i "),
    (rf"{_NORM}([^|‖=<>]{{1,80}}?){_NORM}(?: *+_ *+(?:2|\{{2\}}))?", r" norm(\1)"),
    (r"(?<![\w.])(\d++)e([-+]?\d)", r"\1.0e\2"),
    (r"\\%", "%"),
    (r":=|\\coloneqq", "="),
)
STATISTIC = lazy_regex(r"\b(E|Var) *+\[([^][]++)\]")
SUBSCRIPT = lazy_regex(r"_\{ *+([\w, ]++)\}")
COMMAND = lazy_regex(r"\\([a-zA-Z]++)")
COMMANDS = {
    **dict.fromkeys(("cdot", "times", "ast", "odot"), "*"),
    **dict.fromkeys(("le", "leq", "leqslant"), "<="),
    **dict.fromkeys(("ge", "geq", "geqslant"), ">="),
    **dict.fromkeys(("lvert", "rvert", "vert"), "|"),
    **dict.fromkeys(("rfloor", "rceil"), ")"),
    "lt": "<",
    "gt": ">",
    "ne": "!=",
    "neq": "!=",
    "div": "/",
    "infty": "inf",
    "lfloor": "floor(",
    "lceil": "ceil(",
    "varepsilon": "epsilon",
    "top": "T",
}
SIGNS = str.maketrans(
    {"\N{MULTIPLICATION SIGN}": "*", "\N{MINUS SIGN}": "-", "·": "*", "⋅": "*", "÷": "/"}
    | {"≤": "<=", "≥": ">=", "≠": "!=", "∞": " inf ", "√": " sqrt ", "∛": " cbrt "}
    | {"⌊": " floor(", "⌋": ")", "⌈": " ceil(", "⌉": ")"}
)
RAISED = lazy_regex("[⁰¹²³⁴-⁹⁻ˣ]++")
LOWERED = lazy_regex("[₀-₉ₓᵢⱼ]++")
GREEK = lazy_regex("[Α-ωϵ]")  # noqa: RUF001
INVERSE = lazy_regex(r"\b((?:sin|cos|tan)h?) *+\^ *+\(-1\)")
BOUND = r"(\([^()]*+\)|\w++)"
INTEGRAL = lazy_regex(rf"(?:∫|\bint) *+_ *+{BOUND} *+\^ *+{BOUND}([^=]+?)\bd *+([a-z])\b")


@functools.lru_cache(maxsize=1024)
def plain(formula: str) -> str:
    """Piecewise forms become `cases(value, condition, ...)`. What we do not know stays."""
    text = RUN.sub(_spell_out, formula.replace("\\_", "_"))
    for pattern, synonym in SYNONYMS:
        text = re.sub(pattern, synonym, text)
    text = re.sub(r" *+_ ++(?=\{)", "_", text)
    text = FONT.sub(
        r" \1 ", SUBSCRIPT.sub(_subscript, re.sub(rf"(?<=_)\{{{FONT.pattern}\}}", r"\1", text))
    )
    text = STATISTIC.sub(lambda x: f" {'mean' if x[1] == 'E' else 'var'}({x[2]})", text)
    text = CASES.sub(lambda match: _cases(match[1].split("\\\\")), text)
    text = BRACED_CASES.sub(lambda match: _cases(re.split("[\n;]", match[1])), text)
    text = LAYOUT.sub(" ", text).replace("{", "(").replace("}", ")")
    text = COMMAND.sub(lambda match: f" {COMMANDS.get(match[1], match[1])} ", text)
    text = RAISED.sub(lambda match: f"^({unicodedata.normalize('NFKC', match[0])})", text)
    text = LOWERED.sub(lambda match: "_" + unicodedata.normalize("NFKC", match[0]), text)
    text = GREEK.sub(_letter, text).translate(SIGNS)
    text = INTEGRAL.sub(r" integral(\4, \1, \2, \3)", INVERSE.sub(r"a\1", text))
    # `1.` is a number, and `.5` too.
    text = re.sub(r"(?<![\w.])\.(?=\d)", "0.", re.sub(r"\b(\d++)\.(?= *+[-+*/)])", r"\1", text))
    return re.sub(r" ++_(?=\w)", "_", text)


def _spell_out(run: re.Match[str]) -> str:
    return ", ".join(f"{run[1]}{i}" for i in range(int(run[2]), RANK - int(run[3] or 0) + 1))


def _subscript(match: re.Match[str]) -> str:
    return "_" + re.sub("[, ]", "", match[1])


def _letter(match: re.Match[str]) -> str:
    name = unicodedata.name(match[0], "").removesuffix(" SYMBOL").rpartition(" ")[2]
    name = name.title() if match[0].isupper() else name.lower()
    return f" {name.replace('lamda', 'lambda')} "


def _cases(rows: list[str]) -> str:
    parts: list[str] = []
    for row in filter(str.strip, rows):
        case = CASE.fullmatch(LAYOUT.sub(" ", row).strip().lstrip("&"))
        if not case:
            return "?"
        condition = CASE_FILLER.sub("", case[2]).strip(" \n,;.")
        parts += (
            case[1].strip(" \n,"),
            "1" if OTHERWISE.fullmatch(condition.strip("{} ")) else condition,
        )
    return f" cases({', '.join(parts)})"
