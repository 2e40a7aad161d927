"""The scripts behind the stored results in `datasets/results/`.

Each `lessonNN.py` declares its RUNS, and may name SLOW_RUNS and a SCOREBOARD among them. These
modules are imported through `coreflib.course.content`, and run by `python course.py results`.
"""
