"""Lesson 02, Mentions and constraints."""
