"""A Doxygen command has wrong arguments or cuts a sentence off, or a marker is mistyped."""

from bisect import bisect_left

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "markup/command",
    "warning",
    __doc__,
    (
        Example(
            {"nn.h": "/// @return[out] The size.\nint size();\n"}, (("@return[out]", "@return"),)
        ),
        Example(
            {"nn.h": "/// @param[in/out] x A row.\nvoid f(int *x);\n"}, (("[in/out]", "[in,out]"),)
        ),
        Example(
            {"nn.h": "/// The size of @param x in bytes.\nint size(T x);\n"}, (("@param", "@p"),)
        ),
        Example({"Doxyfile": "", "nn.h": "int rows; //< Of the input.\n"}, (("//<", "///<"),)),
        Example({"nn.h": "/// @param[in, out] x A row.\n/// @return [0, 1]\nint f(int *x);\n"}),
    ),
)
DIRECTED = r"(?P<command>[@\\](?:returns?|retval|tparam|brief))\[(?:in|out|in, ?out)\]"
_KNOWN = r" *+(?:in|out|in *+,? *+out|out *+,? *+in) *+\]"
# Any other word there, such as a type, is a project's own way to write.
_MEANT = r"(?i:(?>(?:in|out)(?:put)?[/|, -]*+){1,2}+|i/?o)"
DIRECTION = rf"[@\\]param ?(?P<direction>\[(?!{_KNOWN}){_MEANT}\])"
DIRECTIONS = {"input": "[in]", "output": "[out]", "in": "[in]", "out": "[out]"}
# The first word is the label, so a title whose rest is in lower case has lost its start.
UNLABELLED = (
    r"(?m)[@\\](?:sub){0,2}section (?P<word>[A-Z][A-Za-z\d]*+)(?= [a-z]++(?> [a-z]++)*+ *+$)"
)
# After one of these words a sentence goes on, so the command was meant as `@p`, or as a word.
IN_A_SENTENCE = (
    r"\b(?:the|an?|of|in|to|from|for|with|by|on|as|if|and|or|when|into|than|that|given|whether)"
    r"[ \xa0](?P<command>[@\\](?:t?param|returns?))(?=\s)"
    # As a verb of its own, as in "finds it and \returns its index", it starts a whole section.
    r"(?<!\band .returns)(?<!\bor .returns)"
)
COMMAND_AFTER_A_WORD = lazy_regex(r"[@\\](?<=[a-z][ \xa0].)(?:t?param|return)")
HEADER = lazy_regex(r"\.(?:h|hh|hpp|hxx|cuh)$")
TRAILING = lazy_regex(r"//<(?= )|/\*<(?= )")


@needs(DIRECTED, DIRECTION, UNLABELLED, IN_A_SENTENCE)
def in_doxygen(text: Marked) -> Findings:
    for match in text.matches(DIRECTED, "["):
        message = f"`{match['command']}` takes no direction, and shows it as text"
        yield text.finding(RULE, match.span(), message, match["command"])
    for match in text.matches(DIRECTION, "["):
        words = match["direction"][1:-1].lower()
        fix = "[in,out]" if "in" in words and "out" in words else DIRECTIONS.get(words)
        message = "Doxygen knows only the directions `[in]`, `[out]` and `[in,out]`"
        yield text.finding(RULE, match.span("direction"), message, fix)
    for match in text.matches(UNLABELLED, "section "):
        message = (
            f"`{match['word']}` is taken for the section's label, and is missing from its title"
        )
        yield text.finding(RULE, match.span(), message)
    if COMMAND_AFTER_A_WORD.search(text.text):
        for match in text.matches(IN_A_SENTENCE, ""):
            command = match["command"]
            message = f"`{command}` starts a section of its own, and cuts this sentence off"
            fix = f"{command[0]}p" if command.endswith("param") else None
            yield text.finding(RULE, match.span("command"), message, fix)


def in_plain_comments(document: Document) -> Findings:
    # What a source file declares for itself is in no manual.
    if not HEADER.search(document.path) or not TRAILING.search(document.text):
        return
    bodies = sorted(s.body for s in document.outline.symbols if s.kind == "function" and s.body)
    for passage in document.passages:
        if passage.kind == "comment" and (match := TRAILING.match(document.text, passage.start)):
            line = document.text[
                document.offset_of(document.line_of(passage.start)) : passage.start
            ]
            above = bisect_left(bodies, (passage.start, 0))
            is_in_function = above and passage.start < bodies[above - 1][1]
            if line.strip() and not is_in_function:
                message = "this is a plain comment, so Doxygen leaves the member undocumented"
                fix = "///<" if match[0] == "//<" else "/**<"
                yield Contradicted(RULE.id, *match.span(), message, fix)
