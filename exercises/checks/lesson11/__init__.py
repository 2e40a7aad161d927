"""Lesson 11, The entity-mention model."""
