"""Lesson 01, Reference and corpora."""
