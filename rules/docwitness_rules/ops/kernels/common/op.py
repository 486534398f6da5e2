"""A common op: its reference kernel, and the ways in which dialects differ about it."""

import functools
import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels import InvalidInputError, Kernel, require
from docwitness_rules.ops.kernels.common.arguments import is_unknown
from docwitness_rules.ops.kernels.common.spellings import is_hint, join_axes, normal, spellings_of
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.tensors import MAX_RANK, bounded

# More than any op has. It bounds the work for one example.
MAX_VARIANTS = 128
# For the product of the arguments' sizes, which is the most that they can broadcast to.
MAX_WORK = 500_000
# What NumPy and Python raise for an argument of the wrong shape or kind.
REFUSALS = (InvalidInputError, ValueError, TypeError, LookupError, ArithmeticError, AttributeError)
Results = tuple[Array, ...]


@functools.cache
def declared_by(compute: Kernel) -> list[inspect.Parameter]:
    if isinstance(compute, np.ufunc | np.vectorize):
        return []
    return list(inspect.signature(compute).parameters.values())


class CommonOp(NamedTuple):
    name: str
    compute: Kernel
    # For each parameter on which dialects differ, its usual values, the commonest first.
    variants: Mapping[str, Sequence[Any]] = {}
    # The number of operands if it treats each element alone, and otherwise 0.
    elementwise: int = 0
    # Whether it works out the shape of its result, at no cost, for an operand that is `unknown`.
    any_size: bool = False

    @property
    def parameters(self) -> list[str]:
        """What can be given by name. The operands of an elementwise op cannot, but an exponent."""
        names = [x.name for x in declared_by(self.compute) if x.kind != x.VAR_POSITIONAL]
        return [x for i, x in enumerate(names) if i >= self.elementwise or x == "exponent"]

    def parameter_for(self, name: str) -> str | None:
        """The parameter that a dialect calls so, as `axis` for `dim`."""
        word, parameters = normal(name), self.parameters
        same = (x for x in parameters if normal(x) == word)
        return next(same, None) or next((x for x in parameters if word in spellings_of(x)), None)

    def kernels(self, attributes: Mapping[str, Any] = {}) -> Iterator[Callable[..., Results]]:
        """A function of the operands for each variant that the attributes leave open.

        Such a function raises InvalidInputError if its variant refuses the operands.
        """
        given = {}
        for name, value in join_axes(attributes).items():
            if parameter := self.parameter_for(name):
                given[parameter] = value
            elif not is_hint(name):
                raise UndecidedError(f"we do not know what {name} does to {self.name}")
        free = {name: values for name, values in self.variants.items() if name not in given}
        for choice in islice(product(*free.values()), MAX_VARIANTS):
            yield self._bound(given, dict(zip(free, choice, strict=True)))

    def results(self, operands: Sequence[Any], attributes: Mapping[str, Any] = {}) -> list[Results]:
        """What each variant gives. Raises InvalidInputError if none takes this input."""
        found, refusals = [], []
        for kernel in self.kernels(attributes):
            try:
                found.append(kernel(*operands))
            except InvalidInputError as error:
                refusals.append(error)
        if not found:
            raise refusals[0]
        return found

    def _bound(self, given: dict[str, Any], chosen: dict[str, Any]) -> Callable[..., Results]:
        def kernel(*operands: Any) -> Results:
            arrays = [np.asarray(x) for x in operands]
            # An operand may stand for what is an attribute elsewhere, such as an axis.
            filled = self._filled_by(len(arrays))
            rest = {name: value for name, value in chosen.items() if name not in filled}
            try:
                self._check_sizes(arrays, [np.asarray(x) for x in given.values()])
                with np.errstate(all="ignore"):
                    result = self.compute(*arrays, **given, **rest)
            except REFUSALS as error:
                raise InvalidInputError(f"{self.name} does not take this input") from error
            return tuple(map(np.asarray, result if isinstance(result, tuple) else [result]))

        return kernel

    def _filled_by(self, operands: int) -> list[str]:
        if not self.variants:
            return []
        declared = declared_by(self.compute)[:operands]
        return [x.name for x in declared if x.kind == x.POSITIONAL_OR_KEYWORD]

    def _check_sizes(self, operands: list[Array], attributes: list[Array]) -> None:
        if self.elementwise:
            # A ufunc would write to a further operand.
            require(len(operands) == self.elementwise or self.parameters, "too many operands")
            bounded(np.broadcast_shapes(*(x.shape for x in operands + attributes)))
        elif self.any_size and operands and is_unknown(operands[0]):
            # The second may be a convolution's weights.
            for other in operands[2:] + attributes:
                bounded(other.shape)
        else:
            # Lists such as strides share one axis, and do not multiply each other.
            tensors = operands + [x for x in attributes if x.ndim > 1 or x.size > MAX_RANK]
            sizes = [math.prod(bounded(x.shape)) or 1 for x in tensors]
            if math.prod(sizes) > MAX_WORK:
                raise UndecidedError("its operands are too large")


class Catalog(dict[str, CommonOp]):
    """Ops by each of their names, in the form that `normal` gives."""

    def add(
        self,
        names: str,
        compute: Kernel,
        elementwise: int = 0,
        any_size: bool = False,
        **variants: Any,
    ) -> None:
        """The first of the names is ours."""
        op = CommonOp(names.split()[0], compute, variants, elementwise, any_size)
        self.update((normal(name), op) for name in names.split())

    def op(self, names: str, elementwise: int = 0, **variants: Any) -> Callable[[Kernel], Kernel]:
        def register(compute: Kernel) -> Kernel:
            self.add(names, compute, elementwise, **variants)
            return compute

        return register
