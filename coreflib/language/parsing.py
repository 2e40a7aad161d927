"""Giving a text its tags, dependencies and trees, with spaCy's small English model.

A document that is not English is told by its tags, so that nothing reads it as if it were. Only the
tag sets of our Dutch and Hungarian corpora are known: a text without tags passes for English.
"""

import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from coreflib import formats
from coreflib.document import Document, Sentence
from coreflib.errors import CoreflibError, CoreflibWarning, MissingResource
from coreflib.formats.text import tokenize
from coreflib.language.constituents import with_dependencies, with_trees
from coreflib.language.spacy_labels import parsed_tokens
from coreflib.runtime import progress

MODEL = "en_core_web_sm"
BYTE_ORDER_MARK = "\ufeff"

_MANY_SENTENCES = 300  # fewer never show a progress bar, so a lesson's output is always the same


def parse(text: str | Document) -> Document:
    """Parse a raw text, or parse a document afresh. A document keeps its tokens and chains."""
    document = as_document(text)
    if language := tagged_language(document):
        problem = (
            f"{document.name} is {language}, and spaCy's English model will make nonsense of it"
        )
        warnings.warn(f"{problem}. Keep the corpus's own syntax.", CoreflibWarning, stacklevel=2)
    bare = tuple(replace(sentence, parse="") for sentence in document.sentences)
    return with_trees(replace(_spacy_parsed(document), sentences=bare))


def ensure_parsed(text: str | Document) -> Document:
    """A text or document with whatever syntax it lacks. What it already has stays."""
    document = as_document(text)
    language = tagged_language(document)
    if language == "Dutch" and not document.has_dependencies:
        return with_dependencies(document)
    if language:  # neither spaCy nor our rules for trees know it
        return document
    if not document.has_dependencies:
        document = _spacy_parsed(document)
    return document if document.has_trees else with_trees(document)


def labelled(text: str) -> Document:
    """A parsed document from bracket notation, such as `[Ada]1 met [Grace]2. [She]1 smiled.`"""
    documents = formats.read(text, "brackets")
    if len(documents) > 1:
        raise CoreflibError("This text has several documents. Read it with coreflib.formats.read.")
    return parse(documents[0])


def as_document(text: str | Document) -> Document:
    """A document as it is, or a raw text split into tokens."""
    if not isinstance(text, str | Document):
        raise CoreflibError(f"Expected a text or one document, but got {type(text).__name__}.")
    if isinstance(text, Document):
        return text
    if text.startswith(BYTE_ORDER_MARK):
        return with_byte_order_mark(tokenize(text[1:]))
    return tokenize(text)


def one_or_many(texts: Iterable[str | Document] | Document) -> list[str | Document]:
    """The texts as a list, even if only one was given."""
    return [texts] if isinstance(texts, str | Document) else list(texts)


def with_byte_order_mark(document: Document) -> Document:
    """The mark is no part of the first word, but it counts in the offsets of the user's text."""
    return replace(document, space_before=BYTE_ORDER_MARK + document.space_before)


# spaCy


@cache
def spacy_model() -> Any:
    """The loaded model."""
    import spacy

    try:
        return spacy.load(MODEL, exclude=["ner"])
    except OSError:
        raise MissingResource(
            f"Raw text needs spaCy's English model. Get it with: python -m spacy download {MODEL}"
        ) from None


def _spacy_parsed(document: Document) -> Document:
    if not document.tokens:
        return document
    inputs = (_spacy_input(document, sentence) for sentence in document.sentences)
    outputs = spacy_model().pipe(inputs, batch_size=128)
    sentences: Iterable[Sentence] = document.sentences
    if len(document.sentences) >= _MANY_SENTENCES:
        sentences = progress(sentences, "Parsing", "sentence")
    tokens = [
        token
        for span, parsed in zip(sentences, outputs, strict=True)
        for token in parsed_tokens(document.tokens[span.start : span.end], parsed, span.start)
    ]
    return replace(document, tokens=tuple(tokens))


def _spacy_input(document: Document, sentence: Sentence) -> Any:
    from spacy.tokens import Doc

    tokens = document.tokens[sentence.start : sentence.end]
    return Doc(
        spacy_model().vocab,
        words=[token.word or "_" for token in tokens],
        spaces=[bool(token.space_after) for token in tokens],
        sent_starts=[index == 0 for index in range(len(tokens))],
    )


# Other languages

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
