"""JSON, a document to a line, in the layouts that corpora and other resolvers write.

>>> line = '{"sentences": [["Ada", "sat"], ["She", "read"]], "clusters": [[[0, 0], [2, 2]]]}'
>>> read(line)[0].chains
((Mention(0, 1), Mention(2, 3)),)

That is e2e-coref's layout, which is also the one that we write. The others differ from it in
their keys, and in how a span is counted: see `LAYOUTS`.
"""

import json
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

from coreflib.document import Chain, Document, Mention, Origin, Sentence, Token
from coreflib.errors import CoreflibError, CoreflibWarning, FormatError
from coreflib.files import with_unix_line_ends
from coreflib.formats import marks
from coreflib.formats.text import split_sentences, with_final_newline

Entry = dict[str, Any]

Locator = Callable[[list[int]], Mention]


class Layout(NamedTuple):
    """Where a file keeps a document's words and chains, and how it counts a span."""

    name: str
    words: str  # holds the sentences, the words, or the text itself
    chains: str
    inclusive: bool  # whether a span ends on its last word, or one past it
    by_sentence: bool = False  # whether a span is [sentence, start, end]


LAYOUTS = (
    Layout("jsonl", "sentences", "clusters", inclusive=True),  # e2e-coref's
    Layout("preco", "sentences", "mention_clusters", inclusive=False, by_sentence=True),
    Layout("allennlp", "document", "clusters", inclusive=True),
    Layout("maverick", "tokens", "clusters_token_offsets", inclusive=True),
    Layout("wl-coref", "cased_words", "span_clusters", inclusive=False),
    Layout("wl-coref", "cased_words", "clusters", inclusive=False),  # as it is trained on
    Layout("fastcoref", "tokens", "clusters", inclusive=True),  # as it is trained on
    Layout("fastcoref", "text", "clusters", inclusive=False),  # counts characters in a string
)
_NAME_KEYS = ("doc_key", "document_id", "docId", "id")
_CHAINS_KEY = re.compile("cluster|coref|chain")
_SIDE = r"(?:{0})(?:_\w*(?:clusters|chains|corefs?))?|(?:clusters|chains|corefs?)_(?:{0})"
_PREDICTED = re.compile(_SIDE.format("pred(?:s|icted|ictions?)?|sys(?:tem)?|model|response|output"))
_TRUE = re.compile(_SIDE.format("gold|true|key|reference"))
_SPECIAL_PIECES = ("[CLS]", "[SEP]", "<s>", "</s>")
_ONTONOTES_NAME = r"[a-z]{2}/\S+_\d{4}"  # to which e2e-coref adds the part, as in _0
_VALUE_START = re.compile(r"\S")


class _Word(NamedTuple):
    text: str
    sentence: int
    speaker: str


def read(text: str, source: str = "<text>") -> list[Document]:
    """The documents in a file. Objects may also span lines, or stand in a list."""
    documents = []
    for line, value in _values(with_unix_line_ends(text), source):
        try:
            documents += [_document(entry, source, line) for entry in _entries(value)]
        except CoreflibError as error:
            raise FormatError(source, line, str(error)) from None
    unanswered = [each for each in documents if each.origin.key is None and each.chains]
    if not unanswered or all(each.origin.key is None for each in documents):
        return documents
    where = f"{source}:{unanswered[0].origin.lines[0]}"
    message = f"{where}: {len(unanswered)} document(s) have no predictions, though others do."
    warnings.warn(f"{message} They count as answered with nothing.", CoreflibWarning, stacklevel=2)
    return [
        replace(each, chains=(), origin=replace(each.origin, key=each.chains))
        if each.origin.key is None
        else each
        for each in documents
    ]


def recognises(text: str) -> bool:
    """Whether a text begins with JSON in one of our layouts."""
    try:
        return any(_sides(next(_entries(value))) for _, value in _values(text, ""))
    except (CoreflibError, StopIteration):
        return False


