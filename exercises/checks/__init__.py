"""A folder for each lesson, with its `checks`, its `unseen` cases and its `quiz`.

These modules are imported through `coreflib.course.content`. `coreflib init` does not copy them.
"""
