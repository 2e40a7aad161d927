"""Lesson 16, End-to-end neural models. Its exercises need NumPy alone."""
