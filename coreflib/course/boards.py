"""Tables of stored results: the course's scoreboard, and closer looks at pronouns."""

from collections.abc import Collection, Mapping, Sequence

from coreflib.course.content import all_studies, lesson_numbers
from coreflib.course.results import Record, as_record, stored
from coreflib.display import table
from coreflib.display.markup import View
from coreflib.errors import CoreflibError, unknown_name
from coreflib.experiments import Evaluation
from coreflib.experiments.significance import check_same_settings

_COLUMNS = {"MUC": "muc", "B³": "bcub", "CEAF-e": "ceafe", "CoNLL": "conll"}
_SHARED_SETTINGS = ("corpus", "split", "mentions", "syntax", "singletons", "match")


def scoreboard(
    *names: str, through: str | None = None, entries: Mapping[str, Evaluation] | None = None
) -> View:
    """Stored runs side by side, in percent. The caption gives the settings that they share.

    `through="07"` starts with the main systems of the lessons up to that one. `entries` adds your
    own evaluations, which must have the same setting as the rows above them.
    """
    lessons = {} if through is None else _systems_through(through)
    records = _records([*lessons, *names])
    for name, evaluation in (entries or {}).items():
        records[name] = _entered(name, evaluation, records)
    values = {key: {r["settings"][key] for r in records.values()} for key in _SHARED_SETTINGS}
    rows = [
        {
            **({"Lesson": lessons.get(name, "")} if lessons else {}),
            "System": name,
            **{key.title(): record["settings"][key] for key in values if len(values[key]) > 1},
            "Pronouns": 100 * record["pronouns"]["accuracy"],
            **{title: 100 * record[metric]["f1"] for title, metric in _COLUMNS.items()},
        }
        for name, record in records.items()
    ]
    return table(
        rows, f"Pronoun accuracy and F1, in percent. {_shared(records.values())}", decimals=1
    )


def _systems_through(last: str) -> dict[str, str]:
    """The runs that the lessons put on the scoreboard, each with its lesson."""
    numbers = lesson_numbers()
    if last not in numbers:
        raise unknown_name("lesson", last, numbers)
    so_far = {number: study for number, study in all_studies().items() if number <= last}
    return {name: n for n, study in so_far.items() for name in getattr(study, "SCOREBOARD", ())}


def _entered(name: str, evaluation: Evaluation, rivals: Mapping[str, Record]) -> Record:
    if not isinstance(evaluation, Evaluation):
        raise CoreflibError(f"The entry {name!r} must be a result of `coreflib.evaluate`.")
    if name in rivals:
        raise CoreflibError(f"The scoreboard has a row {name!r} already. Choose another name.")
    for rival, record in rivals.items():
        check_same_settings({name: evaluation.settings, rival: record["settings"]})
    return as_record(evaluation)


def pronoun_table(*names: str, by: str = "pronoun") -> View:
    """The pronoun accuracy of stored runs, by "pronoun" or by "genre", in percent."""
    if by not in ("pronoun", "genre"):
        raise unknown_name("grouping", by, ["pronoun", "genre"])
    records = _records(names)
    groups = {n: r["pronouns"][f"by_{by}"] | {"all": r["pronouns"]} for n, r in records.items()}
    rows = [
        {
            by.title(): group,
            "Count": first["count"],
            **{name: 100 * groups[name][group]["accuracy"] for name in names},
        }
        for group, first in groups[names[0]].items()
    ]
    return table(rows, f"Pronoun accuracy, in percent. {_shared(records.values())}", decimals=1)


def disclosure_table(*names: str) -> View:
    """Byron's (2001) account of every pronoun in the corpus, for some stored runs."""
    records = _records(names)
    columns = {name: record["disclosure"] for name, record in records.items()}
    rows: list[Record] = [
        {"Pronouns": row, **{name: found["table"][row]["Total"] for name, found in columns.items()}}
        for row in columns[names[0]]["table"]
    ]
    for measure in ("precision", "recall", "resolution_rate"):
        title = f"{measure.replace('_', ' ').capitalize()} (%)"
        rows.append({"Pronouns": title, **{n: 100 * each[measure] for n, each in columns.items()}})
    return table(rows, _shared(records.values()), decimals=1)


def _records(names: Sequence[str]) -> dict[str, Record]:
    if not names:
        raise CoreflibError('Name the runs to show, such as "recency" and "hobbs".')
    return {name: stored(name) for name in names}


def _shared(records: Collection[Record]) -> str:
    """The settings that all the records have in common."""
    values = {key: {record["settings"][key] for record in records} for key in _SHARED_SETTINGS}
    return ", ".join(f"{key}: {min(found)}" for key, found in values.items() if len(found) == 1)
