"""Telling from its tags that a document is not English, so that nothing reads it as if it were.

Only these tag sets are known. A text without tags, in whatever language, passes for English.
"""

import re

from coreflib.document import Document
from coreflib.errors import CoreflibError

_SAMPLE = 20  # tokens
_KNOWN = {  # how a tag looks, and the corpus and the model that go with it
    "Dutch": (re.compile(r"[A-Z]+\[[\w,-]*\]"), "openboek", "dutch-ranker"),  # N[soort,mv,basis]
    "Hungarian": (re.compile(r"(\[[^]]+\])+"), "korkor", "hungarian-zeros"),  # [/N][Acc]
}


def tagged_language(document: Document) -> str:
    """The language whose tags the document has, or the empty string if it may be English."""
    tags = [token.tag for token in document.tokens[:_SAMPLE]]
    for language, (look, _, _) in _KNOWN.items():
        if 2 * sum(bool(look.fullmatch(tag)) for tag in tags) > len(tags):
            return language
    return ""


def corpus_in(language: str) -> str:
    """The corpus to train on for a language."""
    return _KNOWN[language][1] if language in _KNOWN else "ontogum"


def check_language(document: Document, wanted: str) -> None:
    """Refuse a document whose tags show that it is not in the wanted language."""
    found = tagged_language(document)
    if found and found != wanted:
        raise CoreflibError(
            f"{document.name} is {found}, and this reads only {wanted}. "
            f"Resolve it with the model {_KNOWN[found][2]}, on parser or gold mentions."
        )
    if not found and wanted in _KNOWN and document.tokens:
        raise CoreflibError(
            f"{document.name} has no {wanted} tags, and coreflib cannot parse {wanted}. "
            f"Give it the tags and syntax of the corpus {_KNOWN[wanted][1]}, or use another model."
        )
