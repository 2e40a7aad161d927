"""The sieve's mention detection: which phrases it keeps, and which may have an antecedent."""

from coreflib.document import Document, Mention
from coreflib.language import NounPhrase, describe
from coreflib.language.dependencies import Dependencies
from coreflib.language.forms import DEFINITE_DETERMINERS
from coreflib.mentions import parser_mentions

_QUANTIFIERS = frozenset(["no", "any", "none", "nothing", "anything", "everything", "enough"])


def detect_mentions(document: Document) -> list[NounPhrase]:
    """The parser's phrases and the second halves of appositions, without the spurious ones."""
    syntax = Dependencies(document)
    phrases = describe(document, {*parser_mentions(document), *_appositives(syntax)})
    return [phrase for phrase in phrases if not is_spurious(phrase, syntax)]


def is_spurious(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """Whether a phrase is of a kind that is hardly ever in a chain."""
    head = syntax.tokens[phrase.head]
    return (
        phrase.non_referring not in ("", "predicate")  # *it* rained, in *fact*
        or phrase.words[0] in _QUANTIFIERS  # *no boat*
        or head.tag in ("CD", "$", "SYM")  # *nine*, *$5*
        or head.word in ("%", "percent")
    )


def is_definite(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """Whether a phrase is a name, or has *the*, a demonstrative or a possessor."""
    determiners = syntax.dependent_words(phrase.head, "det")
    if determiners:
        return not determiners.isdisjoint(DEFINITE_DETERMINERS)
    is_name = syntax.tokens[phrase.head].tag.startswith("NNP")
    return is_name or bool(syntax.dependents(phrase.head, "nmod:poss"))


def is_bare(phrase: NounPhrase, syntax: Dependencies) -> bool:
    """Whether a phrase is a common noun with no determiner, like *boats* or *cold water*."""
    is_common_noun = syntax.tokens[phrase.head].tag in ("NN", "NNS")
    return is_common_noun and not syntax.dependents(phrase.head, "det", "nmod:poss")


def _appositives(syntax: Dependencies) -> list[Mention]:
    heads = (at for at, token in enumerate(syntax.tokens) if token.relation == "appos")
    return [syntax.noun_phrase(head) for head in heads if syntax.is_nominal(head)]
