"""Giving a text its tags, dependencies and trees, with spaCy's small English model."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any

from coreflib.document import Document, Sentence, Token
from coreflib.errors import CoreflibError, CoreflibWarning, MissingResource
from coreflib.language import alpino
from coreflib.language.constituents import with_trees
from coreflib.language.spacy_labels import to_universal
from coreflib.language.tagsets import tagged_language
from coreflib.progress import progress
from coreflib.tokenizing import split_sentences, tokenize

MODEL = "en_core_web_sm"
BYTE_ORDER_MARK = "\ufeff"

_MANY_SENTENCES = 300  # fewer never show a progress bar, so a lesson's output is always the same
_UNIVERSAL_ONLY = frozenset(["root", "obj", "obl", "cop", "nmod:poss"])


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


def from_spacy(doc: Any) -> Document:
    """A spaCy `Doc` with its own tokens, less those that are white space, and its parse if any."""
    text, words = doc.text, [word for word in doc if not word.is_space]
    starts = [*(word.idx for word in words), len(text)]
    tokens = [
        Token(word.text, text[word.idx + len(word) : following])
        for word, following in zip(words, starts[1:], strict=True)
    ]
    own_sentences = doc.sents if doc.has_annotation("SENT_START") else []
    ends = set(accumulate(sum(not word.is_space for word in span) for span in own_sentences))
    is_parsed = _has_english_parse(doc)
    sentences = tuple(split_sentences(tokens, ends, by_rule=not is_parsed))
    if is_parsed:
        tokens = [
            token
            for s in sentences
            for token in _parsed_tokens(tokens[s.start : s.end], words[s.start : s.end], s.start)
        ]
    return Document(tuple(tokens), sentences, space_before=text[: starts[0]])


def _has_english_parse(doc: Any) -> bool:
    """Whether it has all that spaCy's English models give, in their labels."""
    is_complete = all(w.dep_ and w.tag_ and w.pos_ and w.lemma_ for w in doc if not w.is_space)
    return is_complete and _UNIVERSAL_ONLY.isdisjoint(word.dep_ for word in doc)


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
        for token in _parsed_tokens(document.tokens[span.start : span.end], parsed, span.start)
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


def _parsed_tokens(originals: Sequence[Token], words: Sequence[Any], start: int) -> Iterator[Token]:
    """A sentence's tokens, from position `start` on, with what spaCy found for each word."""
    places = {word.i: place for place, word in enumerate(words)}
    tokens = [
        Token(
            original.word,
            original.space_after,
            lemma=word.lemma_,
            tag=word.tag_,
            universal_tag=word.pos_,
            morphology=str(word.morph),
            governor=next((places[up.i] for up in word.ancestors if up.i in places), None),
            relation=word.dep_ or "dep",
        )
        for original, word in zip(originals, words, strict=True)
    ]
    for token in to_universal(tokens):
        yield token._replace(governor=None if token.governor is None else start + token.governor)
