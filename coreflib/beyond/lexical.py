"""What two nouns have to do with each other, by WordNet and by patterns in unlabelled text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from coreflib.document import Document
from coreflib.features.patterns.nouns import noun_at
from coreflib.features.patterns.written import PATTERNS
from coreflib.language.dependencies import Dependencies
from coreflib.language.parsing import ensure_parsed, one_or_many
from coreflib.language.wordnet import ancestors, senses

_SENSES = 3  # rarer ones join almost any two nouns


def patterns_in(syntax: Dependencies) -> Iterator[str]:
    """Such as "deck of ferry", also for *the ferry's deck*, and "ferry and other boat"."""
    for head in range(len(syntax.tokens)):
        if noun := noun_at(syntax, head):
            for at in syntax.dependents(head, "nmod"):
                markers = {syntax.tokens[case].lemma for case in syntax.dependents(at, "case")}
                if markers & {"of", "'s", "’s"} and (owner := noun_at(syntax, at)):
                    yield f"{noun} of {owner}"
            for at in PATTERNS["X and other Ys"](syntax, head):
                if example := noun_at(syntax, at):
                    yield f"{example} and other {noun}"


def collected_patterns(documents: Iterable[Document | str]) -> list[str]:
    """The distinct patterns of a corpus."""
    parses = (Dependencies(ensure_parsed(each)) for each in one_or_many(documents))
    return sorted({pattern for syntax in parses for pattern in patterns_in(syntax)})


def wordnet_relations(noun: str, anchor: str) -> Iterator[str]:
    """How WordNet relates an anaphor's noun to a candidate's, if they are different."""
    if noun == anchor:
        return
    if not _wholes(noun).isdisjoint(ancestors(anchor, _SENSES)):
        yield "WordNet: has it as a part"
    if is_kind_of(anchor, noun):
        yield "WordNet: a kind of it"
    if is_kind_of(noun, anchor):
        yield "WordNet: includes it as a kind"
    if anchor in _defining_words(noun) or noun in _defining_words(anchor):
        yield "WordNet: one defines the other"
    ours, theirs = ancestors(noun, _SENSES), ancestors(anchor, _SENSES)
    if any(ours[name] + theirs[name] <= 3 for name in ours.keys() & theirs.keys()):
        yield "WordNet: close in meaning"


def is_kind_of(noun: str, kind: str) -> bool:
    """Whether a sense of `kind` is a sense of the noun, or lies above one."""
    return any(sense.name() in ancestors(noun, _SENSES) for sense in senses(kind)[:_SENSES])


@cache
def category(noun: str) -> str:
    """WordNet's broad class for a noun's commonest sense, such as "artifact" or "time"."""
    return next((sense.lexname().removeprefix("noun.") for sense in senses(noun)), "unknown")


@cache
def _wholes(noun: str) -> frozenset[str]:
    found = (s.part_holonyms() + s.member_holonyms() for s in senses(noun))
    return frozenset(whole.name() for wholes in found for whole in wholes)


@cache
def _defining_words(noun: str) -> frozenset[str]:
    definitions = " ".join(sense.definition() for sense in senses(noun)[:_SENSES])
    return frozenset(re.findall(r"\w+", definitions.lower()))
