"""Lesson 13, Scoring a partition."""
