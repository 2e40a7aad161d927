"""Models that weigh whole clusters, and not only pairs."""

from coreflib.models.entity.clusters import CandidateClusters, left_to_right, quantify
from coreflib.models.entity.culotta import Culotta, mira_step
from coreflib.models.entity.daume_marcu import DaumeMarcu, daume_marcu_joint, learn_by_search
from coreflib.models.entity.entity_mention import ClusterRanker, EntityMention, luo, yang

__all__ = [
    "CandidateClusters",
    "ClusterRanker",
    "Culotta",
    "DaumeMarcu",
    "EntityMention",
    "daume_marcu_joint",
    "learn_by_search",
    "left_to_right",
    "luo",
    "mira_step",
    "quantify",
    "yang",
]
