"""Lesson 18's measurements on GUM: each linker beside a trivial baseline."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from coreflib.beyond import Bridging, DiscourseDeixis, OtherAnaphora, SplitAntecedents, measure
from coreflib.beyond.linker import Linker
from coreflib.corpora import load

from . import languages

Record = dict[str, Any]

_SETTINGS = {"corpus": "gum", "syntax": "corpus"}
_LEXICAL = ("same noun", "a word in common", "pattern", "WordNet")


def _only(*forms: str) -> dict[str, float]:
    """Weights that take just the phrases of these forms for anaphors."""
    return {"any phrase": -1.0} | {f"anaphor: {form}": 1.0 for form in forms}


TRIVIAL: dict[type[Linker], dict[str, float]] = {
    Bridging: _only("definite"),  # to the nearest entity
    SplitAntecedents: _only("“we”", "“they”") | {"a person, for a pronoun": 1},
    DiscourseDeixis: _only("“this”", "“that”") | {"root in an earlier sentence": 1},
}


def against_trivial(kind: type[Linker]) -> Record:
    """By split, by whether the anaphors are given or have to be found, and by system."""
    systems = {"trivial": kind(weights=TRIVIAL[kind]), "ours": kind()}
    given = "nothing" if kind is DiscourseDeixis else "gold mentions and identity chains"
    record: Record = {"settings": _SETTINGS | {"split": "dev and test", "given": given}}
    for split in ("dev", "test"):
        keys = load("gum", split)
        record[split] = {
            setting: {
                name: measure(linker, keys, anaphors_given=setting == "given").as_dict()
                for name, linker in systems.items()
            }
            for setting in ("given", "found")
        }
    return record


def other_anaphora() -> Record:
    """GUM links very few of these, and nothing here is tuned, so all its splits are pooled."""
    keys = [key for split in ("train", "dev", "test") for key in load("gum", split)]
    # Modjeska et al.'s baseline: the nearest phrase with the same noun, or else just the nearest.
    systems = {"trivial": OtherAnaphora(weights={"same noun": 1}), "ours": OtherAnaphora()}
    record = {name: measure(s, keys, anaphors_given=True).as_dict() for name, s in systems.items()}
    return record | {"settings": _SETTINGS | {"split": "all", "given": "chains and anaphors"}}


def _bridging_with(is_kept: Callable[[str], bool]) -> Bridging:
    class Ablated(Bridging):
        def candidate_features(self, *arguments: Any, **options: Any) -> Iterator[str]:
            return filter(is_kept, super().candidate_features(*arguments, **options))

    return Ablated()


def bridging_knowledge() -> Record:
    """Each source of knowledge in turn, trained afresh, with the anaphors given."""
    train, dev = load("gum", "train"), load("gum", "dev")
    record: Record = {"settings": _SETTINGS | {"split": "dev", "given": "chains and anaphors"}}
    for count, name in [(0, "salience"), (2, "words"), (3, "patterns"), (4, "wordnet")]:
        linker = _bridging_with(partial(_lacks, _LEXICAL[count:])).fit(train)
        record[name] = measure(linker, dev, anaphors_given=True).as_dict()
    return record


def _lacks(beginnings: tuple[str, ...], feature: str) -> bool:
    return not feature.startswith(beginnings)


RUNS: dict[str, Callable[[], Record]] = {
    "bridging": partial(against_trivial, Bridging),
    "other-anaphora": other_anaphora,
    "split-antecedents": partial(against_trivial, SplitAntecedents),
    "discourse-deixis": partial(against_trivial, DiscourseDeixis),
    "bridging-knowledge": bridging_knowledge,
    **languages.RUNS,
}
SLOW_RUNS = {"bridging-knowledge", "other-anaphora", *languages.SLOW_RUNS}
