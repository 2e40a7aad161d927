"""Weighted abduction: a sentence means its cheapest explanation, pronouns and all."""

from coreflib.rules.abduction.prover import Interpretation, Proof, interpret

__all__ = ["Interpretation", "Proof", "interpret"]
