"""Scorers: partitions in, counts out. The *key* is the answer, and the *response* is a system's."""

from coreflib.metrics.agreement import alpha, kappa, pairwise_f1
from coreflib.metrics.bcubed import b_cubed
from coreflib.metrics.blanc import blanc
from coreflib.metrics.ceaf import ace_value, ceaf, ceaf_e, ceaf_m
from coreflib.metrics.counts import Score
from coreflib.metrics.lea import lea
from coreflib.metrics.muc import muc
from coreflib.metrics.other_anaphora import bridging_scores, deixis_layer, split_antecedent_score
from coreflib.metrics.scoring import Report, mention_detection, score

__all__ = [
    "Report",
    "Score",
    "ace_value",
    "alpha",
    "b_cubed",
    "blanc",
    "bridging_scores",
    "ceaf",
    "ceaf_e",
    "ceaf_m",
    "deixis_layer",
    "kappa",
    "lea",
    "mention_detection",
    "muc",
    "pairwise_f1",
    "score",
    "split_antecedent_score",
]
