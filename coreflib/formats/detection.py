"""Telling a file's format from its look. Whatever fits no format is raw text.

A signature counts for more than a file's ending, since three formats share `.conll`. No single
line is a signature: a heading can say `# begin document`, and a table can have ten columns.

>>> detect("[Ada]1 sat. [She]1 read."), detect("As shown in [1]2 times over.")
('brackets', 'text')
"""

import re
from collections.abc import Callable, Sequence
from itertools import islice, takewhile

from coreflib import penn
from coreflib.errors import FormatError
from coreflib.files import split_lines
from coreflib.formats import brackets, columns, conll, gum_columns, xtsv

_ENDINGS = {
    ".ann": "brat",
    ".apf": "apf",
    ".apf.xml": "apf",
    ".brackets": "brackets",
    ".conll": "conll",
    "_conll": "conll",  # as in OntoNotes' .v4_gold_conll
    ".conllu": "conllu",
    ".jsonl": "jsonl",
    ".jsonlines": "jsonl",
    ".mrg": "ptb",
    ".muc": "muc",
    ".ptb": "ptb",
    ".sgm": "muc",
    ".sgml": "muc",
    ".xtsv": "xtsv",
}
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 30_000, 20

_CONLL_HEADER = re.compile(r"#\s*begin document \(.*\);")
_CONLLU_COMMENT = re.compile(r"#\s*(?:newdoc\s+id|sent_id|global\.Entity)\s*=")
_CONLLU_ROW = re.compile(r"\d+(?:[-.]\d+)? \S+ \S+ (?:[A-Z]+|_) \S+ (?:\S+=\S+|_) (?:\d+|_) [a-z_]")
_BRAT_MENTION = re.compile(r"T\d+\t\S+ \d+ \d+(?:;\d+ \d+)*\t")
_PROLOGUE = r"(?:\s|<\?[^>]*>|<!--(?s:.*?)-->)*+"
_APF_START = re.compile(rf"{_PROLOGUE}<(?:!DOCTYPE\s+)?source_file\b")
_MUC_START = re.compile(rf"{_PROLOGUE}<(?:!DOCTYPE\s+)?(?:DOC|COREF)\b", re.IGNORECASE)
_MUC_TAG = re.compile(r"<COREF\s[^<>]*\bID\s*=", re.IGNORECASE)
_MUC_LINK = re.compile(r"<COREF\s[^<>]*\bREF\s*=[^<>]*>[^<>]*</COREF>", re.IGNORECASE)
_QUOTED_CODE = re.compile(r"`|<(?:html|code|pre)\b", re.IGNORECASE)
_JSON_START = re.compile(r'\s*+(?:\[\s*)?\{\s*"')
_JSON_KEY = re.compile(r'"doc_key"\s*:|"sentences"\s*:\s*\[\s*\[')
_TREE_START = re.compile(r"\s*\(\s*(?:ROOT|TOP|S[A-Z]*|FRAG|NP)?\s*\([A-Z]")


def detect(text: str, file_name: str = "") -> str:
    """The format of a text."""
    ending, sample = format_of(file_name), text[:_SAMPLE_CHARACTERS]
    if ending in ("brackets", "brat", "xtsv"):
        return ending
    if announced := _markup_format(text) or _column_format(sample) or ending:
        return announced
    if _are_trees(text):
        return "ptb"
    return "brackets" if brackets.recognises(text) else "text"


def format_of(file_name: str) -> str | None:
    """The format that a file's ending announces."""
    return next((name for end, name in _ENDINGS.items() if file_name.lower().endswith(end)), None)


def _markup_format(text: str) -> str | None:
    if _JSON_START.match(text) and _JSON_KEY.search(text):
        return "jsonl"
    if _APF_START.match(text):
        return "apf"
    if _MUC_START.match(text) and (_MUC_TAG.search(text) or re.search("<DOC(NO|ID)>", text)):
        return "muc"
    if _MUC_LINK.search(text, 0, _SAMPLE_CHARACTERS) and not _QUOTED_CODE.search(text):
        return "muc"  # a fragment without its <DOC>
    return None


def _column_format(sample: str) -> str | None:
    lines = [line for line in split_lines(sample) if line.strip()]
    comments = [line.strip() for line in takewhile(lambda line: line.lstrip()[0] == "#", lines)]
    rows = [line for line in lines if line.lstrip()[0] != "#"]
    first = rows[:_SAMPLE_ROWS]
    if rows and xtsv.HEADER.match(rows[0]):
        return "xtsv"
    if _mostly(first, _is_conllu_row):
        return "conllu"
    if any(map(_CONLLU_COMMENT.match, comments)) and (not rows or _mostly(first, _is_numbered)):
        return "conllu"
    if _mostly(first, _is_gum_row) and any(map(_has_gum_labels, rows)):
        return "gum-columns"
    if any(map(columns.MARK.match, comments)):
        is_closed = any(map(columns.MARK.match, islice(lines, len(comments), None)))
        if is_closed or any(map(_CONLL_HEADER.match, comments)) or _mostly(first, _ends_in_chains):
            return "conll"
    if _is_headless_conll(rows):
        return "conll"
    if rows and _BRAT_MENTION.match(rows[0]):
        return "brat"
    return None


def _mostly(rows: Sequence[str], fits: Callable[[str], bool]) -> bool:
    """One damaged row must lead to an error at its line, not turn a corpus into prose."""
    return 2 * sum(map(fits, rows)) > len(rows)


def _is_conllu_row(row: str) -> bool:
    return len(row.split()) in (9, 10) and _CONLLU_ROW.match(" ".join(row.split())) is not None


def _is_numbered(row: str) -> bool:
    return re.match(r"\s*\d+(?:[-.]\d+)?\s", row) is not None


def _is_gum_row(row: str) -> bool:
    return _is_numbered(row) and len(row.split()) in (2, 3)


def _has_gum_labels(row: str) -> bool:
    return "(" in row and gum_columns.LABELS.fullmatch(row.split()[-1]) is not None


def _ends_in_chains(row: str) -> bool:
    last = row.split()[-1]
    return row.endswith("\t") or last in ("-", "_", "*") or conll.CHAINS.fullmatch(last) is not None


def _is_headless_conll(rows: Sequence[str]) -> bool:
    """Whether the rows give a name, a part and an index that counts up, and end in chains."""
    starts = [row.split()[:3] for row in rows[:2] if len(row.split()) > 4]
    if len(starts) < 2 or starts[0][:2] != starts[1][:2] or not starts[0][1].isdecimal():
        return False
    counts_up = (starts[0][2], starts[1][2]) in [("0", "1"), ("1", "2"), ("0", "0")]
    return counts_up and _mostly(rows[:_SAMPLE_ROWS], _ends_in_chains)


def _are_trees(text: str) -> bool:
    try:
        return _TREE_START.match(text) is not None and any(list(penn.tidy_trees(text, "")))
    except FormatError:
        return False
