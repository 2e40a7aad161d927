"""Parser mentions: every noun phrase and possessive pronoun in the dependency trees.

The boundaries follow OntoNotes: a phrase includes its modifiers, appositions and possessive *'s*.
Most of these phrases corefer with nothing, and a resolver must learn to leave them alone.
"""

from collections.abc import Iterator

from coreflib.document import Document, Mention
from coreflib.language.dependencies import Dependencies, main_relation
from coreflib.spans import properly_nested

_PARTS_OF_PHRASES = frozenset(["flat", "fixed", "goeswith", "det", "nummod", "amod", "appos"])


def parser_mentions(document: Document) -> list[Mention]:
    """The candidate mentions of a parsed document, in order."""
    syntax = Dependencies(document)
    heads = (at for at in range(len(document.tokens)) if _heads_mention(syntax, at))
    return properly_nested({span for head in heads for span in _spans(syntax, head)})


def _heads_mention(syntax: Dependencies, position: int) -> bool:
    token = syntax.tokens[position]
    if not syntax.is_nominal(position) or token.relation == "nmod:desc":
        return False
    if token.relation == "compound" and token.governor is not None:
        # "Oslo" is a mention in "the Oslo ferry", but not in "the Oslo Opera".
        return token.tag == "NNP" and not syntax.tokens[token.governor].tag.startswith("NNP")
    return main_relation(token) not in _PARTS_OF_PHRASES


def _spans(syntax: Dependencies, head: int) -> Iterator[Mention]:
    yield syntax.noun_phrase(head)
    if syntax.conjuncts(head):
        yield syntax.noun_phrase(head, coordinated=True)
