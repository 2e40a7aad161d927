"""Which results may be ranked together: those on the same documents, in the same setting.

Parser mentions and learned mentions are both a system's own work, so they may meet. Gold mentions
are a part of the answer, and make the task an easier one (Stoyanov et al. 2009).
"""

from collections.abc import Mapping
from typing import Any

from coreflib.errors import CoreflibError
from coreflib.experiments.evaluation import Evaluation

SETTINGS = ("corpus", "split", "documents", "syntax", "singletons", "match", "scorer")


def check_comparable(evaluations: Mapping[str, Evaluation]) -> None:
    """Refuse evaluations that differ in anything but the system."""
    if not evaluations or not all(isinstance(each, Evaluation) for each in evaluations.values()):
        raise CoreflibError("Give at least one result, and only such as `evaluate` returns.")
    check_same_settings({name: each.settings for name, each in evaluations.items()})
    (first, model), *others = evaluations.items()
    for name, other in others:
        for key, its_key in zip(model.corpus, other.corpus, strict=True):
            if (key.words, key.chains) != (its_key.words, its_key.chains):
                raise CoreflibError(
                    f"These results cannot be compared: where {first} was scored on {key.name}, "
                    f"{name} had another text or key. Use the same documents, in the same order."
                )


def check_same_settings(settings: Mapping[str, Mapping[str, Any]]) -> None:
    """Refuse results, given by name, whose settings make them different tasks."""
    for setting in SETTINGS:
        _check_same(setting, {name: each[setting] for name, each in settings.items()})
    check_same_mentions({name: each["mentions"] for name, each in settings.items()})


def check_same_mentions(sources: Mapping[str, Any]) -> None:
    """Refuse gold mentions beside predicted ones."""
    kinds = {name: "gold" if source == "gold" else "predicted" for name, source in sources.items()}
    _check_same("mentions", kinds)


def _check_same(setting: str, values: Mapping[str, Any]) -> None:
    if len(set(values.values())) > 1:
        found = ", ".join(f"{value} for {name}" for name, value in values.items())
        raise CoreflibError(
            f"These results cannot be compared, because they differ in {setting}: {found}. "
            "Evaluate them all in one setting."
        )
