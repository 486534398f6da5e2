"""Lowers the statements of a C++ function, as tree-sitter parses it."""

import functools
from collections.abc import Iterator

from tree_sitter import Node

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import (
    MAX_NESTING,
    OPAQUE,
    Block,
    Call,
    Expression,
    Literal,
    Name,
    Operation,
    Statement,
)
from docwitness_rules.code.cpp.builds import builds
from docwitness_rules.code.cpp.classes import class_named
from docwitness_rules.code.cpp.expressions import (
    cast_of,
    expression,
    expressions,
    named,
    text_of,
    unwrapped,
)
from docwitness_rules.code.cpp.failures import ERROR_LABEL, gives_up, streamed, thrown
from docwitness_rules.code.cpp.lambdas import Lambda, inlined, runs_callback
from docwitness_rules.code.cpp.variables import (
    bound_names,
    changed_by,
    declared_name,
    holds_one_value,
    map_keys,
    numbers_in,
    unsteady_in,
)
from docwitness_rules.code.grammars import children, parse
from docwitness_rules.lazy_regex import lazy_regex

LOOPS = frozenset(("for_statement", "while_statement", "do_statement", "for_range_loop"))
# The grammar does not know how CUDA launches a kernel. The kernel is no code that refuses.
LAUNCH = lazy_regex(r"<<<(?>[^;>]++|>(?!>>))*+>>>")
CALL_OPERATOR = lazy_regex(r"(?:->|\.)operator\(\)(?=\()")
# The grammar may take `table[type][count](...)` for a declaration, but not with a `!` before it.
TABLE_CALL = lazy_regex(r"[{;]\s*+(?=(?!return\b)\w++(?>\[[^\[\]]*+\])++\()")
# A lambda is copied to each call, and a label's statements to each `goto`.
MAX_COPIES = 64


@functools.lru_cache(2**12)
def lower_function(source: str) -> Block:
    first, *others = (_body(build) for build in builds(source))
    return (bodies.If(0, OPAQUE, first, others[0]),) if others else first


@functools.lru_cache(2**8)
def lower_expression(source: str) -> Expression:
    match _body(f"{{ auto value = {builds(source)[0]}; }}"):
        case (bodies.Assign(value=value),):
            return value
    return OPAQUE


def _body(source: str) -> Block:
    source = LAUNCH.sub(lambda launch: ".launch" + "\n" * launch[0].count("\n"), source)
    source = TABLE_CALL.sub(r"\g<0>!", source) if "](" in source else source
    root = parse("cpp", f"void f() {CALL_OPERATOR.sub('', source)}")
    body = root.children[0].child_by_field_name("body")
    if not body or root.child_count != 1:
        return (bodies.Unreadable(0),)
    return _Lowering(body).block(body, 0)


