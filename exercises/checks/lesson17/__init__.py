"""Lesson 17, Hard cases and bias."""
