"""Reads the sentences around formulas into the shared tree: "If A, then B", "F where: ..."."""

import re

from docwitness_rules.dialects.stablehlo.idioms import as_calls
from docwitness_rules.ops.formulas.parser import MAX_CHARACTERS, Parser, names_in
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError

BULLET = "•"
VALUE = "the value"
RELATED = "the indices are related"
# Older text writes operators in LaTeX, between code spans.
LATEX = {
    "le": "<=",
    "leq": "<=",
    "lt": "<",
    "ge": ">=",
    "geq": ">=",
    "gt": ">",
    "ne": "!=",
    "neq": "!=",
    "in": "in",
    "notin": "not in",
    "cdot": "*",
    "times": "*",
    "forall": "for all",
}
COMMAND = re.compile(r"\\([a-z]++)")
LIST_MARK = re.compile(r"\n *+(?:[-*]|\d++\.) (?=[`$A-Za-z])")
REMARK = re.compile(r"\(see \[[^\]]*+\]\([^)]*+\)\)|<!--[^>]*+>")
FULL_STOP = re.compile(r"(?<!\.)\.(?=\s|\Z)")


class Clauses(Parser):
    """A constraint becomes statements that call `require`; semantics, ones that assign `VALUE`."""

    def __init__(self, written: str) -> None:
        text = LIST_MARK.sub(f" {BULLET} ", REMARK.sub("", written))
        text = COMMAND.sub(lambda command: f" {LATEX.get(command[1], command[0])} ", text)
        text = " ".join(FULL_STOP.sub("", text.replace("`", "").replace("$", " ")).split())
        super().__init__(as_calls(text) if len(text) <= MAX_CHARACTERS else text)

    def constraint(self) -> tree.Node:
        if self.take("If", "if"):
            condition = tree.Call("all", (self.expression(),))
            if self.take(":"):
                return tree.If(condition, self._listed_constraints())
            self.take(",")
            self.take("then")
            return tree.If(condition, self._formula())
        if self.take("Given"):
            definitions = self._definitions()
            self.expect(":")
            return tree.Block((*definitions, self._listed_constraints()))
        return self._formula()

    def _listed_constraints(self) -> tree.Node:
        statements = []
        while self.take(BULLET):
            statements.append(self._formula())
        return tree.Block(tuple(statements))

    def _formula(self) -> tree.Node:
        statement: tree.Node = tree.Call("require", (self.expression(),))
        if self.take("for"):
            self.expect("all")
            name = self.name()
            self.expect("in")
            statement = tree.ForEach(name, self.collection(), statement)
        return tree.Block((*self._where(), statement))

    def semantics(self) -> tuple[tree.Node, tree.Node]:
        """What is defined, such as `result[index]`, and the statements that compute it."""
        defined = self.sum()
        if self.take("="):
            value = tree.Assign(tree.Name(VALUE), self.expression())
            # `where for all d`, `where index[d] =` and `where: * index[d] =` relate two indices.
            if self.peek() == "where" and (self.peek(1) == "for" or "[" in self._first_defined()):
                return defined, _search(value, self._relations(_source(value)[0]))
            if self.peek(1) == "position" and self.take("where"):
                return defined, _search(value, _note(self.expression()))
            return defined, tree.Block((*self._where(), value))
        self._words("is", "defined", "as", ":", BULLET)
        first = tree.Assign(tree.Name(VALUE), self.expression())
        self.expect("if")
        condition, definitions = tree.Call("all", (self.expression(),)), self._where()
        self.expect(BULLET)
        second = tree.Assign(tree.Name(VALUE), self.expression())
        self.expect("otherwise")
        if not definitions and _is_solved_for(first, defined, condition):
            return defined, tree.Block((second, _search(first, _note(condition))))
        return defined, tree.Block((*definitions, tree.If(condition, first, second)))

    def _first_defined(self) -> str:
        """The token after the first name that a `where` defines."""
        return self.peek(4 if self.peek(1) == ":" else 2)

    def _relations(self, tensor: tree.Node) -> tree.Node:
        """One equation for each axis, or a list of them with `if` and `otherwise`."""
        self.expect("where")
        axis = ""
        axes: tree.Node = tree.Call("axes", (tensor,))
        if self.take("for"):
            self.expect("all")
            axis = self.name()
            self.expect("in")
            axes = self.collection()
        if self.take(":"):
            self.expect(BULLET)
        axis = axis or self.peek(2)
        relation = _note(self.expression())
        if self.take("if"):
            condition = tree.Call("all", (self.expression(),))
            self.expect(BULLET)
            relation = tree.If(condition, relation, _note(self.expression()))
            self.expect("otherwise")
        return tree.ForEach(axis, axes, relation)

    def _where(self) -> list[tree.Node]:
        if self.peek(1) == "where":
            self.take(",")
        if not self.take("where"):
            return []
        if not self.take(":"):
            return self._definitions()
        definitions = []
        while self.peek() == BULLET and (self.peek(2) in ("=", "is") or self.peek(1) == "For"):
            self.take(BULLET)
            if self.peek() == "For":
                definitions += self._elements()
            else:
                definitions += [self._choice()] if self.peek(1) == "is" else self._definitions()
        return definitions

    def _choice(self) -> tree.Node:
        """`x is defined as:`, with one value `if` a condition holds, and one `otherwise`."""
        target = tree.Name(self.name())
        self._words("is", "defined", "as", ":", BULLET)
        first = tree.Assign(target, self.expression())
        self._words("if")
        condition = tree.Call("all", (self.expression(),))
        self._words(BULLET)
        second = tree.Assign(target, self.expression())
        self._words("otherwise")
        return tree.If(condition, first, second)

    def _elements(self) -> list[tree.Node]:
        """`For d in ...,` `x[d] = a if d = list[i] and j = b`, and `x[d] = c otherwise`."""
        self._words("For")
        axis = self.name()
        self._words("in")
        axes = self.collection()
        self._words(",", BULLET)
        vector, element = tree.Name(name := self.name()), tree.Name("the element")
        self._words("[", axis, "]", "=")
        found: list[tree.Node] = [tree.Assign(element, self.expression())]
        self._words("if", axis, "=")
        listed = tree.Name(self.name())
        self._words("[")
        position = self.name()
        self._words("]")
        found = [*(self._definitions() if self.peek() == "and" else ()), *found]
        self._words(BULLET, name, "[", axis, "]", "=")
        default = tree.Assign(element, self.expression())
        self._words("otherwise")
        entry = tree.Call("[]", (listed, tree.Name(position)))
        is_it = tree.Call("chain", (tree.Constant(["=="]), tree.Name(axis), entry))
        positions = tree.Call("range", (tree.Call("size", (listed,)),))
        search = tree.ForEach(position, positions, tree.If(is_it, tree.Block(tuple(found))))
        append = tree.Call("concatenate", (vector, tree.Call("list", (element,))))
        body = tree.Block((default, search, tree.Assign(vector, append)))
        empty = tree.Call("range", (tree.Constant(0),))
        return [tree.Assign(vector, empty), tree.ForEach(axis, axes, body)]

    def _words(self, *words: str) -> None:
        for word in words:
            self.expect(word)

    def _definitions(self) -> list[tree.Node]:
        definitions: list[tree.Node] = []
        while not definitions or self.take(","):
            self.take("and")
            name = self.name()
            self.expect("=")
            definitions.append(tree.Assign(tree.Name(name), self.expression()))
        return definitions


