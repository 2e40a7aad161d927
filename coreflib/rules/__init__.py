"""Rule-based resolvers. Centering, salience and precision-first have their own packages."""

from coreflib.rules.baselines import StringMatch, ZeroResolver
from coreflib.rules.hobbs import Hobbs, hobbs_search
from coreflib.rules.hobbs_trees import hobbs_tree, is_np, is_s
from coreflib.rules.parallelism import Parallelism
from coreflib.rules.recency import Recency

__all__ = [
    "Hobbs",
    "Parallelism",
    "Recency",
    "StringMatch",
    "ZeroResolver",
    "hobbs_search",
    "hobbs_tree",
    "is_np",
    "is_s",
]
