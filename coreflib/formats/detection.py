"""Telling a file's format from its look, so that annotation and prose are never confused.

A signature counts for more than a file's ending, since four formats share `.conll`. No single
line is a signature: a heading can say `# begin document`, and a table can have ten columns.
Structure that we cannot read is refused. What is left is raw text.

>>> detect("[Ada]1 sat. [She]1 read."), detect("As shown in [1]2 times over.")
('brackets', 'text')
"""

import re
from collections.abc import Callable, Sequence
from itertools import islice, takewhile
from pathlib import PurePath

from coreflib.errors import FormatError
from coreflib.files import split_lines
from coreflib.formats import brackets, conll, ptb, xtsv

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
    ".markdown": "text",
    ".md": "text",
    ".mrg": "ptb",
    ".muc": "muc",
    ".ptb": "ptb",
    ".sgm": "muc",
    ".sgml": "muc",
    ".txt": "text",
    ".xtsv": "xtsv",
}
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 30_000, 20

_CONVERT = "Convert it to CoNLL-U, CoNLL-2012 or JSON lines"
_LITBANK = "Use the files in LitBank's coref/conll folder, or the corpus name litbank"
_FOREIGN = [  # what it is, how it begins, and the way on
    ("LitBank's TSV format", r"MENTION\tT\d+\t\d+\t", _LITBANK),
    (
        "LitBank's own use of brat",
        r"(?sm)(?=T\d+\t)(?=.*^T\d+\t(?:PROP|NOM|PRON)_[A-Z]+ \d).*^T\d+\t\S+-\d+ \d",
        _LITBANK,
    ),
    (
        "the Universal Anaphora format, CoNLL-UA",
        r"(?:#.*\n|\n)*# global\.columns\b.*\bIDENTITY\b",
        _CONVERT,
    ),
    (
        "CoreNLP's text output",
        r"\s*(?:Document: ID=.*\s*)?Sentence #1 \(\d+ tokens",
        "Run it with -outputFormat json",
    ),
    (
        "BookNLP's output",
        r"COREF\tstart_token|paragraph_ID\t|quote_start\t|start_token\t",
        _CONVERT,
    ),
    ("WebAnno TSV 2", r"\s*# (?:de\.tudarmstadt|webanno)\.", "Export it as WebAnno TSV 3"),
    ("SACR's format", r'(?sm).*?(?:^#TOKENIZATION-TYPE:\d|\{\w+:\w+="[^"\n]*"[ ,])', _CONVERT),
]
_STRUCTURED_ENDINGS = (".csv", ".htm", ".html", ".rtf", ".sacr", ".tsv", ".xmi", ".xml", ".yaml")
_XML = re.compile(
    r"(?s)\s*(?:<\?xml|<!DOCTYPE|\{\\rtf|<([\w:.-]+)[\s>].*</\1>\s*\Z)", re.IGNORECASE
)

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
_JSON_START = re.compile(r'\s*+(?:(?:\[\s*+)*+\{\s*+"[^"\n]*"\s*:|(?:\[\s*+){2,}+["\d][^\]]*,)')
_TREE_START = re.compile(r"\s*\(\s*(?:ROOT|TOP|S[A-Z]*|FRAG|NP)?\s*\([A-Z]")


def detect(text: str, source: str = "") -> str:
    """The format of a text, which came from the file `source`."""
    ending, suffix = format_of(source), PurePath(source).suffix.lower()
    sample = "\n".join(split_lines(text[:_SAMPLE_CHARACTERS]))
    if ending in ("brackets", "xtsv") or (ending == "text" and suffix != ".txt"):
        return ending
    if ending == "text":  # `read` takes it for prose unless the whole of it has this format
        return _signature(text, sample) or "text"
    format = "brat" if ending == "brat" else _signature(text, sample) or ending
    for name, start, advice in _FOREIGN[: -1 if format else None]:  # any format may quote SACR
        if re.match(start, sample):
            raise FormatError(source, 1, f"this is {name}, which coreflib does not read. {advice}.")
    if format or suffix == ".json":
        return format or "jsonl"
    if _MUC_LINK.search(sample) and not _QUOTED_CODE.search(text):
        return "muc"  # a fragment without its <DOC>
    if brackets.recognises(text):
        return "brackets"
    if kind := _structure(text, sample, suffix):
        raise FormatError(
            source,
            1,
            f"this is {kind}, in no format that coreflib recognises. {_CONVERT}, or name its "
            "format with --from. To read it as prose, save it as .txt or use --from text.",
        )
    return "text"


