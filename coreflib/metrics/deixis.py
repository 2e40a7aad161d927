"""Discourse deixis as a layer of chains, each a clause and the phrase that refers to it.

The Universal Anaphora scorer (Yu et al. 2022) keeps deixis in a layer of its own, and gives that to
the usual metrics. GUM has clauses in its ordinary chains, so we take the layer out of those. An
antecedent is always one span here, where that scorer also allows a set of utterances.
"""

from itertools import pairwise

from coreflib.document import Document, Mention
from coreflib.errors import CoreflibError
from coreflib.heads import syntactic_head


def deixis_layer(document: Document) -> Document:
    """Each phrase that comes next after a clause in a chain, with that clause, ready to `score`."""
    if not document.has_dependencies:
        raise CoreflibError(f"{document.name} is not parsed. Call coreflib.parse() on it first.")
    return document.with_chains(
        (earlier.bare(), later.bare())
        for chain in document.chains
        for earlier, later in pairwise(chain)
        if later.positions and _is_clause(document, earlier) and not _is_clause(document, later)
    )


def _is_clause(document: Document, mention: Mention) -> bool:
    """Its head is a verb without an article, or else has a copula within the mention."""
    head = syntactic_head(document.tokens, mention)
    inside = (document.tokens[at] for at in mention.positions)
    relations = {token.relation for token in inside if token.governor == head}
    is_verb = head is not None and document.tokens[head].tag.startswith("VB")
    return "cop" in relations or (is_verb and "det" not in relations)
