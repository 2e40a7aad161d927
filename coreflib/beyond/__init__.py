"""Anaphora other than identity: baselines that give links, where a resolver gives a partition."""

from coreflib.beyond.baselines import Bridging, DiscourseDeixis, OtherAnaphora, SplitAntecedents
from coreflib.beyond.linker import measure

__all__ = ["Bridging", "DiscourseDeixis", "OtherAnaphora", "SplitAntecedents", "measure"]
