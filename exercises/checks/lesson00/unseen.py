"""Lesson 00's inputs for grading, which no notebook shows."""

from ..inputs import invented, some_chains

GENERATORS = {
    "antecedents": invented(lambda r: (some_chains(r, range(20)),)),
}
