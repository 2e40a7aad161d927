"""Rule-based resolvers. Centering, salience and precision-first have their own packages."""

from coreflib.rules.baselines import Parallelism, Recency, StringMatch, ZeroResolver
from coreflib.rules.hobbs import Hobbs, hobbs_search, hobbs_tree, is_np, is_s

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
