"""What the notebooks call: checks, hints, quizzes and stored results."""

from coreflib.course.boards import disclosure_table, pronoun_table, scoreboard
from coreflib.course.checking import check, hint
from coreflib.course.quizzes import quiz
from coreflib.course.resources import available_features, corpus_or_classroom, neural_at_hand
from coreflib.course.results import recompute, stored

__all__ = [
    "available_features",
    "check",
    "corpus_or_classroom",
    "disclosure_table",
    "hint",
    "neural_at_hand",
    "pronoun_table",
    "quiz",
    "recompute",
    "scoreboard",
    "stored",
]
