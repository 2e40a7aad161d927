"""Lesson 06, precision first."""
