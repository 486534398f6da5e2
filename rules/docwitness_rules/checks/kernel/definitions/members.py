"""Operands, attributes, results and options that a description names and its op lacks."""

import re
from collections.abc import Iterator
from functools import cached_property

from docwitness_rules.changes.renames import in_place_of
from docwitness_rules.checks.kernel.definitions.context import Context
from docwitness_rules.checks.kernel.definitions.mentions import Mention, after_list, find_mentions
from docwitness_rules.checks.kernel.rules import operand_name
from docwitness_rules.dialects.definitions import before_change
from docwitness_rules.dialects.onnx.catalog import versions
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.element_types import element_type
from docwitness_rules.ops.kernels.common.spellings import normal
from docwitness_rules.ops.schema import Doc, OpSchema
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.similarity import nearest, one_edit_apart
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

_LITERAL = r"\s*+\(?[\[\d\"#-]"
_ROLES = "operand|attribute|region|option"
_SORTS = "optional|unit|array|integer|index|boolean|bool|string|symbol|variadic|tensor|input|enum"
ROLE_AFTER = lazy_regex(rf"\s++(?>(?:{_SORTS})\s++)*+({_ROLES})s?\b")
ROLE_BEFORE = lazy_regex(rf"(?i)\b({_ROLES})\s++(?:(?:named|called)\s++)?\Z")
NOUN_AFTER = lazy_regex(
    r"\s++(?:tensor|input|output|argument|result|symbol|dictionary|array|list)\b"
)
OTHER_NOUN_AFTER = lazy_regex(
    r"\s++(?:op|operation|class|template|function|method|type|trait|interface|pass|dialect"
    r"|property|keyword|macro|task|intrinsic|instruction|field|construct|statement"
    r"|terminator|clause|binding)s?\b"
)
ARTICLE_BEFORE = lazy_regex(r"(?i)\b(?:the|\w+(?:ed|en)\s++by|given|optional|its)\s++\Z")
_AND = r"(?:,\s*+|,?\s++and\s++)"
LISTED_BEFORE = lazy_regex(rf"[`'](\w++)[`']{_AND}\Z")
LISTED_AFTER = lazy_regex(rf"{_AND}[`'](\w++)[`']")
BUILTIN_TYPES = frozenset({"index", "tensor", "vector", "memref", "tuple", "complex", "none"})
OPERAND_WORDS = frozenset({"operand", "input", "lhs", "rhs"})
RESULT_WORDS = frozenset({"result", "output"})
TYPE_BEFORE = lazy_regex(r"\btypes?\s++\Z")
OPTIONAL_BEFORE = lazy_regex(r"(?i)\b(?:an|the)\s++optional\s++\Z")
OP_CLASS = lazy_regex(r"\b[A-Z]\w+Op\b")
SYSTEM_TASKS = lazy_regex(r"(?i)verilog|\bSV\b|system (?:task|function)|shell")
COMPOUND = lazy_regex(r"[a-z]++(?:(?>[A-Z][a-z]++)++|(?>_[a-z]++)++)")
OWNED_BEFORE = lazy_regex(
    r"(?:'s|s'|\btheir|\bwhose|\bwith an?|(?:`|that)\s++has (?:an?|the)|\bno)\s++(?:\w++\s++)?\Z"
)
OWNED_AFTER = lazy_regex(r"(?:\s++\w++){0,2}?\s++(?:of|on|in|from)\s++(?!th(?:is|e) op)")
WORD = lazy_regex(r"(?<![\w.%])\w++")
SNAKE_CASE = lazy_regex(r"(?<![\w.])[a-z]++(?>_[a-z]++)++(?![\w(])")
OTHER_OP = lazy_regex(r"\b[a-z_]\w*+(?>\.\w++)++")
# Enough for "the optional" and an owner.
LOOK_BACK = 30
# A plural, or one wrong letter in five.
LIKE = 0.8
# Each doubtful name costs a search of the text. The longest real descriptions have a third of this.
MAX_CHARACTERS = 30_000


def check_members(context: Context) -> Iterator[Verdict]:
    for doc, schemas in context.docs:
        usable = all(x.kind in ("op", "pass") and (x.complete or not x.record) for x in schemas)
        if usable and len(doc.text) > MAX_CHARACTERS:
            yield Undecided(doc.start, "the description is too long", schemas[0].full_name)
        elif usable:
            yield from _Description(context, doc, schemas).verdicts()


