"""Weighted abduction: a sentence means its cheapest explanation, pronouns and all."""

from coreflib.rules.abduction.prover import Interpretation, interpret

__all__ = ["Interpretation", "interpret"]
