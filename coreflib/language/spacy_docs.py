"""Reading a spaCy `Doc`: its tokens, and the tags and dependencies that spaCy gave them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from coreflib.document import Document, Token
from coreflib.language.spacy_labels import to_universal
from coreflib.tokenizing import split_sentences

_UNIVERSAL_ONLY = frozenset(["root", "obj", "obl", "cop", "nmod:poss"])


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
            for token in parsed_tokens(tokens[s.start : s.end], words[s.start : s.end], s.start)
        ]
    return Document(tuple(tokens), sentences, space_before=text[: starts[0]])


def _has_english_parse(doc: Any) -> bool:
    """Whether it has all that spaCy's English models give, in their labels."""
    is_complete = all(w.dep_ and w.tag_ and w.pos_ and w.lemma_ for w in doc if not w.is_space)
    return is_complete and _UNIVERSAL_ONLY.isdisjoint(word.dep_ for word in doc)


def parsed_tokens(originals: Sequence[Token], words: Sequence[Any], start: int) -> Iterator[Token]:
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