def _source(value: tree.Assign) -> tuple[tree.Node, str]:
    """The tensor and the index in `operand[operand_index]`."""
    match value.value:
        case tree.Call("[]", (tensor, tree.Name(index))):
            return tensor, index
    raise UndecidedError("we cannot tell which index the formula defines")


def _is_solved_for(value: tree.Assign, defined: tree.Node, condition: tree.Node) -> bool:
    """Whether the value's index is known only through the condition."""
    match value.value:
        case tree.Call("[]", (_, tree.Name(index))):
            return index in names_in(condition) - names_in(defined)
    return False


def _note(relation: tree.Node) -> tree.Node:
    both = tree.Call("and", (tree.Name(RELATED), tree.Call("all", (relation,))))
    return tree.Assign(tree.Name(RELATED), both)


def _search(value: tree.Assign, relations: tree.Node) -> tree.Node:
    """Tries each index of the tensor, and takes the element for which all relations hold."""
    tensor, index = _source(value)
    start = tree.Assign(tree.Name(RELATED), tree.Constant(True))
    body = tree.Block((start, relations, tree.If(tree.Name(RELATED), value)))
    return tree.ForEach(index, tree.Call("index_space", (tensor,)), body)


def read_constraint(written: str) -> tree.Node:
    clauses = Clauses(written)
    node = clauses.constraint()
    clauses.finish()
    return node


def read_semantics(written: str) -> tuple[str, str | None, tree.Node]:
    """The output's name, the name of its index if it has one, and the statements."""
    clauses = Clauses(written)
    defined, statements = clauses.semantics()
    clauses.finish()
    match defined:
        case tree.Name(output):
            return output, None, statements
        case tree.Call(
            "[]",
            (
                tree.Name(output) | tree.Call("..." | "[]", (tree.Name(output), *_)),
                tree.Name(index),
            ),
        ):
            return output, index, statements
    raise UndecidedError("we cannot read what the formula defines")
