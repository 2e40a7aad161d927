"""Lesson 14, Comparing systems fairly."""
