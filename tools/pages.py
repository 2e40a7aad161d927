"""The pages of the manual that are made from the catalogue, the lessons and the results."""

from collections import defaultdict
from collections.abc import Iterable

from coreflib import catalogue
from coreflib.course.results import Record, league, result_file, runs, stored, stored_costs
from coreflib.files import write_text
from tools import lesson_map
from tools.notebooks import ROOT

_RESULTS = """\
# Results

`python course.py results` computes these figures and writes this page. Add `--jobs 4` for four runs
at a time, or `--missing` to go on after an interruption. `coreflib.course.recompute("hobbs")`
computes one row. Most come out the same on another machine, but rounding can send a long training
another way. Trained again on a second machine, `finley-joachims` moved by 0.4 points of CoNLL F1,
the neural rankers by up to 0.4, and the small `e2e` models by up to 1.8.

Models train on the train split and are tuned on dev; test is run only to report. Mentions must
match exactly, singletons are dropped, and the corpus's own tokens and sentences are used. Each
table has one setting and one source of mentions, so compare rows only within a table. Thresholds
are the best on dev, except that `soon` and `ng-cardie` keep their papers' 0.5, and have `-tuned`
runs beside them. [Experiments](experiments.md) shows how to tell whether a gap is more than chance.

*Pronouns* is the accuracy on third-person personal, possessive and reflexive pronouns that have an
earlier mention in their gold chain. An answer is right if its head is the head of another mention
of that chain, and no answer is wrong. MUC to CoNLL are F1. A resolver that handles only
pronouns leaves most chains broken, so those are ranked apart, by *Pronouns*.

Each run had a fresh process and one thread. *Training* is in CPU seconds, and is blank if the run
trained nothing. *Words/s* is the speed of resolving, per CPU second. Neither includes parsing.
*Memory* is the whole process's peak in MB, with Python, the corpus and any parser. The
[neural models](neural.md) read their encodings from the cache, so their times leave encoding out.
"""
_CORPORA = {
    "litbank": """
LitBank marks only people, places, facilities, organisations and vehicles, so a right chain of
any other kind counts as an error here. The rules and `default` are as they were made for OntoGUM;
the others train on LitBank's train split. LitBank has singletons, which we drop, and we split it
ourselves, so these figures cannot be compared with published ones.
""",
}
_METRICS = {"MUC": "muc", "B³": "bcub", "CEAF-e": "ceafe", "CoNLL": "conll"}
_COSTS = {"Training": "training_seconds", "Words/s": "words_per_second", "Memory": "peak_megabytes"}
_METHODS = """\
# Methods

`coreflib list` prints the same catalogue. Each docstring states where the code departs from its
paper.

"""


def pages() -> dict[str, str]:
    """The text of each page, by its path."""
    return {
        "docs/results.md": _RESULTS + "".join(_result_tables()),
        "docs/methods.md": _METHODS + _table(map(_method_row, catalogue.methods())),
        "docs/map.svg": lesson_map.draw(),
    }


def write_all() -> None:
    """Bring the pages up to date."""
    for path, text in pages().items():
        write_text(ROOT / path, text)


def _result_tables() -> Iterable[str]:
    """A section for each setting, the fullest first, with a ranked table for each league."""
    records = {name: stored(name) for name in runs() if result_file(name).is_file()}
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, record in records.items():
        if "conll" in record and "pronouns" in record:
            groups[record["settings"]["corpus"], _setting(record["settings"])].append(name)
    for (corpus, setting), names in sorted(groups.items(), key=lambda group: -len(group[1])):
        yield f"\n## {corpus}, {setting}\n{_CORPORA.get(corpus, '')}"
        names.sort(key=lambda name: _rank(records[name]))
        for title in dict.fromkeys(league(records[name]) for name in names):
            rows = (_result_row(n, records[n]) for n in names if league(records[n]) == title)
            yield f"\n### {title}\n\n{_table(rows)}"


def _rank(record: Record) -> tuple[bool, bool, float]:
    is_partial = record.get("pronouns_only", False)
    score = record["pronouns"]["accuracy"] if is_partial else record["conll"]["f1"]
    return record["settings"]["mentions"] == "gold", is_partial, -score


def _setting(settings: Record) -> str:
    parts = [
        settings["split"],
        f"{settings['syntax']} syntax",
        *(["singletons kept"] if settings["singletons"] == "keep" else []),
        *([f"{settings['match']} match"] if settings["match"] != "exact" else []),
        *(["manual discourse trees"] if "discourse trees" in settings else []),
    ]
    return ", ".join(parts)


def _result_row(name: str, record: Record) -> dict[str, str]:
    costs = {title: stored_costs(name).get(key) for title, key in _COSTS.items()}
    return {
        "Run": f"`{name}`",
        "Pronouns": f"{100 * record['pronouns']['accuracy']:.1f}",
        **{title: f"{100 * record[key]['f1']:.1f}" for title, key in _METRICS.items()},
        **{title: "" if cost is None else _rounded(cost) for title, cost in costs.items()},
    }


def _rounded(cost: float) -> str:
    """Two digits are all that a timing can claim."""
    return f"{float(f'{cost:.2g}'):,.0f}"


def _method_row(method: catalogue.Method) -> dict[str, str]:
    return {
        "Name": f"`{method.name}`",
        "Kind": method.kind,
        "Paper": method.paper,
        "Source": f"[{method.module}](../{method.module.replace('.', '/')}.py)",
        "Lesson": method.lesson,
    }


def _table(rows: Iterable[dict[str, str]]) -> str:
    rows = list(rows)
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
