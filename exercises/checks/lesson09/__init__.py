"""Lesson 09, From pairs to partitions."""
