"""Lesson 01's self-test."""

from coreflib.course.checking import Option, Question

QUIZ = [
    Question(
        "In “Each rower checked her oar”, what does “her” refer to?",
        [
            Option("One particular rower", "Which one? The sentence is about all of them in turn."),
            Option("No one person", "It is a bound variable, and ranges over the rowers.", True),
            Option("The whole crew", "Then it would be “their”, and they would share one oar."),
        ],
    ),
    Question(
        "A resolver learns from OntoNotes and is scored on GUM. What should you expect?",
        [
            Option("The same score", "Both are English, but they ask for different answers."),
            Option("It loses recall.", "GUM's key has singletons and predicates too.", True),
            Option("A higher score", "GUM has more mentions to find, and it will not try to."),
        ],
    ),
    Question(
        "Two labellings of a long text give the same answer for 95% of the pairs. They agree …",
        [
            Option("very well.", "Nearly every pair is unlinked, so 95% may be no feat at all."),
            Option("very badly.", "They may, but this figure cannot tell you."),
            Option("to a degree that we cannot tell.", "We need to know what chance gives.", True),
        ],
    ),
    Question(
        "What is wrong with linking every predicate to the phrase that it describes?",
        [
            Option(
                "Two different things can end up in one chain.",
                "A description can fit one thing today and another tomorrow.",
                True,
            ),
            Option("Predicates are too rare to matter.", "“X is a Y” is a very common sentence."),
            Option("A predicate is never a noun phrase.", "“A retired teacher” is one."),
        ],
    ),
]
