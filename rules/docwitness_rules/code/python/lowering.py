"""Lowers the statements of a Python function, as tree-sitter parses it.

Its grammar does not depend on the running interpreter, so newer Python is read too.
"""

import functools
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import (
    MAX_NESTING,
    OPAQUE,
    Block,
    Call,
    Expression,
    Literal,
    Member,
    Name,
    Operation,
    Statement,
    path_of,
)
from docwitness_rules.code.grammars import children, parse
from docwitness_rules.code.python.assignments import UNPACKED, assignments, unpacked_to
from docwitness_rules.code.python.expressions import SEQUENCES, Expressions, field_of, first_of
from docwitness_rules.lazy_regex import lazy_regex

ALTERING = frozenset("add clear discard insert pop remove reverse setdefault sort update".split())
# One line before the function, which lets an indented one parse.
PREFIX = "if 1:\n"
HEAD = lazy_regex(r"(?s:.*)(?:\)|->.*):\n\s*+r?")
DOCSTRING = lazy_regex(r'"""(?>[^"\\]++|\\(?s:.)|"(?!""))*+"""(?=\n)')


@functools.lru_cache(2**12)
def lower_function(source: str) -> Block:
    is_indented = source[:1].isspace()
    text = (PREFIX if is_indented else "\n") + _without_docstring(source)
    root = parse("python", text)
    function = first_of(field_of(first_of(root), "consequence") if is_indented else root)
    if root.has_error or not (body := field_of(function, "body")):
        return (bodies.Unreadable(0),)
    return _Lowering(text).block(body, 0)


@functools.lru_cache(2**10)
def lower_expression(source: str) -> Expression:
    text = f"({source}\n)"
    root = parse("python", text)
    return OPAQUE if root.has_error else Expressions(text).expression(first_of(first_of(root)))


def _without_docstring(source: str) -> str:
    """It is most of a documented function, and slow to parse. Its quotes and its lines stay."""
    start = source.find('"""')
    is_docstring = start > 0 and HEAD.fullmatch(source, 0, start) and "'''" not in source[:start]
    if not (is_docstring and (match := DOCSTRING.match(source, start))):
        return source
    lines = "\n" * match[0].count("\n")
    return f'{source[:start]}"""{lines}"""{source[match.end() :]}'


def _line(node: Node) -> int:
    return node.start_point[0] - 1


