"""Pairing each key document with its response, and refusing pairs that cannot be compared."""

import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from coreflib.document import Document, Mention, Sentence, Token, as_keys
from coreflib.errors import CoreflibError, CoreflibWarning, FormatError
from coreflib.heads import syntactic_head

_GIVEN_WORDS = (
    "conll",
    "conllu",
    "gum-columns",
    "jsonl",
    "xtsv",
)  # the others split for themselves


def pair_documents(
    keys: Sequence[Document], responses: Sequence[Document]
) -> list[tuple[Document, Document]]:
    """Pair by name. A key without a response counts as answered with nothing."""
    keys = as_keys(keys)
    names, response_names = [d.name for d in keys], [d.name for d in responses]
    if names == response_names or len(keys) == len(responses) == 1:
        pairs = list(zip(keys, responses, strict=True))
    elif set(names).isdisjoint(response_names) and _are_parallel(keys, responses):
        _warn("No document has the same name in the key and the response. Pairing them in order.")
        pairs = list(zip(keys, responses, strict=True))
    else:
        _check_names(names, response_names)
        by_name = {document.name: document for document in responses}
        pairs = [(key, by_name.get(key.name) or key.without_annotation()) for key in keys]
    return [_on_same_words(key, response) for key, response in pairs]


def _are_parallel(keys: Sequence[Document], responses: Sequence[Document]) -> bool:
    return len(keys) == len(responses) and all(
        len(key.tokens) == len(response.tokens) or key.digest == response.digest
        for key, response in zip(keys, responses, strict=True)
    )


def _check_names(keys: list[str], responses: list[str]) -> None:
    for side, names in (("key", keys), ("response", responses)):
        for name, count in Counter(names).items():
            if count > 1:
                raise CoreflibError(
                    f"The {side} has {count} documents named {name!r}. Rename them."
                )
    missing, extra = sorted(set(keys) - set(responses)), sorted(set(responses) - set(keys))
    if len(missing) == len(keys):
        raise CoreflibError(
            f"No document is in both the key ({', '.join(keys[:3]) or 'empty'}) and the response "
            f"({', '.join(responses[:3]) or 'empty'}). Give them the same names."
        )
    if missing:
        _warn(f"Not in the response, so counted as answered with nothing: {', '.join(missing)}.")
    if extra:
        _warn(f"Not in the key, so ignored: {', '.join(extra)}.")


def _on_same_words(key: Document, response: Document) -> tuple[Document, Document]:
    """Two splittings of one text are both cut wherever either is. Other texts are refused."""
    pair = key, response
    if key.tokens == response.tokens or key.words == response.words:
        return pair
    splits_itself = any(each.origin.format not in ("", *_GIVEN_WORDS) for each in pair)
    if splits_itself and key.digest == response.digest and not (key.zeros or response.zeros):
        cuts = sorted({*_letter_offsets(key), *_letter_offsets(response)})
        return _cut(key, cuts), _cut(response, cuts)
    _check_words(key, response)
    return pair


def _letter_offsets(document: Document) -> list[int]:
    """Where each word starts and the last one ends, not counting spaces."""
    return list(accumulate((len("".join(word.split())) for word in document.words), initial=0))


def _cut(document: Document, cuts: list[int]) -> Document:
    """The document with its words cut at these offsets. Of its syntax only the heads stay."""
    new = [bisect_left(cuts, offset) for offset in _letter_offsets(document)]
    letters = "".join("".join(document.words).split())
    tokens = tuple(Token(letters[start:end]) for start, end in pairwise(cuts))

    def moved(old: Mention) -> Mention:
        head = old.head if isinstance(old.head, int) else syntactic_head(document.tokens, old)
        gaps = tuple((new[start], new[end]) for start, end in old.gaps)
        return Mention(
            new[old.start], new[old.end], gaps, (), None if head is None else new[head + 1] - 1
        )

    lines = zip(document.origin.lines, pairwise(new), strict=False)
    return Document(
        tokens,
        tuple(Sentence(new[each.start], new[each.end]) for each in document.sentences),
        tuple(tuple(map(moved, chain)) for chain in document.chains),
        name=document.name,
        origin=replace(document.origin, lines=[n for n, ends in lines for _ in range(*ends)]),
    )


def _check_words(key: Document, response: Document) -> None:
    shared = min(len(key.words), len(response.words))
    at = next((i for i in range(shared) if key.words[i] != response.words[i]), shared)
    found, expected = (
        repr(d.words[at]) if at < len(d.words) else "no word" for d in (response, key)
    )
    problem = f"{key.name} has {found} in the response where the key has {expected}"
    lines = response.origin.lines
    line = lines[min(at, len(lines) - 1)] if lines else 1
    source = response.origin.source or "response"
    if len(key.words) != len(response.words):
        problem += f", and {len(response.words)} words against {len(key.words)}"
    elif "conll" in (key.origin.format, response.origin.format) and _are_alike(key, response):
        _warn(f"{source}:{line}: {problem}. Scoring by position.")
        return
    raise FormatError(source, line, f"{problem}. Both must have the same words.")


def _are_alike(key: Document, response: Document) -> bool:
    """The reference scorer ignores words, so they may be respelled or left out, but not others."""
    pairs = [
        (one.lower(), other.lower())
        for one, other in zip(key.words, response.words, strict=True)
        if any(map(str.isalpha, one)) and any(map(str.isalpha, other))
    ]
    if any(len(set(each.words)) == 1 < len(each.words) for each in (key, response)):
        return True  # a placeholder, as in OntoNotes' skeleton files
    allowed = max(1, len(pairs) // 4) if key.name == response.name else len(pairs) // 20
    return sum(one != other for one, other in pairs) <= allowed


def _warn(message: str) -> None:
    warnings.warn(message, CoreflibWarning, stacklevel=2)
