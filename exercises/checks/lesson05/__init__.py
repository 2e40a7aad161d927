"""Lesson 05, salience."""
