"""Lesson 07, The mention-pair model."""
