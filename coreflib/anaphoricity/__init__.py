"""Deciding which phrases need an antecedent at all."""

from coreflib.anaphoricity.discourse_new import (
    AnaphoricityClassifier,
    BeanRiloff,
    LabelPropagation,
)
from coreflib.anaphoricity.pleonastic import Bergsma, Evans, paice_husk_pattern

__all__ = [
    "AnaphoricityClassifier",
    "BeanRiloff",
    "Bergsma",
    "Evans",
    "LabelPropagation",
    "paice_husk_pattern",
]
