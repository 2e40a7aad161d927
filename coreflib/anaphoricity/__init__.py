"""Deciding which phrases need an antecedent at all."""

from coreflib.anaphoricity.discourse_new import (
    AnaphoricityClassifier,
    BeanRiloff,
    LabelPropagation,
    anaphoric_labels,
)
from coreflib.anaphoricity.pleonastic import Bergsma, Evans, paice_husk_pattern, pleonastic_labels

__all__ = [
    "AnaphoricityClassifier",
    "BeanRiloff",
    "Bergsma",
    "Evans",
    "LabelPropagation",
    "anaphoric_labels",
    "paice_husk_pattern",
    "pleonastic_labels",
]
