"""Making training instances, and the learners that take them."""

from coreflib.learning.classifiers import boosted_trees, decision_tree, tree_rules
from coreflib.learning.instances import (
    all_pairs,
    entities_of,
    nearby_pairs,
    ng_cardie_instances,
    soon_instances,
)
from coreflib.learning.linear import (
    VotedPerceptron,
    WithIndicators,
    maximum_entropy,
    svm,
    voted_perceptron,
)
from coreflib.learning.memory import memory_based
from coreflib.learning.ripper import easy_positives, ripper, ripper_rules

__all__ = [
    "VotedPerceptron",
    "WithIndicators",
    "all_pairs",
    "boosted_trees",
    "decision_tree",
    "easy_positives",
    "entities_of",
    "maximum_entropy",
    "memory_based",
    "nearby_pairs",
    "ng_cardie_instances",
    "ripper",
    "ripper_rules",
    "soon_instances",
    "svm",
    "tree_rules",
    "voted_perceptron",
]
