"""The answers in words, which a person has to mark."""

from typing import NamedTuple

from rapidfuzz import fuzz, process

from coreflib.course.grading.assignments import Assignment
from coreflib.course.grading.notebooks import Notebook

PLACEHOLDER = "*Write your answer here.*"
ALIKE = 75  # per cent; a question may have been reworded since the student's release


class Written(NamedTuple):
    """A question, and what one student wrote below it."""

    assignment: str
    question: str
    answer: str


def written_answers(notebook: Notebook, assignment: Assignment) -> list[Written]:
    """The cells meant for answers and, in a lesson's notebook, any other text that was added."""
    given = [text.source for text in assignment.blank.texts if not text.is_answer]
    answers: dict[str, list[str]] = {}
    question = ""
    for source, is_answer in notebook.texts:
        if not is_answer and (original := _original(source, given)) is not None:
            question = original
            source = source.removeprefix(original) if source.startswith(original) else ""
        if is_answer or source:
            answers.setdefault(question, []).append(source.replace(PLACEHOLDER, "").strip())
    title = assignment.blank.path.stem or next(iter(assignment.answers)).partition(".")[0]
    return [Written(title, asked, "\n\n".join(parts).strip()) for asked, parts in answers.items()]


def _original(source: str, given: list[str]) -> str | None:
    """The text that was handed out in this cell, or None if the cell is the student's own."""
    if not given:
        return source
    closest = process.extractOne(source, given, scorer=fuzz.ratio, score_cutoff=ALIKE)
    return next(filter(source.startswith, given), closest[0] if closest else None)
