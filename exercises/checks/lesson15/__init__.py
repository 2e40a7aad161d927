"""Lesson 15, Learning with fewer labels."""