def _values(text: str, source: str) -> Iterator[tuple[int, Any]]:
    decoder, line, start, end = json.JSONDecoder(parse_float=_number), 1, 0, 0
    while found := _VALUE_START.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            last_good = len(text[: error.pos].rstrip())  # a line that was cut fails on the next
            line += text.count("\n", start, last_good)
            raise FormatError(source, line, f"this is not valid JSON ({error.msg}).") from None
        except (RecursionError, ValueError):
            raise FormatError(source, line, "this JSON is too deep or too large.") from None
        yield line, value


def _number(spelling: str) -> float:
    """Data frames write 3 as 3.0."""
    number = float(spelling)
    return int(number) if number.is_integer() else number


def _entries(value: Any) -> Iterator[Entry]:
    """The documents in a value. Three layouts nest their words, and are given PreCo's instead."""
    is_one = not isinstance(value, list) or _is_list_of(value, dict, depth=2)
    for entry in [value] if is_one and value != [] else value:
        try:
            if _is_list_of(entry, dict, depth=2):
                yield _from_stanza(entry)
            elif not isinstance(entry, dict):
                yield {}
            elif entry.get("sentences") and _is_list_of(entry["sentences"], dict):
                is_corenlp = "tokens" in entry["sentences"][0]
                yield from [_from_corenlp(entry)] if is_corenlp else _from_ontonotes(entry)
            else:
                yield entry
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise CoreflibError(
                "this JSON is nested like that of CoreNLP, Stanza or Hugging Face's OntoNotes, "
                f"but does not have their keys ({error})."
            ) from None


def _from_corenlp(entry: Entry) -> Entry:
    """CoreNLP counts sentences and words from 1."""
    tokens = [sentence["tokens"] for sentence in entry["sentences"]]
    words = [[token.get("originalText") or token["word"] for token in row] for row in tokens]
    chains = [
        [[each["sentNum"] - 1, each["startIndex"] - 1, each["endIndex"] - 1] for each in chain]
        for chain in entry.get("corefs", {}).values()
    ]
    rest = {key: value for key, value in entry.items() if key != "corefs"}
    return rest | {"sentences": words} | ({"mention_clusters": chains} if "corefs" in entry else {})


def _from_ontonotes(entry: Entry) -> Iterator[Entry]:
    """Hugging Face keeps a document's parts together, though each numbers its chains afresh."""
    for part, group in groupby(entry["sentences"], lambda sentence: sentence.get("part_id", 0)):
        sentences, chains = list(group), defaultdict(list)
        for index, sentence in enumerate(sentences):
            for chain, first, last in sentence["coref_spans"]:
                chains[int(chain)].append([index, first, last + 1])
        yield {
            "id": f"{entry['document_id']}#{part}" if part else entry["document_id"],
            "sentences": [sentence["words"] for sentence in sentences],
            "speakers": [[each.get("speaker") or "-"] * len(each["words"]) for each in sentences],
            "mention_clusters": list(chains.values()),
        }


def _from_stanza(rows: list[list[Entry]]) -> Entry:
    """Stanza marks the words where a mention starts and ends. A row with two ids is no word."""
    sentences = [[word for word in row if type(word["id"]) is int] for row in rows]
    chains, starts = defaultdict(list), defaultdict(list)
    for index, sentence in enumerate(sentences):
        for position, word in enumerate(sentence):
            for mark in word.get("coref_chains", []):
                if mark.get("is_start"):
                    starts[mark["index"]].append(position)
                if mark.get("is_end"):
                    chains[mark["index"]].append([index, starts[mark["index"]].pop(), position + 1])
    words = [[word["text"] for word in sentence] for sentence in sentences]
    return {"sentences": words, "mention_clusters": list(chains.values())}


