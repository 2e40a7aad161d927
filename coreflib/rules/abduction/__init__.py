"""Weighted abduction: a sentence means its cheapest explanation, pronouns and all."""

from coreflib.rules.abduction.proofs import Interpretation, Proof
from coreflib.rules.abduction.prover import interpret

__all__ = ["Interpretation", "Proof", "interpret"]
