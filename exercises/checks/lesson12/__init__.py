"""Lesson 12, Ranking models."""