def format_of(file_name: str) -> str | None:
    """The format that a file's ending announces."""
    return next((name for end, name in _ENDINGS.items() if file_name.lower().endswith(end)), None)


def _signature(text: str, sample: str) -> str | None:
    if sample.lstrip().startswith("#FORMAT=WebAnno TSV 3"):
        return "webanno"
    if _JSON_START.match(sample):
        return "jsonl"
    if _APF_START.match(text):
        return "apf"
    if _MUC_START.match(text) and (_MUC_TAG.search(text) or re.search("<DOC(NO|ID)>", text)):
        return "muc"
    return _column_format(sample) or ("ptb" if _are_trees(text) else None)


def _structure(text: str, sample: str, suffix: str) -> str | None:
    """What kind of data a text is, if it is no prose."""
    rows = [row for row in map(str.strip, sample.split("\n")) if row and row[0] != "#"]
    if _XML.match(text):
        return "markup, such as XML or HTML"
    if re.match(r"\s*\[?\{'\w+': ", sample):
        return "a dictionary as Python prints it"
    if len(rows) > 1 and _mostly(rows[:_SAMPLE_ROWS], _is_table_row):
        return "a table of columns"
    return f"a {suffix} file" if suffix in _STRUCTURED_ENDINGS else None


def _is_table_row(row: str) -> bool:
    """A transcript may have a tab after the speaker, so two columns must be single words."""
    if "\t" in row:
        return row.count("\t") > 1 or " " not in row
    return " " in row and (_ends_in_chains(row) or bool(re.search(r" (?:O|[BI]-[A-Z]+)$", row)))


def _column_format(sample: str) -> str | None:
    lines = [line for line in sample.split("\n") if line.strip()]
    comments = [line.strip() for line in takewhile(lambda line: line.lstrip()[0] == "#", lines)]
    rows = [line for line in lines if line.lstrip()[0] != "#"]
    first = rows[:_SAMPLE_ROWS]
    if any(map(xtsv.is_header, rows[:3])):
        return "xtsv"
    if _mostly(first, _is_conllu_row):
        return "conllu"
    if any(map(_CONLLU_COMMENT.match, comments)) and (not rows or _mostly(first, _is_numbered)):
        return "conllu"
    if _mostly(first, _is_gum_row) and any(map(_has_gum_labels, rows)):
        return "gum-columns"
    if any(map(conll.MARK.match, comments)):
        is_closed = any(map(conll.MARK.match, islice(lines, len(comments), None)))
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
    return "(" in row and conll.LABELS.fullmatch(row.split()[-1]) is not None


def _ends_in_chains(row: str) -> bool:
    last = row.split()[-1]
    return row.endswith("\t") or last in ("-", "_", "*") or conll.CHAINS.fullmatch(last) is not None


def _is_headless_conll(rows: Sequence[str]) -> bool:
    """Whether the rows have an index that counts up, perhaps after a name, and end in chains."""
    if [row.split()[0] for row in rows[:2] if len(row.split()) > 16] == ["1", "2"]:  # SemEval's
        return _mostly(rows[:_SAMPLE_ROWS], _ends_in_chains)
    starts = [row.split()[:3] for row in rows[:2] if len(row.split()) > 4]
    if len(starts) < 2 or starts[0][:2] != starts[1][:2] or not starts[0][1].isdecimal():
        return False
    counts_up = (starts[0][2], starts[1][2]) in [("0", "1"), ("1", "2"), ("0", "0")]
    return counts_up and _mostly(rows[:_SAMPLE_ROWS], _ends_in_chains)


def _are_trees(text: str) -> bool:
    try:
        return _TREE_START.match(text) is not None and any(list(ptb.tidy_trees(text, "")))
    except FormatError:
        return False