class _Lowering(Expressions):
    def block(self, node: Node | None, depth: int) -> Block:
        found: list[Statement] = []
        for child in node.named_children if node else ():
            found += self._statements(child, depth + 1)
        return tuple(found)

    def _statements(self, node: Node, depth: int) -> Sequence[Statement]:
        kind, line, field = node.type, _line(node), node.child_by_field_name
        if depth > MAX_NESTING:
            return () if node.is_extra else (bodies.Unreadable(line),)
        if kind == "expression_statement":
            return [one for child in children(node) for one in self._simple(child, line)]
        if kind == "if_statement":
            return self._branches([node, *node.children_by_field_name("alternative")], depth)
        if kind == "return_statement":
            value = first_of(node)
            return (bodies.Return(line, self.expression(value) if value else Literal(None)),)
        if kind == "raise_statement":
            raised = first_of(node)
            is_made = raised is not None and raised.type == "call"
            class_ = self.expression(field_of(raised, "function") if is_made else raised)
            return (bodies.Fail(line, class_.callee if isinstance(class_, Call) else class_),)
        if kind == "assert_statement":
            failure = bodies.Fail(line, Name("AssertionError"))
            return (bodies.If(line, self.expression(first_of(node)), (), (failure,)),)
        if kind in ("for_statement", "while_statement"):
            return (self._loop(node, self.block(field("body"), depth)),)
        if kind == "with_statement":
            body = self.block(field("body"), depth)
            is_tried = "suppress(" in self.text_of(first_of(node))
            return (bodies.If(line, bodies.TRY, body, ()),) if is_tried else body
        if kind == "try_statement":
            return self._try(node, depth)
        if kind == "match_statement":
            cases = (case for n in children(field("body")) for case in self._cases(n, depth))
            subjects = node.children_by_field_name("subject")
            subject = self.expression(subjects[0]) if len(subjects) == 1 else OPAQUE
            return (bodies.Switch(line, subject, tuple(cases)),)
        if kind in ("break_statement", "continue_statement"):
            return (bodies.Break(line, ends_loop=kind == "break_statement"),)
        return ()

    def _simple(self, node: Node, line: int) -> Sequence[Statement]:
        if node.type == "augmented_assignment":
            target = self.expression(field_of(node, "left"))
            return assignments(line, target, self.arithmetic(node, 0))
        targets = []
        last: Node | None = node
        while last and last.type == "assignment":
            targets.append(self.expression(last.child_by_field_name("left")))
            last = last.child_by_field_name("right")
        value = self.expression(last)
        if len(targets) == 1:
            return assignments(line, targets[0], value)
        if targets:
            return [one for target in targets for one in assignments(line, target, value)]
        match value:
            case Call(Member(Name(name), "append" | "extend" as method), [more]):
                more = Operation("list", (more,)) if method == "append" else more
                return (bodies.Assign(line, name, Operation("+", (Name(name), more))),)
            case Call(Member(owner, method)) if method in ALTERING and (path := path_of(owner)):
                altered = bodies.Assign(line, path, Operation("altered", (owner,)))
                return bodies.Evaluate(line, value), altered
        return (bodies.Evaluate(line, value),)

    def _branches(self, clauses: list[Node], depth: int) -> Block:
        """Each `elif` lies in the `else` of the clause before it."""
        if not clauses:
            return ()
        clause = clauses[0]
        if clause.type == "else_clause":
            return self.block(field_of(clause, "body"), depth)
        if depth > MAX_NESTING:
            return (bodies.Unreadable(_line(clause)),)
        condition = self.expression(field_of(clause, "condition"))
        then = self.block(field_of(clause, "consequence"), depth)
        return (bodies.If(_line(clause), condition, then, self._branches(clauses[1:], depth + 1)),)

    def _loop(self, node: Node, body: Block) -> Statement:
        line = _line(node)
        if node.type == "while_statement":
            return bodies.Loop(line, "", OPAQUE, body)
        target, over = (
            self.expression(field_of(node, "left")),
            self.expression(field_of(node, "right")),
        )
        match target, over:
            case Name(name), _:
                return bodies.Loop(line, name, over, body)
            case Operation("list", [_, Name(name)]), Call(Name("enumerate"), [items]):
                return bodies.Loop(line, name, items, body)
        return bodies.Loop(line, UNPACKED, over, (*unpacked_to(line, target), *body))

    def _try(self, node: Node, depth: int) -> Block:
        """Either the block runs through, or one of the handlers runs."""
        line, clauses = _line(node), children(node)
        tried = self.block(field_of(node, "body"), depth)
        for clause in clauses:
            if clause.type == "else_clause":
                tried += self.block(field_of(clause, "body"), depth)
        handlers = [c for c in clauses if c.type.startswith("except")][:MAX_NESTING]
        if not handlers:
            return tried
        caught = self.block(children(handlers[-1])[-1], depth)
        for handler in reversed(handlers[:-1]):
            caught = (bodies.If(line, OPAQUE, self.block(children(handler)[-1], depth), caught),)
        return (bodies.If(line, bodies.TRY, tried, caught),)

    def _cases(self, clause: Node, depth: int) -> Iterator[bodies.Case]:
        patterns = [child for child in children(clause) if child.type == "case_pattern"]
        labels: list[Expression | None] = [OPAQUE]
        if len(patterns) == 1 and not field_of(clause, "guard"):
            inner = first_of(patterns[0])
            is_union = inner is not None and inner.type == "union_pattern"
            labels = list(map(self._label, children(inner) if is_union else [inner])) or labels
        body = (*self.block(field_of(clause, "consequence"), depth), bodies.Break(_line(clause)))
        yield from (bodies.Case(label, ()) for label in labels[:-1])
        yield bodies.Case(labels[-1], body)

    def _label(self, pattern: Node | None) -> Expression | None:
        """None for `_` and for a lone name, which take anything."""
        if pattern is None or pattern.type == "dotted_name":
            names = [self.text_of(name) for name in children(pattern)][:MAX_NESTING]
            if len(names) < 2:
                return None
            owner: Expression = Name(names[0])
            for name in names[1:]:
                owner = Member(owner, name)
            return owner
        # The grammar leaves the sign of a number outside it.
        is_negative = self.text[pattern.start_byte - 1] == "-"
        return OPAQUE if is_negative or pattern.type in SEQUENCES else self.expression(pattern)