def check_removed_members(context: Context) -> Iterator[Contradicted]:
    for doc, schemas in context.docs:
        if all(x.complete for x in schemas) and len(doc.text) <= MAX_CHARACTERS:
            yield from _Description(context, doc, schemas).removals()


class _Description:
    def __init__(self, context: Context, doc: Doc, schemas: list[OpSchema]) -> None:
        self._context, self._doc, self._op = context, doc, schemas[-1]
        self._members = [member for schema in schemas for member in schema.members]
        self._names = list(dict.fromkeys(member.name for member in self._members if member.name))
        found = find_mentions(doc.text)
        self._mentions = [x for x in found if not context.block_at(doc.start + x.start)]
        # The text of one member, or of a schema with more members, tells only of slips.
        self._is_whole = doc.topic != "member" and all(x.complete for x in schemas)
        named = {mention.name for mention in self._mentions}
        self._unmentioned = [name for name in self._names if name not in named]

    def verdicts(self) -> Iterator[Verdict]:
        subject = self._op.full_name
        for mention in (*self._mentions, *self._bare_slips()):
            name, start = mention.name, self._doc.start + mention.start
            if name in self._names:
                yield Holds(subject)
            elif not self._is_other_spelling(name) and self._reads_as_member(mention):
                if reason := self._context.why_spared(start, start + len(name)):
                    yield Undecided(start, f"`{name}` {reason}", subject)
                else:
                    yield self._finding(mention)

    def removals(self) -> Iterator[Contradicted]:
        op, text = self._op, self._doc.text
        before = before_change(self._context.evidence, op)
        gone = {name for old in before for name in old.names} - {"", *self._names}
        quoted = {mention.start: mention for mention in self._mentions}
        for word in WORD.finditer(text) if gone else ():
            name, start = word[0], self._doc.start + word.start()
            if name not in gone or self._context.block_at(start) or f"`{name}`" in op.syntax:
                continue
            if mention := quoted.get(word.start()):
                after = after_list(text, mention.outer[1])
                before_it = text[max(mention.outer[0] - LOOK_BACK, 0) : mention.outer[0]]
                other = OTHER_NOUN_AFTER.match(text, after) or TYPE_BEFORE.search(before_it)
            else:
                mention, other = Mention(name, word.start(), word.span()), None
                if not COMPOUND.fullmatch(name):
                    continue
            if other or name == op.name or self._is_other_spelling(name):
                continue
            if not self._context.why_spared(start, start + len(name)):
                yield self._finding(mention)

    def _is_other_spelling(self, name: str) -> bool:
        # Where there are no accessors, the name is all that a user has.
        exact = self._op.dialect == "onnx" and self._op.version is not None and len(name) > 1
        spellings = [x for member in self._members for x in (member.name, *member.element_names)]
        return not exact and normal(name) in map(normal, spellings)

    def _reads_as_member(self, mention: Mention) -> bool:
        name, text = mention.name, self._doc.text
        if self._is_one_of_several(mention):
            return False
        if not self._is_whole or mention.outer[0] == mention.start:
            return bool(self._slip_of(name)) and not self._has_other_meaning(name)
        if mention.listed_under:
            results = mention.listed_under.startswith(("output", "result", "return"))
            unnamed = any(not x.name for x in self._members if x.is_result == results)
            # A list that has no member at all is about something else, such as a dictionary's keys.
            of_members = any(x.listed_under and x.name in self._names for x in self._mentions)
            return self._op.kind == "op" and of_members and not unnamed and name.islower()
        before = text[max(mention.outer[0] - LOOK_BACK, 0) : mention.outer[0]]
        after = after_list(text, mention.outer[1])
        role = ROLE_AFTER.match(text, after) or ROLE_BEFORE.search(before)
        if self._op.kind == "pass":
            value = any(name in member.description for member in self._members)
            return bool(role and role[1] == "option") and not (value or self._context.in_cpp(name))
        owned = OWNED_BEFORE.search(before) or (role and OWNED_AFTER.match(text, mention.outer[1]))
        if (
            owned
            or len(name) < (2 if role else 3)
            or "-" in name
            or name.isupper()
            or self._is_implicit(name)
        ):
            return False
        if OTHER_NOUN_AFTER.match(text, after) or (not role and self._is_type(name, before)):
            return False
        return self._has_sign(mention, role, before) and not self._has_other_meaning(name)

    def _has_sign(self, mention: Mention, role: re.Match[str] | None, before: str) -> bool:
        name, text = mention.name, self._doc.text
        if self._similar(name):
            return text[mention.outer[0]] in "`$" or bool(role)
        if role:
            return role[1] != "option" and (
                role[1].lower() != "attribute" or not self._is_read_in_cpp(name)
            )
        return bool(self._unmentioned) and self._may_be_former_name(mention, before)

    def _bare_slips(self) -> Iterator[Mention]:
        """ONNX-style docs write most names without quotes."""
        quoted = {mention.start for mention in self._mentions}
        for word in SNAKE_CASE.finditer(self._doc.text) if not self._op.record else ():
            is_new = word.start() not in quoted and word[0] not in self._names
            if is_new and not self._context.block_at(self._doc.start + word.start()):
                yield Mention(word[0], word.start(), word.span())

    def _slip_of(self, name: str) -> str | None:
        """A plural or a singular of a member is a way to speak, and no slip."""
        others = (x for x in self._names if x.removesuffix("s") != name.removesuffix("s"))
        near = (other for other in others if one_edit_apart(name, other))
        return next(near, None) if COMPOUND.fullmatch(name) else None

    def _is_one_of_several(self, mention: Mention) -> bool:
        """Ops that share a class with a variadic `inputs` still speak of their `lhs` and `rhs`."""
        name, op = mention.name, self._op
        for members, words in ((op.operands, OPERAND_WORDS), (op.results, RESULT_WORDS)):
            lists = [member.name for member in members if member.variadic]
            if f"{name}s" in lists:
                # "The `operand` tensor" says that there is one.
                return name in RESULT_WORDS or not NOUN_AFTER.match(
                    self._doc.text, mention.outer[1]
                )
            if name in words and lists and len(lists) == len(members):
                return True
        return False

    def _is_read_in_cpp(self, name: str) -> bool:
        """Some code quotes nearly any plain word, so that counts only next to `Attr`."""
        return self._context.in_cpp(name if COMPOUND.fullmatch(name) else f"attribute {name}")

    def _is_implicit(self, name: str) -> bool:
        """What MLIR calls members that the definition leaves unnamed, or that a trait adds."""
        unnamed = not any(result.name for result in self._op.results)
        return name.startswith("sym_") or (unnamed and name in ("result", "results"))

    def _may_be_former_name(self, mention: Mention, before: str) -> bool:
        """Weaker signs, which count only if some member is never mentioned."""
        op, name, text = self._op, mention.name, self._doc.text
        if text[mention.start - 1] == "$":
            return self._is_dollar_name(mention)
        noun, article = NOUN_AFTER.match(text, mention.outer[1]), ARTICLE_BEFORE.search(before)
        noun = noun or OPTIONAL_BEFORE.search(before)
        if text[mention.outer[0]] == "`" and (noun or (article and self._is_in_style(name))):
            return True
        # What a region holds has names of its own.
        if op.having("region") or (op.record and text[mention.outer[0]] != "`"):
            return False
        neighbours = LISTED_BEFORE.search(before), LISTED_AFTER.match(text, mention.outer[1])
        if any(neighbour and neighbour[1] in self._names for neighbour in neighbours):
            return True
        if op.record:
            return name in self._context.evidence.ask(catalog.member_names, op.dialect)
        return any(name in other.names for other in self._context.evidence.ask(versions, op.name))

    def _is_in_style(self, name: str) -> bool:
        """Of several words, and not in camelCase among snake_case: that would be C++."""
        snake = any("_" in other for other in self._names)
        return bool(COMPOUND.fullmatch(name)) and ("_" in name or not snake)

    def _is_type(self, name: str, before: str) -> bool:
        if name in BUILTIN_TYPES or element_type(name) or TYPE_BEFORE.search(before):
            return True
        op, evidence = self._op, self._context.evidence
        return bool(op.record) and name in evidence.ask(catalog.names_in, op.dialect, "type").names

    def _is_dollar_name(self, mention: Mention) -> bool:
        """`$name` is also how SystemVerilog and shells write names of their own."""
        text = self._doc.text
        if text[mention.outer[1] : mention.outer[1] + 1] not in " \n.," or SYSTEM_TASKS.search(
            text
        ):
            return False
        opens_sentence = text[: mention.outer[0]].rstrip()[-1:] in ("", ".")
        return opens_sentence or any(f"${name}" in text for name in self._names)

    def _similar(self, name: str) -> str | None:
        for other in self._names:
            if name.lower().removesuffix("s") == other.lower().removesuffix("s"):
                # "Each `input`" is a fair way to speak of `inputs`, once that has been named.
                singular = other.endswith("s") and other not in self._unmentioned
                # And "the `modes`" are the values of `mode`.
                values = name == f"{other}s" and other in (x.name for x in self._op.attributes)
                return None if singular or values else other
        lowered = {other.lower(): other for other in self._unmentioned}
        return lowered.get(nearest(name.lower(), lowered, LIKE) or "")

    def _has_other_meaning(self, name: str) -> bool:
        op, text = self._op, self._doc.text
        word = re.escape(name)
        assigned = rf"(?<![\w.%]){word}`?(?:\[[^\]\n]*+\])? *+:?=(?!=|{_LITERAL})"
        defined = rf"{assigned}|(?i:where|let|called) `{word}`"
        if re.search(defined, text) or f"`{name}`" in op.syntax:
            return True
        # A keyword of a form that C++ parses, as the examples show it.
        if op.has_parser and re.search(rf"(?<![\w%`$]){word}s?\(", text):
            return True
        if normal(f"{name}Region") in map(normal, self._names):
            return True
        if normal(name) in normal(op.record + op.name) or name in op.traits:
            return True
        if any(
            name in x.choices or re.search(f"[`'\"]{word}[`'\"]", x.description)
            for x in self._members
        ):
            return True
        return bool(op.record) and (self._compares_itself or name in self._names_of_others)

    @cached_property
    def _compares_itself(self) -> bool:
        """With an op that it names by its class, whose members we do not look up."""
        return any(not self._op.record.endswith(x) for x in OP_CLASS.findall(self._doc.text))

    @cached_property
    def _names_of_others(self) -> set[str]:
        """The dialect's ops, and the members of the ops that the description names."""
        op, evidence = self._op, self._context.evidence
        names = set(evidence.ask(catalog.names_in, op.dialect, "op").names)
        last_words = {name.rpartition(".")[2] for name in names if "_" in name.rpartition(".")[2]}
        quoted = (f"{op.dialect}.{x.name}" for x in self._mentions if x.name in names)
        for full_name in sorted({*OTHER_OP.findall(self._doc.text), *quoted} - {op.full_name}):
            for other in evidence.ask(catalog.named, full_name, "op"):
                names.update(other.names)
        return names | last_words

    def _meant(self, mention: Mention) -> str | None:
        op = self._op
        for old in before_change(self._context.evidence, op):
            if renamed := in_place_of(mention.name, old.names, op.names):
                return renamed
        if mention.listed_under.startswith(("output", "result", "return")):
            left = [x.name for x in op.results if x.name in self._unmentioned]
            if len(left) == 1:
                return left[0]
        return self._similar(mention.name) or self._slip_of(mention.name)

    def _finding(self, mention: Mention) -> Contradicted:
        context, op, name = self._context, self._op, mention.name
        start, meant = self._doc.start + mention.start, self._meant(mention)
        has = f"`{meant}`" if meant else ", ".join(f"`{other}`" for other in self._names)
        what = "option" if op.kind == "pass" else "operand, attribute or result"
        title = op.full_name if op.record else op.name
        message = f"`{title}` has no {what} `{name}`" + (f"; it has {has}" if has else "")
        document = context.document
        witness = Place(document.path, document.line_of(op.start)) if op.start else None
        return Contradicted(
            operand_name.RULE.id,
            start,
            start + len(name),
            message,
            meant,
            op.full_name,
            witness,
            cause=f"{op.full_name} {name}",
        )
