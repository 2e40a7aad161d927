"""Giving a text its tags, dependencies and trees, with spaCy's small English model."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from coreflib.document import Document, Sentence
from coreflib.errors import CoreflibError, CoreflibWarning, MissingResource
from coreflib.language import alpino
from coreflib.language.constituents import with_trees
from coreflib.language.spacy_docs import parsed_tokens
from coreflib.language.tagsets import tagged_language
from coreflib.progress import progress
from coreflib.tokenizing import tokenize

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
    return with_trees(replace(_with_dependencies(document), sentences=bare))


def ensure_parsed(text: str | Document) -> Document:
    """A text or document with whatever syntax it lacks. What it already has stays."""
    document = as_document(text)
    language = tagged_language(document)
    if language == "Dutch" and not document.has_dependencies:
        return alpino.with_dependencies(document)
    if language:  # neither spaCy nor our rules for trees know it
        return document
    return with_trees(document if document.has_dependencies else _with_dependencies(document))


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


def _with_dependencies(document: Document) -> Document:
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
