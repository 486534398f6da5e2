"""Turns comparisons of values into the combinations of types for which they hold."""

import functools
import operator
from collections.abc import Callable, Iterable, Sequence

from docwitness_rules.flow.diagram import ALWAYS, NEVER, Diagrams, Masks
from docwitness_rules.flow.samples import EVERY_SAMPLE, Samples, Sampling, same_enumerator
from docwitness_rules.flow.values import (
    ERROR,
    MAYBE,
    NO_SLOTS,
    NONE,
    NULL,
    UNKNOWN,
    Argument,
    Choice,
    Constant,
    Items,
    Truth,
    Types,
    Unknown,
    Untried,
    Value,
    choose,
    is_error,
    unknown_from,
)
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import (
    ABSENT,
    FIRST_BIT,
    OTHER,
    UNSET,
    Vocabulary,
    bits,
    union,
)

TRUE, FALSE = Truth(ALWAYS, NEVER), Truth(NEVER, ALWAYS)
ORDERINGS: dict[str, Callable[[float, float], bool]] = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MIRRORED = {"==": "==", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
# The letters of NumPy's `dtype.kind` and `dtype.char`.
LETTERS = {
    "kind": {"b": "bool", "i": "signed", "u": "unsigned", "f": "floating", "c": "complexfloating"},
    "char": {
        "?": "bool",
        "b": "int8",
        "h": "int16",
        "i": "int32",
        "l": "int64",
        "q": "int64",
        "B": "uint8",
        "H": "uint16",
        "I": "uint32",
        "L": "uint64",
        "Q": "uint64",
        "e": "float16",
        "f": "float32",
        "d": "float64",
        "F": "complex64",
        "D": "complex128",
    },
}
SUCCESS = lazy_regex(r"(?i)(?:^|_|^k)(?:success|ok)$")
# The parameter may itself be a type.
TYPED = ("type", "value")
UNSET_NAMES = frozenset(("unknown", "undefined"))


def negation(truth: Truth) -> Truth:
    return Truth(truth.no, truth.yes, truth.doubts, truth.named)


def _joined(yes: int, no: int, parts: Iterable[Truth]) -> Truth:
    doubts, named = NO_SLOTS, 0
    for part in parts:
        if part.doubts:
            doubts |= part.doubts
        named |= part.named
    return Truth(yes, no, doubts, named)


def _any_sample(diagrams: Diagrams, slot: int, samples: Samples) -> Value:
    numbered = enumerate(samples.values, FIRST_BIT)
    options = [(diagrams.having(slot, 1 << bit), one) for bit, one in numbered]
    options.append((diagrams.having(slot, ABSENT | UNSET | OTHER), Untried(slot)))
    return choose(diagrams, options)


@functools.lru_cache(2**8)
def _any_shape(samples: Samples) -> Value:
    """A library documents the same few shapes. Masks mean the same in every run, as no nodes do."""
    return _any_sample(Masks(EVERY_SAMPLE), 0, samples)


class Logic:
    def __init__(self, vocabulary: Vocabulary, sampling: Sampling | None = None) -> None:
        self.vocabulary = vocabulary
        # None while the values are element types.
        self.sampling = sampling
        # The class of the documented function. Another's constants may be overridden.
        self.owner = sampling.owner if sampling else ()
        is_single = sampling and sampling.by_slot.keys() == {0} and not sampling.has_topics
        sets = Masks if is_single else Diagrams
        self.diagrams = sets(EVERY_SAMPLE if sampling else vocabulary.everything)
        self._sampled: dict[int, Value] = {}
        self._tests: dict[tuple[int, int], Truth] = {}
        self._relations: dict[tuple[int, int, str], Truth] = {}

    def having(self, slot: int, types: int) -> Truth:
        if not (truth := self._tests.get((slot, types))):
            yes, no = self.diagrams.having(slot, types), self.diagrams.having(slot, ~types)
            named = 0 if types & OTHER else types & self.vocabulary.named
            truth = self._tests[slot, types] = Truth(yes, no, named=named)
        return truth

    def sampled(self, slot: int) -> Value:
        """The sampled property of a parameter, which is one sample or another."""
        assert self.sampling
        if slot not in self._sampled:
            samples = self.sampling.by_slot[slot]
            is_shared = isinstance(self.diagrams, Masks) and samples.property == "shape"
            self._sampled[slot] = (
                _any_shape(samples) if is_shared else _any_sample(self.diagrams, slot, samples)
            )
        return self._sampled[slot]

    def slots_of(self, value: Value) -> frozenset[int]:
        """The parameters that a value stands for, or that a condition tests."""
        if type(value) is not Truth:
            return value.slots
        bounds, doubts = self.diagrams.bounds, value.doubts if self.sampling else NO_SLOTS
        return doubts.union(bounds(value.yes or ALWAYS), bounds(value.no or ALWAYS))

    def slots_of_all(self, values: Iterable[Value]) -> frozenset[int]:
        return NO_SLOTS.union(*[self.slots_of(one) for one in values if one is not UNKNOWN])

    def all_of(self, truths: Sequence[Truth]) -> Truth:
        if len(truths) == 1:
            return _joined(truths[0].yes, truths[0].no, truths)
        yes = self.diagrams.all_of([truth.yes for truth in truths])
        no = self.diagrams.any_of([truth.no for truth in truths])
        return _joined(yes, no, truths)

    def any_of(self, truths: Sequence[Truth]) -> Truth:
        yes = self.diagrams.any_of([truth.yes for truth in truths])
        no = self.diagrams.all_of([truth.no for truth in truths])
        return _joined(yes, no, truths)

    def each(self, value: Value, test: Callable[[Value], Truth]) -> Truth:
        """Apply a test to whichever value a choice has."""
        if type(value) is not Choice:
            return test(value)
        both, truths, yes, no = self.diagrams.both, [], [], []
        for when, option in value.alternatives:
            truths.append(truth := test(option))
            yes.append(both(when, truth.yes))
            no.append(both(when, truth.no))
        return _joined(self.diagrams.any_of(yes), self.diagrams.any_of(no), truths)

    def map(self, value: Value, change: Callable[[Value], Value]) -> Value:
        if type(value) is not Choice:
            return change(value)
        return choose(self.diagrams, [(when, change(one)) for when, one in value.alternatives])

    def truth(self, value: Value) -> Truth:
        if isinstance(value, Truth):
            return value
        if value is UNKNOWN:
            return MAYBE
        if isinstance(value, Choice):
            return self.each(value, self.truth)
        if isinstance(value, Argument) and value.aspect == "size":
            return self.having(value.slot, ~ABSENT)
        if isinstance(value, Argument) and value.aspect == "value":
            # A tensor that is there may still be empty.
            return Truth(ALWAYS, self.diagrams.having(value.slot, ABSENT))
        if isinstance(value, Constant) and value.symbolic and value != ERROR and is_error(value):
            # In C, only success is 0.
            return TRUE
        if isinstance(value, Items) and self.sampling:
            return TRUE if value.values else FALSE
        if isinstance(value, Constant) and (value == ERROR or not value.symbolic):
            return TRUE if value.value and not value.symbolic else FALSE
        return self._unknown(value)

    def is_one_of(self, value: Value, types: int) -> Truth:
        def test(one: Value) -> Truth:
            if isinstance(one, Argument):
                return MAYBE if self.sampling else self.having(one.slot, types)
            if isinstance(one, Types):
                return TRUE if one.mask & types else FALSE
            return self._unknown(one)

        return self.each(value, test)

    def contains(self, container: Value, value: Value) -> Truth:
        def test(items: Value) -> Truth:
            if isinstance(items, Constant) and isinstance(items.value, str) and not items.symbolic:
                return self.each(value, lambda part: self._is_within(str(items.value), part))
            if isinstance(items, Types):
                # `("int32")` was meant for a tuple, and works as one.
                return self.compare("==", value, items)
            if not isinstance(items, Items):
                return self._unknown(value, items)
            return self.any_of([self.compare("==", value, item) for item in items.values])

        return self.each(container, test)

    def _is_within(self, text: str, part: Value) -> Truth:
        if isinstance(part, Argument) and part.aspect in LETTERS:
            return self.any_of([self.compare("==", part, Constant(letter)) for letter in text])
        if isinstance(part, Constant) and isinstance(part.value, str) and not part.symbolic:
            return TRUE if part.value in text else FALSE
        return self._unknown(part)

    def compare(self, symbol: str, left: Value, right: Value) -> Truth:
        if symbol == "!=":
            return negation(self.compare("==", left, right))
        if left is UNKNOWN and (right is UNKNOWN or type(right) is Constant):
            return MAYBE
        if type(left) is Choice:
            return self._compare_choice(symbol, left, right)
        if type(right) is Choice:
            return self.each(right, lambda one: self.compare(symbol, left, one))
        if type(left) is Argument:
            return self._compare_argument(symbol, left, right)
        if type(right) is Argument:
            return self._compare_argument(MIRRORED[symbol], right, left)
        if self.sampling and (truth := self._compare_sample(self.sampling, symbol, left, right)):
            return truth
        return self._compare_fixed(left, right) if symbol == "==" else self._unknown(left, right)

    def _compare_choice(self, symbol: str, choice: Choice, other: Value) -> Truth:
        """Every function tests the rank of a shape against the same few numbers."""
        is_number = type(other) is Constant and type(other.value) is int
        if not (is_number and (truth := choice.tests.get((symbol, other)))):
            truth = self.each(choice, lambda one: self.compare(symbol, one, other))
            if is_number:
                choice.tests[symbol, other] = truth
        return truth

    def _compare_sample(
        self, sampling: Sampling, symbol: str, left: Value, right: Value
    ) -> Truth | None:
        if isinstance(left, Constant) and isinstance(right, Constant):
            a, b = left.value, right.value
            if left.symbolic and right.symbolic and symbol == "==":
                return TRUE if same_enumerator(str(a), str(b)) else FALSE
            if isinstance(a, (int, float)) and isinstance(b, (int, float)):
                return TRUE if ORDERINGS[symbol](a, b) else FALSE
        elif isinstance(left, Items):
            if isinstance(right, Items) and symbol == "==":
                if len(left.values) != len(right.values):
                    return FALSE
                pairs = zip(left.values, right.values, strict=True)
                return self.all_of([self.compare("==", *pair) for pair in pairs])
            if isinstance(right, Constant) and right.value is None:
                return FALSE
        else:
            one, named = (left, right) if isinstance(left, Untried) else (right, left)
            if isinstance(one, Untried) and isinstance(named, Constant) and not one.is_derived:
                sampling.named.setdefault(one.slot, {})[named] = None
        return None

    def _compare_fixed(self, left: Value, right: Value) -> Truth:
        if isinstance(left, Types) and isinstance(right, Types):
            return TRUE if left.mask & right.mask else FALSE
        if isinstance(left, Truth) and isinstance(right, Constant) and right.value in (0, 1):
            return left if right.value else negation(left)
        if isinstance(left, Constant) and isinstance(right, Constant):
            if left.symbolic == right.symbolic:
                # A library's C interface and its inside may each have a name for success.
                succeed = left.symbolic and all(SUCCESS.search(str(c.value)) for c in (left, right))
                return TRUE if succeed or left.value == right.value else FALSE
            if is_error(left) and right == NULL:
                return FALSE
        elif isinstance(left, Types) and right == NONE:
            return FALSE
        return self._unknown(left, right)

    def _compare_argument(self, symbol: str, argument: Argument, other: Value) -> Truth:
        slot, aspect = argument.slot, argument.aspect
        if self.sampling and aspect != "size" and other not in (NONE, NULL):
            return MAYBE
        if isinstance(other, Argument):
            if (
                symbol == "=="
                and aspect == other.aspect
                and aspect not in ("value", "size", *LETTERS)
            ):
                return self._same(slot, other.slot, aspect)
            if symbol == "==" and aspect == other.aspect == "value":
                # Equal descriptors, or formats, have one type. Others may have one too.
                same = self._same(slot, other.slot, "type")
                return Truth(same.yes, ALWAYS, named=same.named)
            return MAYBE
        if aspect == "size":
            if other != NULL or symbol not in ("==", ">"):
                return MAYBE
            return self.having(slot, ABSENT if symbol == "==" else ~ABSENT)
        if symbol == "==" and aspect == "value" and other in (NONE, NULL):
            return negation(self.truth(argument))
        if other == NONE:
            return FALSE
        if symbol == "==" and aspect in TYPED and isinstance(other, Constant) and other.symbolic:
            named, is_packed = self.vocabulary.in_name(str(other.value))
            if named:
                truth = self.having(slot, named)
                # What is not three channels of a type may still be one channel of it.
                return Truth(truth.yes, ALWAYS, named=truth.named) if is_packed else truth
        if (types := self._types_that(symbol, aspect, other)) is not None:
            return self.having(slot, types)
        # Another argument, which the caller is free to choose, rules no type out.
        return MAYBE if isinstance(other, Unknown) else self._unknown(argument)

    def _types_that(self, symbol: str, aspect: str, other: Value) -> int | None:
        vocabulary = self.vocabulary
        if aspect in LETTERS:
            if not isinstance(other, Constant) or other.symbolic or symbol != "==":
                return None
            return vocabulary.union([LETTERS[aspect].get(str(other.value), "")])
        if isinstance(other, Types) and symbol == "==" and aspect != "channels":
            if aspect == "type" and vocabulary.depths and other.mask in vocabulary.depths:
                return other.mask & vocabulary.with_channels(1)
            return vocabulary.whole(other.mask) if aspect == "depth" else other.mask
        number = other.value if isinstance(other, Constant) else None
        if isinstance(other, Types) and other.mask in vocabulary.depths:
            number = vocabulary.depths.index(other.mask)
        if isinstance(number, int) and (numbered := self.numbered(aspect)):
            types = union(mask for own, mask in numbered if ORDERINGS[symbol](own, number))
            # A type that nothing names can have any number of channels.
            return types | OTHER if aspect == "channels" else types
        if isinstance(other, Constant) and isinstance(number, str) and symbol == "==":
            if number.lower() in UNSET_NAMES:
                return UNSET
            # A string that names no type, such as a misspelt one, lets none through.
            return None if other.symbolic or aspect == "value" else 0
        return None

    def numbered(self, aspect: str) -> list[tuple[int, int]]:
        """The integers that an aspect can be, each with its types."""
        vocabulary = self.vocabulary
        if aspect == "depth":
            return list(enumerate(vocabulary.depths))
        if aspect in ("channels", "channel index") and vocabulary.depths:
            counts = range(1, vocabulary.lanes + 1)
            return [(n - (aspect != "channels"), vocabulary.with_channels(n)) for n in counts]
        return []

    def _same(self, first: int, second: int, aspect: str) -> Truth:
        if first == second:
            return TRUE
        key = first, second, aspect
        if key not in self._relations:
            groups = [mask for _, mask in self.numbered(aspect)] or bits(self.vocabulary.named)
            groups += bits(self.vocabulary.everything & ~union(groups))[:3]
            equal = self.diagrams.related(first, second, groups, equal=True)
            unequal = self.diagrams.related(first, second, groups, equal=False)
            self._relations[key] = Truth(equal, unequal, named=self.vocabulary.named)
        return self._relations[key]

    def _unknown(self, *values: Value) -> Truth:
        doubts = unknown_from(values).doubts
        return Truth(ALWAYS, ALWAYS, doubts) if doubts else MAYBE