def _sides(entry: Entry) -> tuple[Layout, Any, Any]:
    """The layout, the true chains and a system's. The one must never be taken for the other."""

    def named(side: re.Pattern[str]) -> list[str]:
        names = filter(side.fullmatch, entry)  # a bare "model" may just name one
        return [name for name in names if "_" in name or _is_list_of(entry[name], list)]

    rest = {name: value for name, value in entry.items() if value is not None}
    true, predicted = [name for name in named(_TRUE) if name in rest], named(_PREDICTED)
    if true:
        predicted += {"clusters"} & rest.keys()
    if true or "clusters" in rest:  # wl-coref and Maverick add their answers to their input
        is_wl = "cased_words" in rest and "sentences" not in rest
        predicted += {"span_clusters" if is_wl else "clusters_token_offsets"} & rest.keys()
    rest = {name: value for name, value in rest.items() if name not in true + predicted}
    rest |= {"clusters": entry[true[0]]} if true else {}
    is_keyless = predicted and not any(layout.chains in rest for layout in LAYOUTS)
    layout = _layout({*rest, "clusters"} if is_keyless else set(rest), list(entry))
    others = [
        name
        for name in rest.keys() - {layout.chains, "mention_clusters", "clusters_char_offsets"}
        if _CHAINS_KEY.search(name) and rest[name] and _is_list_of(rest[name], int, depth=3)
    ]
    if extra := sorted(others) + true[1:] + predicted[1:]:
        raise CoreflibError(
            f'"{extra[0]}" holds a further set of chains. Keep only the true ones, as '
            f'"{layout.chains}", and one system\'s, as "predicted_clusters".'
        )
    return layout, rest.get(layout.chains), (entry[predicted[0]] or []) if predicted else None


def _layout(keys: set[str], present: list[str]) -> Layout:
    """The layout that has these keys. Chains under a key that we do not know are refused."""
    for layout in LAYOUTS:
        if {layout.words, layout.chains} <= keys:
            return layout
    if not any(map(_CHAINS_KEY.search, keys)):  # unlabelled text
        for layout in LAYOUTS:
            if layout.words in keys & {"sentences", "cased_words"}:
                return layout
    if "data" in keys and {"annotations", "completions", "predictions"} & set(present):
        found = "this is an export from Label Studio, which coreflib does not read"
    else:
        found = f"no layout that coreflib reads has the keys {', '.join(present[:8]) or '(none)'}"
    raise CoreflibError(
        f'a document needs "sentences", a list of lists of words, and "clusters" of [first, last] '
        f"words; {found}. Convert it to that layout."
    )


def _document(entry: Entry, source: str, line: int) -> Document:
    """A system's output may keep the key's chains beside its own, and then both are read."""
    layout, key, predicted = _sides(entry)
    sides = [_spans(side or [], layout) for side in (key, predicted)]
    if layout.words == "text" and isinstance(entry["text"], str):
        document, mention = _marked_text(entry, sides[0] + sides[1], source, line)
    else:
        document, mention = _listed_text(entry, layout)
    key_chains, predicted_chains = (
        tuple(tuple(sorted(map(mention, spans))) for spans in side) for side in sides
    )
    _check_quotes(entry, document, key_chains + predicted_chains)
    format = "text" if key is None and predicted is None else layout.name
    origin = Origin(source, format, [line] * len(document.tokens))
    chains: tuple[Chain, ...] = key_chains
    if predicted is not None:
        chains, origin = predicted_chains, replace(origin, key=key_chains)
    return replace(document, chains=chains, name=_name(entry), origin=origin)


def _check_quotes(entry: Entry, document: Document, chains: tuple[Chain, ...]) -> None:
    """Where a file also quotes its mentions, the quotations must be what its spans give."""
    quoted: Any = entry.get("clusters_strings") or entry.get("clusters_token_text")
    given = {"".join(document.text_of(mention).split()) for chain in chains for mention in chain}
    for quote in (each for row in quoted for each in row) if _is_list_of(quoted, str, 2) else ():
        if chains and "".join(quote.split()) not in given:
            raise CoreflibError(f"no span gives the mention {quote[:60]!r}. Check how ends count.")


def _spans(clusters: Any, layout: Layout) -> list[list[list[int]]]:
    if _is_list_of(clusters, list):  # fastcoref writes null for a mention that is not in the text
        clusters = [[span for span in cluster if span is not None] for cluster in clusters]
    form = "[sentence, start, end]" if layout.by_sentence else "[start, end]"
    if not _is_list_of(clusters, int, depth=3):
        raise CoreflibError(f'"{layout.chains}" must be a list of lists of {form} numbers.')
    for span in (span for cluster in clusters for span in cluster):
        is_whole = len(span) == 2 + layout.by_sentence and min(span) >= 0
        if not is_whole or span[-2] >= span[-1] + layout.inclusive:
            sign = "<=" if layout.inclusive else "<"
            raise CoreflibError(f"the span {span} should be {form}, with 0 <= start {sign} end.")
    return [cluster for cluster in clusters if cluster]


