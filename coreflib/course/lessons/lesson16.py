"""Lesson 16, End-to-end neural models."""

from coreflib.course.lessons import neural_studies

RUNS = neural_studies.RUNS
SLOW_RUNS = set(RUNS)
