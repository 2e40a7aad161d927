"""Lesson 18, Beyond identity and English."""