def _marked_text(
    entry: Entry, clusters: list[list[list[int]]], source: str, line: int
) -> tuple[Document, Locator]:
    """A text whose spans count characters, and the way from a span to its mention."""
    text = entry["text"].encode(errors="replace").decode()
    spans = [(start, end) for cluster in clusters for start, end in cluster]
    quoted: Any = entry.get("clusters_strings")
    quotes = {quote for row in quoted for quote in row} if _is_list_of(quoted, str, 2) else set()
    for start, end in spans:
        cuts = any(at and re.match(r"\w\w", text[at - 1 : at + 1]) for at in (start, end))
        is_wrong = text[start:end] not in quotes if quotes else cuts
        if is_wrong or end > len(text) or not text[start:end].strip():
            raise CoreflibError(
                f"the span [{start}, {end}] gives {text[start:end][:60]!r}, which is no mention. "
                'Beside a "text", spans count characters, and their ends are exclusive.'
            )
    marked = [marks.Mark([span], line) for span in spans]
    document, mentions = marks.split_text(text, source, marked)
    found = dict(zip(spans, mentions, strict=True))
    return document, lambda span: found[span[0], span[1]]


def _listed_text(entry: Entry, layout: Layout) -> tuple[Document, Locator]:
    """A text whose spans count words or word pieces, and the way from a span to its mention."""
    words = _listed_words(entry, layout)
    lengths = [len(sentence) for sentence in entry["sentences"]] if layout.by_sentence else []
    bounds = list(pairwise(accumulate(lengths, initial=0))) or [(0, len(words))]
    if layout.name != "jsonl":  # PreCo ends a paragraph with a blank word, and spaCy keeps breaks
        before = list(accumulate((bool(word.text) for word in words), initial=0))
        starts, ends, words = before[:-1], before[1:], [word for word in words if word.text]
    else:
        starts = list(range(len(words)))
        if entry.get("subtoken_map") is not None:
            starts = _map(entry, "subtoken_map", len(words))
            words = _joined(words, starts, entry)
        ends = [start + 1 for start in starts]

    def mention(span: list[int]) -> Mention:
        sentence, start, end = span if layout.by_sentence else [0, *span]
        offset, limit = bounds[sentence] if sentence < len(bounds) else (0, 0)
        last = offset + end - (not layout.inclusive)
        if last >= limit:
            ends_are = "inclusive here; if yours are exclusive, subtract 1 from each"
            raise CoreflibError(
                f"the span {span} is out of range: the last token is number {limit - offset - 1}. "
                f"Ends are {ends_are if layout.inclusive else 'exclusive here'}."
            )
        return Mention(starts[offset + start], ends[last])

    tokens = with_final_newline([Token(word.text or "_") for word in words])
    if layout.words != "sentences" and "sent_id" not in entry:
        return Document(tokens, tuple(split_sentences(tokens))), mention
    sentences: list[Sentence] = []
    for _, group in groupby(words, lambda word: word.sentence):
        members, start = list(group), sentences[-1].end if sentences else 0
        sentences.append(Sentence(start, start + len(members), speaker=members[0].speaker))
    return Document(tokens, tuple(sentences)), mention


def _is_list_of(value: Any, kind: type, depth: int = 1) -> bool:
    if depth == 0:
        return type(value) is kind
    return isinstance(value, list) and all(_is_list_of(item, kind, depth - 1) for item in value)


