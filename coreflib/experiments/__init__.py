"""Measuring resolvers, comparing them fairly, and finding out what they get wrong."""

from coreflib.experiments.comparing import compare, learning_curve
from coreflib.experiments.error_analysis import analyse_errors
from coreflib.experiments.evaluation import Evaluation, breakdown, evaluate
from coreflib.experiments.significance import Scoreboard, bootstrap, paired_test

__all__ = [
    "Evaluation",
    "Scoreboard",
    "analyse_errors",
    "bootstrap",
    "breakdown",
    "compare",
    "evaluate",
    "learning_curve",
    "paired_test",
]
