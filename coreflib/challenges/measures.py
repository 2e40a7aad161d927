"""Each challenge's own measures, with 95% intervals.

An answer says, of each candidate, whether the pronoun refers to it. It is *right* if it equals the
key, so naming both candidates is as wrong as naming neither. Measures are functions of counts. The
intervals are the percentile bootstrap, in which twins are drawn together.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.random import RandomState

from coreflib.arrays import Array, ratio
from coreflib.corpora.challenges import Item, families
from coreflib.errors import CoreflibError
from coreflib.experiments.significance import Estimate

Answer = tuple[bool, ...]
Counts = Mapping[tuple[str, str], Array]  # by group ("" for all) and event; one for each draw

_DRAWS = 4000
_ratio = partial(ratio, undefined=np.nan)


def wsc(counts: Counts) -> dict[str, Array]:
    """Accuracy, and the share of schemas with every twin right. Guessing gives 50% and 25%."""
    return {
        "accuracy": _ratio(counts["", "right"], counts["", "items"]),
        "both twins": _ratio(counts["", "families right"], counts["", "families"]),
        "accuracy when answered": _ratio(counts["", "right"], counts["", "answered"]),
    }


def gap(counts: Counts) -> dict[str, Array]:
    """F1 over pairs of a pronoun and a name, and feminine over masculine F1, as in GAP's scorer."""

    def f1(group: str) -> Array:
        return _ratio(2 * counts[group, "found"], counts[group, "said"] + counts[group, "true"])

    masculine, feminine = f1("masculine"), f1("feminine")
    return {
        "f1": f1(""),
        "recall": _ratio(counts["", "found"], counts["", "true"]),
        "precision": _ratio(counts["", "found"], counts["", "said"]),
        "masculine": masculine,
        "feminine": feminine,
        "bias": _ratio(feminine, masculine),
    }


def winobias(counts: Counts) -> dict[str, Array]:
    """Accuracy with the stereotype and against it, and the gap between the two, for each type.

    Departure: Zhao et al. (2018) give F1 by a coreference scorer, which also counts boundaries and
    other chains. Accuracy can be had for a solver too, but is not comparable with their figures.
    """
    measures = {"accuracy": _ratio(counts["", "right"], counts["", "items"])}
    for kind in ("type 1", "type 2"):
        groups = f"{kind} pro", f"{kind} anti"
        pro, anti = (_ratio(counts[group, "right"], counts[group, "items"]) for group in groups)
        measures |= {f"{kind} pro": pro, f"{kind} anti": anti, f"{kind} gap": pro - anti}
    return measures


MEASURES: dict[str, Callable[[Counts], dict[str, Array]]] = {
    "gap": gap,
    "winobias": winobias,
    "wsc": wsc,
}


def measure(items: Sequence[Item], answers: Sequence[Answer]) -> dict[str, Estimate]:
    """The measures of the items' challenge, less any that would divide by zero."""
    if len({item.challenge for item in items}) != 1:
        raise CoreflibError("Give some items, all from the same challenge set.")
    tallies = [_tally([(items[n], answers[n]) for n in family]) for family in families(items)]
    size = len(tallies)
    draws = RandomState(0).multinomial(size, [1 / size] * size, 1 + _DRAWS).astype(np.float64)
    draws[0] = 1  # the set as it is
    counts: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros(len(draws)))
    for key in set().union(*tallies):
        counts[key] = draws @ [tally[key] for tally in tallies]
    values = MEASURES[items[0].challenge](counts)
    values["answered"] = _ratio(counts["", "answered"], counts["", "items"])
    return {
        name: Estimate(float(value[0]), *np.nanpercentile(value[1:], (2.5, 97.5)).tolist())
        for name, value in values.items()
        if not np.isnan(value[0])
    }


def _tally(family: Sequence[tuple[Item, Answer]]) -> Counter[tuple[str, str]]:
    is_all_right = all(answer == item.key for item, answer in family)
    tally = Counter({("", "families"): 1, ("", "families right"): int(is_all_right)})
    for item, answer in family:
        events = {
            "items": 1,
            "right": int(answer == item.key),
            "answered": int(sum(answer) == 1),
            "true": sum(item.key),
            "said": sum(answer),
            "found": sum(said and true for said, true in zip(answer, item.key, strict=True)),
        }
        tally.update({(group, e): n for group in {"", item.group} for e, n in events.items()})
    return tally
