"""Holds a sentence of running prose against what the code accepts."""

from collections.abc import Iterator

from docwitness_rules.checks.dtype.claims.entries import Claim
from docwitness_rules.checks.dtype.claims.mentions import unquoted
from docwitness_rules.checks.dtype.claims.prose import Candidate, is_claim
from docwitness_rules.checks.dtype.judge.witnesses import (
    BORROWED,
    TOO_NARROW,
    TOO_WIDE,
    finding,
    naming,
    omitted,
)
from docwitness_rules.checks.dtype.judge.wording import names_of, rewrite
from docwitness_rules.flow.acceptance import Acceptance
from docwitness_rules.flow.witnesses import admitting, rejecting
from docwitness_rules.packs.vocabulary import OTHER, union
from docwitness_rules.verdicts import Holds, Undecided, Verdict


def judge_prose(sentence: Candidate, entry: Claim | None, code: Acceptance) -> Iterator[Verdict]:
    """`entry` is what the parameter's own entry claims, in the same comment."""
    name, run, documented = sentence.subject, sentence.run, entry.covered if entry else 0
    start, end = run[0].outer_start, run[-1].end
    if not (named := _named(sentence, documented, code)):
        yield Undecided(sentence.start + start, f"no guard found for {name}", name)
        return
    if not is_claim(sentence):
        return
    vocabulary, accepted, guards = code.logic.vocabulary, code.types(name), code.guards_of(name)
    refused = union(mention.mask for mention in run if not mention.mask & accepted)
    extra = omitted(named, union(mention.mask for mention in run), vocabulary)
    guard = (
        rejecting(guards, refused)
        or admitting(guards, extra & ~code.doubt(name).types)
        or admitting(guards, extra & documented, borrowed=True)
    )
    if guard:
        types = names_of(named, sentence.text + (entry.entry.text if entry else ""), vocabulary)
        wording = unquoted(sentence.text[start:end])
        message = f"{name} is described as {wording}, but the code accepts {types}"
        listed = rewrite(sentence.text, run, accepted, extra, vocabulary)
        fix = types if sentence.only_quantized else listed
        span = sentence.start + start, sentence.start + end
        found = finding(TOO_WIDE if refused else TOO_NARROW, span, message, fix, name, guard)
        yield found._replace(witness=naming(guard.after if refused else extra, guard, code))
    elif refused or extra:
        yield Undecided(sentence.start + start, code.doubt(name).reason or BORROWED, name)
    else:
        yield Holds(name)


def _named(sentence: Candidate, documented: int, code: Acceptance) -> int:
    """The accepted types that the sentence should account for."""
    types = code.types(sentence.subject)
    if types & OTHER:
        # Without a bound, a type counts if a guard lists it and the parameter's own entry agrees.
        types &= documented & union(guard.listed for guard in code.guards_of(sentence.subject))
    return types & code.logic.vocabulary.classes["quantized"] if sentence.only_quantized else types
