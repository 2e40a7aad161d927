"""Signs that a definite description is *discourse-new*: that it needs no antecedent.

*The fact that it sank* and *the tallest mast* say for themselves which thing is meant. These are
the tests of Vieira & Poesio (2000), written for dependency trees and with word lists of our own.
`vieira_poesio.py` says what was checked against the paper.

>>> from coreflib.corpora import example
>>> from coreflib.language import describe
>>> from coreflib.mentions import parser_mentions
>>> document = example("vieira-mill")
>>> phrases = describe(document, parser_mentions(document))
>>> dict(zip((p.text for p in phrases), discourse_new_signs(document, phrases)))["the Danube"]
['proper name']
"""

from collections.abc import Callable, Iterable

from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.language.dependencies import Dependencies
from coreflib.language.forms import POSSESSIVE_ENDINGS, head_index
from coreflib.language.lexicon import words

Test = Callable[[NounPhrase, Dependencies], bool]

_TAKE_A_CLAUSE = frozenset(["fact", "result", "conclusion", "idea", "belief", "saying", "remark"])
_SINGLE_OUT = frozenset(["first", "last", "only", "most", "maximum", "minimum"])


def special_predicate(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """*The fact that it sank*, *the first ferry*, *the tallest mast*."""
    if phrase.head_lemma in _TAKE_A_CLAUSE and postmodifiers(phrase, syntax):
        return True
    before = syntax.tokens[phrase.mention.start : phrase.head + 1]
    return any(token.word.lower() in _SINGLE_OUT or token.tag == "JJS" for token in before)


def time_reference(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """*The morning*, *the year*."""
    return phrase.head_lemma in words("time-nouns")


def apposition(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """*The pilot, Ada Marsh*, or the other way round."""
    return phrase.relation == "appos" or bool(syntax.dependents(phrase.head, "appos"))


def proper_name(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """*The Danube*."""
    return phrase.kind == "name"


def restrictive_postmodifier(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """*The owner of the mill*, *the ferry that sank*."""
    return bool(postmodifiers(phrase, syntax))


def restrictive_premodifier(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """*The Oslo ferry*, *the 1987 storm*."""
    modifiers = syntax.dependents(phrase.head, "compound", "nummod")
    tags = {syntax.tokens[at].tag for at in modifiers}
    return phrase.kind != "name" and not tags.isdisjoint({"NNP", "NNPS", "CD"})


def copula(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """*Ada is the pilot*, *the pilot is Ada*, but not *the pilot is tired*."""
    if phrase.role == "subject" and phrase.governor is not None:
        is_equated = not syntax.dependents(phrase.governor, "case")
        return is_equated and syntax.is_nominal(phrase.governor)
    return phrase.role == "predicate"


SURE_SIGNS: tuple[Test, ...] = (special_predicate, time_reference, apposition)
WEAKER_SIGNS: tuple[Test, ...] = (
    proper_name,
    restrictive_postmodifier,
    restrictive_premodifier,
    copula,
)


def discourse_new_signs(document: Document, phrases: Iterable[NounPhrase]) -> list[list[str]]:
    """For each phrase, the tests that call it new. Only a phrase with *the* can have any."""
    syntax, tests = Dependencies(document), SURE_SIGNS + WEAKER_SIGNS
    return [signs(p, syntax, tests) if is_definite_description(p) else [] for p in phrases]


def signs(phrase: NounPhrase, syntax: Dependencies, tests: Iterable[Test]) -> list[str]:
    """The names of those tests that a description passes."""
    return [test.__name__.replace("_", " ") for test in tests if test(phrase, syntax)]


def is_definite_description(phrase: NounPhrase) -> bool:
    """Whether a phrase opens with a *the* of its own, unlike *the mill's roof*."""
    before_head = phrase.words[: head_index(phrase)]
    has_possessor = not POSSESSIVE_ENDINGS.isdisjoint(before_head)
    return phrase.words[0] == "the" and not has_possessor and not phrase.is_coordination


def premodifiers(phrase: NounPhrase, syntax: Dependencies) -> set[str]:
    """The adjectives, nouns and numbers that modify the head from the left."""
    return syntax.dependent_words(phrase.head, "amod", "compound", "nummod")


def postmodifiers(phrase: NounPhrase, syntax: Dependencies) -> tuple[str, ...]:
    """The words after the head, if they narrow it down. After a comma they only add a remark."""
    modifiers = syntax.dependents(phrase.head, "nmod", "acl")
    if not any(phrase.head < at < phrase.mention.end for at in modifiers):
        return ()
    following = phrase.words[head_index(phrase) + 1 :]
    return () if following[:1] == (",",) else following