class _Lowering:
    def __init__(self, body: Node) -> None:
        self._top = body
        # Those that the function has given a name so far.
        self._lambdas: dict[str, Lambda] = {}
        self._copies = 0
        # A tuple that has been unpacked may be filled through the names of its items.
        self._tuples: dict[Expression, Expression] = {}
        self._constants: set[str] = set()

    @functools.cached_property
    def _numbers(self) -> set[str]:
        return numbers_in(text_of(self._top))

    @functools.cached_property
    def _unsteady(self) -> set[str]:
        return unsteady_in(text_of(self._top))

    def block(self, node: Node | None, depth: int) -> Block:
        return tuple(self._statements(node, depth + 1)) if node else ()

    def _statements(self, node: Node, depth: int) -> Iterator[Statement]:
        kind, line, field = node.type, node.start_point[0], node.child_by_field_name
        if depth > MAX_NESTING or kind == "ERROR":
            yield bodies.Unreadable(line)
        elif kind == "expression_statement":
            for name in changed_by(text_of(node)):
                if name in self._numbers:
                    yield bodies.Assign(line, name, OPAQUE)
            for child in children(node):
                yield from self._effects(unwrapped(child), line, depth)
        elif kind == "declaration":
            yield from self._declarations(node, line, depth)
        elif kind in ("compound_statement", "else_clause", "labeled_statement", "init_statement"):
            for child in node.named_children:
                yield from self._statements(child, depth + 1)
        elif kind == "if_statement":
            first, condition = self._condition(field("condition"), line, depth)
            yield from first
            then = self.block(field("consequence"), depth)
            yield bodies.If(line, condition, then, self.block(field("alternative"), depth - 1))
        elif kind == "switch_statement":
            first, subject = self._condition(field("condition"), line, depth)
            yield from first
            cases = tuple(self._case(child, depth) for child in children(field("body")))
            yield bodies.Switch(line, subject, cases)
        elif kind in LOOPS:
            yield from self._loop(node, line, depth)
        elif kind == "try_statement":
            yield from self._try(node, line, depth)
        else:
            yield from self._jump(node, line, depth)

    def _jump(self, node: Node, line: int, depth: int) -> Iterator[Statement]:
        if node.type == "return_statement":
            yield from self._return(next(iter(children(node)), None), line, depth)
        elif node.type == "throw_statement":
            yield thrown(node, line)
        elif node.type in ("break_statement", "continue_statement"):
            yield bodies.Break(line)
        elif node.type == "goto_statement":
            yield from self._goto(text_of(node.child_by_field_name("label")), line, depth)

    def _goto(self, label: str, line: int, depth: int) -> Iterator[Statement]:
        """C leaves a function through a label near its end."""
        if ERROR_LABEL.search(label):
            yield bodies.Return(line, Name("error", ("",)))
            return
        self._copies += 1
        top = children(self._top) if self._copies <= MAX_COPIES else []
        for number, node in enumerate(top):
            is_later = node.type == "labeled_statement" and node.start_point[0] > line
            if is_later and text_of(node.child_by_field_name("label")) == label:
                yield from (one for rest in top[number:] for one in self.block(rest, depth))
                break
        else:
            yield bodies.Unreadable(line)
        yield bodies.Return(line, OPAQUE)

    def _try(self, node: Node, line: int, depth: int) -> Iterator[Statement]:
        body = self.block(node.child_by_field_name("body"), depth)
        handlers = [self.block(h.child_by_field_name("body"), depth) for h in children(node)[1:]]
        # Handlers that only throw again, or turn the exception into a status, accept nothing.
        if all(handler and gives_up(handler[-1]) for handler in handlers):
            yield from body
        else:
            yield bodies.If(line, OPAQUE, body, handlers[-1])

    def _loop(self, node: Node, line: int, depth: int) -> Block:
        field = node.child_by_field_name
        body = self.block(field("body"), depth)
        is_once = node.type == "do_statement" and expression(field("condition"), 0) == Literal(0)
        if is_once and not _breaks(body):
            return body
        if node.type == "while_statement" and body and isinstance(body[0], bodies.Fail):
            # Macros write `while (!ok) fail()`, which leaves no `if` for an `else` to take.
            return (bodies.If(line, expression(field("condition"), 0), body),)
        over = expression(field("right"), 0)
        return (bodies.Loop(line, declared_name(field("declarator")), over, body),)

    def _condition(self, clause: Node | None, line: int, depth: int) -> tuple[Block, Expression]:
        """What a condition declares or assigns, and what it then tests."""
        parts = children(clause)
        if not parts:
            return (), OPAQUE
        first = tuple(one for part in parts[:-1] for one in self.block(part, depth))
        if (last := parts[-1]).type == "declaration":
            name = declared_name(last)
            value = expression(last.child_by_field_name("value"), 0)
            return (*first, bodies.Assign(line, name, value, "auto")), Name(name)
        left = unwrapped(last.child_by_field_name("left") or last)
        if left.type == "assignment_expression":
            first += tuple(self._effects(left, line, depth))
        return first, expression(last, 0)

    def _case(self, node: Node, depth: int) -> bodies.Case:
        if node.type != "case_statement":
            return bodies.Case(OPAQUE, self.block(node, depth))
        label = node.child_by_field_name("value")
        body = tuple(s for part in children(node)[bool(label) :] for s in self.block(part, depth))
        return bodies.Case(expression(label, 0) if label else None, body)

    def _effects(self, node: Node, line: int, depth: int) -> Iterator[Statement]:
        """An expression whose value is not used."""
        field = node.child_by_field_name
        if node.type == "assignment_expression":
            target = bodies.path_of(expression(field("left"), 0)) or ""
            symbol = text_of(field("operator"))
            if symbol == "&=" and target:
                both = Operation("and", (Name(target), expression(field("right"), 0)))
                yield bodies.Assign(line, target, both)
                return
            right = field("right") if symbol == "=" else None
            yield from self._assign(bodies.Assign(line, target, OPAQUE), right, depth)
        elif node.type == "conditional_expression" and depth < MAX_NESTING:
            then, otherwise = (
                tuple(self._effects(unwrapped(part), line, depth + 1)) if part else ()
                for part in (field("consequence"), field("alternative"))
            )
            yield bodies.If(line, expression(field("condition"), 0), then, otherwise)
        elif node.type == "binary_expression":
            yield streamed(node, line)
        elif text_of(node).startswith("abort("):
            yield bodies.Fail(line)
        else:
            call, run = self._run_by(node, depth)
            yield bodies.Evaluate(line, call)
            for function, arguments in run:
                yield from inlined(function, arguments, line, "")

    def _assign(self, draft: bodies.Assign, value: Node | None, depth: int) -> Iterator[Statement]:
        call, run = self._run_by(value, depth)
        line, target, _, declared = draft
        may_be_lost = isinstance(call, Literal) and target not in self._constants
        is_lost = may_be_lost and target in self._unsteady
        yield bodies.Assign(line, target, OPAQUE if is_lost else call, declared)
        for function, arguments in run:
            yield from inlined(function, arguments, line, target * (call is OPAQUE))

    def _return(self, value: Node | None, line: int, depth: int) -> Iterator[Statement]:
        """In `return guarded([&] { ... })`, what the lambda returns is passed on."""
        call, run = self._run_by(value, depth)
        if len(run) != 1:
            yield bodies.Return(line, self._tuples.get(call, call))
            return
        yield bodies.Assign(line, "return value", call)
        yield from inlined(*run[0], line, None)
        yield bodies.Return(line, Name("return value"))

    def _run_by(
        self, node: Node | None, depth: int
    ) -> tuple[Expression, list[tuple[Lambda, tuple[Expression, ...]]]]:
        """An expression, and the lambdas that it runs: it calls them, or hands one to a call."""
        value = expression(node, 0)
        node = node and unwrapped(node)
        if not node or node.type != "call_expression" or self._copies > MAX_COPIES:
            return value, []
        if not (self._lambdas or "[" in text_of(node)):
            return value, []
        arguments = node.child_by_field_name("arguments")
        if called := self._lambda(node.child_by_field_name("function"), depth):
            return OPAQUE, [(called, expressions(arguments, 0))]
        handed = [found for one in children(arguments) if (found := self._lambda(one, depth))]
        # Of several, as in `visit(on_int, on_float)`, we cannot tell which runs.
        return value, [(handed[0], ())] if len(handed) == 1 and runs_callback(value) else []

    def _lambda(self, node: Node | None, depth: int) -> Lambda | None:
        if node and (node := unwrapped(node)).type == "lambda_expression":
            declarator = node.child_by_field_name("declarator")
            listed = children(declarator and declarator.child_by_field_name("parameters"))
            names = tuple(declared_name(one.child_by_field_name("declarator")) for one in listed)
            return Lambda(names, self.block(node.child_by_field_name("body"), depth + 1))
        if self._lambdas and node and node.type == "identifier":
            found = self._lambdas.get(text_of(node))
            self._copies += (1 + self._copies // 8) * bool(found)
            return found
        return None

    def _declarations(self, node: Node, line: int, depth: int) -> Iterator[Statement]:
        declared = class_named(text_of(node.child_by_field_name("type")))
        qualifiers = [text_of(child) for child in node.children if child.type == "type_qualifier"]
        is_constant = "const" in "".join(qualifiers)
        for declarator in node.children_by_field_name("declarator"):
            initial = declarator.child_by_field_name("value")
            draft = bodies.Assign(line, declared_name(declarator), OPAQUE, declared)
            if initial and (names := bound_names(declarator)):
                yield from self._unpack(names, expression(initial, 0), line)
            elif declarator.type == "function_declarator":
                # The grammar reads `Image copy(source)` as the declaration of a function.
                listed = children(declarator.child_by_field_name("parameters"))
                arguments = tuple(named(text_of(one).lstrip("*&")) for one in listed)
                yield draft._replace(value=Call(Name(declared), arguments))
            elif initial and initial.type == "argument_list":
                yield draft._replace(value=Call(Name(declared), expressions(initial, 0)))
            elif initial and (function := self._lambda(initial, depth)):
                self._lambdas[draft.target] = function
                yield draft
            elif initial and "map" in declared.lower() and (keys := map_keys(initial)):
                yield draft._replace(value=keys)
            else:
                if initial and declared == "auto":
                    draft = draft._replace(declared=cast_of(initial) or declared)
                if (
                    initial
                    and initial.type == "initializer_list"
                    and holds_one_value(node, declarator)
                ):
                    initial = next(iter(children(initial)), None)
                if is_constant:
                    self._constants.add(draft.target)
                yield from self._assign(draft, initial, depth)

    def _unpack(self, names: list[str], value: Expression, line: int) -> Iterator[Statement]:
        if isinstance(value, Name):
            self._tuples[value] = Operation("list", tuple(map(Name, names)))
        yield bodies.Assign(line, "unpacked value", value)
        for number, name in enumerate(names):
            item = Operation("index", (Name("unpacked value"), Literal(number)))
            yield bodies.Assign(line, name, item, "auto")


def _breaks(block: Block) -> bool:
    """Whether a `break` leaves it, and not a loop or a switch inside it."""
    return any(
        isinstance(one, bodies.Break)
        or (isinstance(one, bodies.If) and _breaks(one.then + one.otherwise))
        for one in block
    )
