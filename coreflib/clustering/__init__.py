"""From pair scores to a partition. Nothing here sees any text."""

from coreflib.clustering.bell_tree import BellTree
from coreflib.clustering.best_cut import BestCut
from coreflib.clustering.linking import (
    Clustering,
    PairScores,
    Step,
    aggressive_merge,
    best_first,
    cardie_wagstaff,
    closest_first,
    klenner_ailloud,
)
from coreflib.clustering.optimal import (
    TransitiveILP,
    correlation_clustering,
    dempster_shafer,
    heaviest_partition,
    partition_probabilities,
)

__all__ = [
    "BellTree",
    "BestCut",
    "Clustering",
    "PairScores",
    "Step",
    "TransitiveILP",
    "aggressive_merge",
    "best_first",
    "cardie_wagstaff",
    "closest_first",
    "correlation_clustering",
    "dempster_shafer",
    "heaviest_partition",
    "klenner_ailloud",
    "partition_probabilities",
]
