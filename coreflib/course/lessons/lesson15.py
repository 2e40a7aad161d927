"""Lesson 15, Learning with fewer labels."""

from collections.abc import Callable
from typing import Any

from coreflib.course.exercises import Exercise
from coreflib.course.quizzes import Question

EXERCISES: dict[str, Exercise] = {}
QUIZ: list[Question] = []
RUNS: dict[str, Callable[[], Any]] = {}
SLOW_RUNS: set[str] = set()
