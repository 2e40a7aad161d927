"""Pronoun resolvers that weigh many factors against each other."""

from coreflib.rules.salience.ge import Ge
from coreflib.rules.salience.lappin_leass import LappinLeass, pleonastic_pattern, salience
from coreflib.rules.salience.mitkov import (
    Mitkov,
    MitkovCombined,
    MitkovIntegrated,
    MitkovUncertainty,
    combine_certainties,
)

__all__ = [
    "Ge",
    "LappinLeass",
    "Mitkov",
    "MitkovCombined",
    "MitkovIntegrated",
    "MitkovUncertainty",
    "combine_certainties",
    "pleonastic_pattern",
    "salience",
]
