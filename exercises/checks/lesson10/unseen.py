"""Lesson 10's inputs for grading, which no notebook shows."""

from ..inputs import invented, some_entities

GENERATORS = {
    "labels": invented(lambda r: (some_entities(r, range(3)),)),
}
