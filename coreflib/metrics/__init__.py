"""Scorers: partitions in, counts out. The *key* is the answer, and the *response* is a system's."""

from coreflib.metrics.ace import ace_value
from coreflib.metrics.agreement import alpha, kappa, pairwise_f1
from coreflib.metrics.bcubed import b_cubed
from coreflib.metrics.blanc import blanc
from coreflib.metrics.bridging import bridging_scores
from coreflib.metrics.ceaf import ceaf, ceaf_e, ceaf_m
from coreflib.metrics.counts import Score
from coreflib.metrics.deixis import deixis_layer
from coreflib.metrics.detection import mention_detection
from coreflib.metrics.lea import lea
from coreflib.metrics.muc import muc
from coreflib.metrics.report import Report
from coreflib.metrics.scoring import score
from coreflib.metrics.split_antecedents import split_antecedent_score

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
