"""Lesson 10, Anaphoricity and joint inference."""
