"""Lesson 08, Knowledge sources."""
