"""Self-test questions. Each option unfolds to its explanation, with no need of a kernel."""

from collections.abc import Sequence
from typing import NamedTuple

from coreflib.course.checking import with_code
from coreflib.course.content import lesson
from coreflib.display.markup import GREEN, VERMILION, View, box


class Option(NamedTuple):
    """One answer, and why it is right or wrong."""

    text: str
    explanation: str
    is_right: bool = False


class Question(NamedTuple):
    """A question with one right option."""

    text: str
    options: Sequence[Option]


def quiz(number: str) -> View:
    """The self-test of a lesson, such as "03". Choose an answer, then click on it."""
    html, text = [], []
    for index, question in enumerate(lesson(number, "quiz").QUIZ, 1):
        html.append(
            f'<p style="margin:0.8em 0 0.2em"><b>{index}. {with_code(question.text)}</b></p>'
        )
        html += map(_folded, question.options)
        text += [f"{index}. {question.text}", *(f"   - {o.text}" for o in question.options)]
    return View("\n".join(html), "\n".join(text))


def _folded(option: Option) -> str:
    verdict, colour = ("✓ Yes.", GREEN) if option.is_right else ("✗ No.", VERMILION)
    explanation = box(f"{verdict} {with_code(option.explanation)}", colour)
    summary = f'<summary style="cursor:pointer">{with_code(option.text)}</summary>'
    return f'<details style="margin-left:1em">{summary}{explanation}</details>'
