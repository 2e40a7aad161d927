"""Lesson 04, centering."""
