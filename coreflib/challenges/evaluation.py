"""Running a resolver or a solver on a challenge set, and scoring it by that set's measures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from coreflib import catalogue
from coreflib.challenges.chains import documents, read_answer
from coreflib.challenges.measures import MEASURES, Answer, measure
from coreflib.corpora.catalogue import corpora
from coreflib.corpora.challenges import Item
from coreflib.corpora.challenges.items import Puzzle
from coreflib.corpora.loading import is_challenge, load, load_items
from coreflib.errors import CoreflibError, unknown_name
from coreflib.experiments.evaluation import Model, configured, model_name
from coreflib.experiments.significance import Estimate
from coreflib.progress import progress
from coreflib.settings import check_choice
from coreflib.tables import settings_line, text_table

Solver = Callable[[Puzzle], int | None]
"""Is given the candidates, and returns the index of the one that it chooses, or None."""


@dataclass(frozen=True, repr=False)
class Scorecard:
    """The measures, as fractions with their intervals, and the answer to each item."""

    measures: Mapping[str, Estimate]
    settings: Mapping[str, Any]
    answers: Sequence[Answer]

    def __getitem__(self, name: str) -> Estimate:
        check_choice("measure", name, self.measures)
        return self.measures[name]

    def as_dict(self) -> dict[str, Any]:
        """The measures and settings as plain data."""
        measures = {name: asdict(estimate) for name, estimate in self.measures.items()}
        return {**measures, "settings": dict(self.settings)}

    def __repr__(self) -> str:
        rows = [["", "Score", "95% interval"]]
        for name, estimate in self.measures.items():
            numbers = asdict(estimate).values()
            value, low, high = (f"{n:.2f}" if name == "bias" else f"{100 * n:.1f}" for n in numbers)
            rows.append([name.capitalize(), value, f"{low} to {high}"])
        return f"{text_table(rows)}\n{settings_line(self.settings)}"


def evaluate(
    model: Model | Solver,
    challenge: str | Sequence[Item],
    split: str | None = None,
    *,
    sample: int | None = None,
    mentions: str | None = None,
) -> Scorecard:
    """Score a resolver or a solver on "gap", "winobias", "wsc" or a list of items.

    `split` defaults to "dev", but the Winograd schemas have only "test". A resolver that needs
    training and has had none is first trained, as a copy, on OntoGUM.
    """
    if isinstance(challenge, str):
        if not is_challenge(challenge):
            raise unknown_name("challenge set", challenge, MEASURES)
        split = split or corpora()[challenge].splits[0]
        items = load_items(challenge, split, sample)
    elif split or sample or not challenge or not all(isinstance(i, Item) for i in challenge):
        raise CoreflibError("Name a challenge set, or give its items without `split` or `sample`.")
    else:
        items = list(challenge)
    settings = {
        "model": getattr(model, "__name__", repr(model)) if callable(model) else model_name(model),
        "corpus": items[0].challenge,
        "split": split or "given items",
        "items": len(items),
    }
    if isinstance(model, str) and model in (each.name for each in catalogue.methods("solver")):
        model = catalogue.look_up("solver", model)()
    if not callable(model):
        answers, notes = _resolve(model, items, mentions)
    elif mentions:
        raise CoreflibError("A solver is given the candidates. Leave `mentions` out.")
    else:
        answers = [_solve(model, item.puzzle) for item in progress(items, "Solving", "item")]
        notes = {"candidates": "given"}
    return Scorecard(measure(items, answers), settings | notes, answers)


def _solve(solver: Solver, puzzle: Puzzle) -> Answer:
    choice = solver(puzzle)
    if choice not in (0, 1, None):
        raise CoreflibError(f"A solver returns 0 or 1 for a candidate, or None, not {choice!r}.")
    return bool(choice == 0), bool(choice == 1)


def _resolve(
    model: Model, items: Sequence[Item], mentions: str | None
) -> tuple[list[Answer], dict[str, str]]:
    resolver, notes = configured(model, mentions), {"candidates": "not given", "syntax": "spacy"}
    if resolver.mentions == "gold":
        raise CoreflibError("A challenge set has no gold mentions. Use parser or learned ones.")
    if not resolver.is_ready:
        resolver.fit(load("ontogum", "train"))
        notes["trained on"] = "ontogum"
    texts = progress(documents(items), "Resolving", "item")
    responses = (resolver.predict(text, explain=False).document for text in texts)
    return list(map(read_answer, items, responses)), notes
