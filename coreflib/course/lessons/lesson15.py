"""Lesson 15, Learning with fewer labels."""

from coreflib.course.lessons import fewer_label_studies

EXERCISES = {}
QUIZ = []
RUNS = fewer_label_studies.RUNS
