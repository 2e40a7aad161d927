"""Verb bias, which lesson 02 meets as a preference, as a feature for a learner to weigh."""

from coreflib.features.declaration import feature
from coreflib.features.discourse import dist
from coreflib.features.pairs import Array, Pairs
from coreflib.language import is_implicit_cause


@feature("semantic")
def implicit_cause(pairs: Pairs) -> Array:
    """The anaphor is a subject, and the antecedent's verb makes us expect to hear of it next.

    *Al phoned Bo. He …* favours Al, and *Al criticized Bo. He …* favours Bo. This follows no one
    paper, and `is_implicit_cause` states its limits.
    """
    return pairs.compare(
        lambda phrase: phrase,
        lambda earlier, later: is_implicit_cause(pairs.document, later, earlier),
        where=(dist(pairs) <= 1) & pairs.anaphor(lambda phrase: phrase.role == "subject"),
    )
