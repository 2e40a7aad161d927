"""Lesson 03, Hobbs."""
