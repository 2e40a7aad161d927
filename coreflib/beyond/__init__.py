"""Anaphora other than identity: baselines that give links, where a resolver gives a partition."""

from coreflib.beyond.bridging import Bridging
from coreflib.beyond.deixis import DiscourseDeixis
from coreflib.beyond.measuring import measure
from coreflib.beyond.other import OtherAnaphora
from coreflib.beyond.plurals import SplitAntecedents

__all__ = ["Bridging", "DiscourseDeixis", "OtherAnaphora", "SplitAntecedents", "measure"]
