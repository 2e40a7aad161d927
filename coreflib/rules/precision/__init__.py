"""Resolvers that try their surest rules first, and may leave a mention unresolved."""

from coreflib.rules.precision.cogniac import CogNIAC
from coreflib.rules.precision.sieve import STANFORD_PASSES, Sieve, sift
from coreflib.rules.precision.vieira_poesio import VieiraPoesio, discourse_new_signs

__all__ = [
    "STANFORD_PASSES",
    "CogNIAC",
    "Sieve",
    "VieiraPoesio",
    "discourse_new_signs",
    "sift",
]