def _listed_words(entry: Entry, layout: Layout) -> list[_Word]:
    """The words or pieces, with their sentences. Speakers that do not fit are ignored."""
    words, speakers = entry[layout.words], entry.get("speakers") or entry.get("speaker", [])
    if layout.words == "sentences":
        if not _is_list_of(words, str, depth=2):
            raise CoreflibError('a document needs "sentences": a list of lists of words.')
        numbers = [index for index, sentence in enumerate(words) for _ in sentence]
        words = [word for sentence in words for word in sentence]
    elif _is_list_of(words, str):
        numbers = _map(entry, "sent_id", len(words)) if "sent_id" in entry else [0] * len(words)
    else:
        raise CoreflibError(f'"{layout.words}" must be a list of words.')
    if _is_list_of(speakers, str, depth=2):
        speakers = [speaker for sentence in speakers for speaker in sentence]
    if not _is_list_of(speakers, str) or len(speakers) != len(words):
        speakers = [""] * len(words)
    return [
        _Word(_clean(word), number, "" if speaker in ("-", "_") else _clean(speaker))
        for word, number, speaker in zip(words, numbers, speakers, strict=True)
    ]


def _clean(text: str) -> str:
    """JSON can spell half a character, which no file could hold."""
    return text.strip().encode(errors="replace").decode()


def _map(entry: Entry, key: str, length: int) -> list[int]:
    numbers: list[int] = entry[key]
    if not _is_list_of(numbers, int) or len(numbers) != length:
        raise CoreflibError(
            f'"{key}" needs a number for each of the {length} word pieces or words.'
        )
    if numbers != sorted(numbers) or not all(0 <= number <= length for number in numbers):
        raise CoreflibError(f'"{key}" must count upwards from 0.')
    return numbers


def _joined(pieces: list[_Word], word_of: list[int], entry: Entry) -> list[_Word]:
    """The words that BERT's word pieces spell. A file's own `tokens` are better."""
    if entry.get("sentence_map") is not None:
        sentence_of = _map(entry, "sentence_map", len(pieces))
        pieces = [p._replace(sentence=at) for p, at in zip(pieces, sentence_of, strict=True)]
    parts: dict[int, list[_Word]] = {}
    for piece, index in zip(pieces, word_of, strict=True):
        if piece.text not in _SPECIAL_PIECES:
            parts.setdefault(index, []).append(piece)
    words: list[_Word] = []
    for index in range(max(parts, default=-1) + 1):
        nearest = words[-1] if words else pieces[0]  # a tokenizer can swallow a whole word
        first, *rest = parts.get(index) or [nearest._replace(text="[UNK]")]
        text = first.text.lstrip("▁Ġ") + "".join(piece.text.removeprefix("##") for piece in rest)
        words.append(first._replace(text=text or first.text))
    tokens: list[str] = entry.get("tokens", [])
    if _is_list_of(tokens, str) and len(tokens) == len(words):
        return [w._replace(text=_clean(t)) for w, t in zip(words, tokens, strict=True)]
    return words


def _name(entry: Entry) -> str:
    """OntoNotes documents get the names that they have in CoNLL-2012 files, so the two pair up."""
    name = _clean(str(next((entry[k] for k in _NAME_KEYS if entry.get(k) is not None), "")))
    if "part_id" in entry and re.fullmatch(_ONTONOTES_NAME, name):
        name += f"_{entry['part_id']}"
    if parted := re.fullmatch(rf"({_ONTONOTES_NAME})_(\d{{1,9}})", name):
        return f"{parted[1]}#{int(parted[2])}" if int(parted[2]) else parted[1]
    return name


def write(documents: Iterable[Document]) -> str:
    """One line for each document, in whole words."""
    return "".join(json.dumps(_entry(document)) + "\n" for document in documents)


def _entry(document: Document) -> dict[str, Any]:
    parted = re.fullmatch(rf"({_ONTONOTES_NAME})(?:#(\d+))?", document.name)
    clusters = [
        [[mention.start, mention.end - 1] for mention in chain if mention.end > mention.start]
        for chain in document.chains
    ]
    return {
        "doc_key": f"{parted[1]}_{parted[2] or 0}" if parted else document.name,
        "sentences": [document.words[span.start : span.end] for span in document.sentences],
        "speakers": [[s.speaker or "-"] * (s.end - s.start) for s in document.sentences],
        "clusters": [cluster for cluster in clusters if cluster],
    }
