"""Choosing training instances by learning which of them are easy."""

import numpy as np

from coreflib.arrays import Array
from coreflib.errors import CoreflibError
from coreflib.learning.rule_induction import Ripper
from coreflib.learning.rule_lists import matches


def easy_positives(rows: Array, labels: Array, anaphors: Array) -> Array:
    """Which instances to keep: the negatives, and each anaphor's easiest positives.

    POS-SELECT, of Ng & Cardie (2002, EMNLP). An anaphor needs only one antecedent, so we need not
    learn its hard ones. Run RIPPER and take its best rule. The positives that this covers are easy,
    and their anaphors are done with. Repeat on the other anaphors, until no rule is found. Use it
    with instances that offer a choice of antecedents, such as `nearby_pairs`.

    Departures: the paper's chosen rules are its classifier, whereas we hand the instances on to any
    learner. Its best rule is RIPPER's first, and ours the one of highest smoothed precision. Its
    selection of negatives and its error-driven pruning are left out.
    """
    rows, labels, anaphors = np.asarray(rows), np.asarray(labels, dtype=bool), np.asarray(anaphors)
    kept, left = ~labels, np.arange(len(labels))
    while labels[left].any() and not labels[left].all():
        open_rows, open_labels = rows[left], labels[left]
        rules = Ripper(random_state=0).fit(open_rows, open_labels).model_.rules
        if not rules:
            break
        covers = (matches(rule, open_rows) for rule in rules)
        best = max(covers, key=lambda cover: (open_labels[cover].sum() + 1) / (cover.sum() + 2))
        easy = left[best & open_labels]
        if not len(easy):
            break
        kept[easy] = True
        left = left[~np.isin(anaphors[left], anaphors[easy])]
    if not labels[kept].any():
        raise CoreflibError("No rule finds any easy positives. Add documents or features.")
    return kept
