"""Resolvers that learn from unlabelled text, by treating the partition as a hidden variable."""

from coreflib.models.unsupervised.haghighi_klein import EntitySampler, HaghighiKlein
from coreflib.models.unsupervised.partition_em import PartitionEM
from coreflib.models.unsupervised.poon_domingos import MarkovNetwork, PoonDomingos

__all__ = ["EntitySampler", "HaghighiKlein", "MarkovNetwork", "PartitionEM", "PoonDomingos"]
