"""The answers in words, which a person has to mark: all the text that was not handed out."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz, process

from coreflib.course.grading.notebooks import PLACEHOLDER, Notebook

ALIKE = 75  # per cent; a question may have been reworded since the student's release
_GIVEN = re.compile(r"#.*|(?s:.*)\?")  # a heading, or a question


class Written(NamedTuple):
    """A question, and what one student wrote below it."""

    assignment: str
    question: str
    answer: str


def handout(notebooks: Sequence[Notebook], is_blank: bool = False) -> dict[str, bool]:
    """The text cells that were handed out, and whether each asks for an answer in words.

    We never see the blank of an instructor's own notebook. It is what most of the class's share.
    """
    texts = [[text for text in each.texts if not text.is_code] for each in notebooks]
    pairs = [pair for each in texts for pair in pairwise(each)]
    questions = {one.source for one, other in pairs if other.is_answer and not one.is_answer}
    answers = {text.source for each in texts for text in each if text.is_answer}
    counts = Counter(source for each in texts for source in {text.source for text in each})
    given = {source for source, count in counts.items() if count > len(texts) / 2} - answers
    if len(texts) == 1 and not is_blank:  # with nothing to compare, rather show too much
        given = {source for source in given if source in questions or _GIVEN.fullmatch(source)}
    return {
        source: source in questions or source.endswith("?") for source in sorted(given) if source
    }


def written_answers(notebook: Notebook, title: str, given: dict[str, bool]) -> list[Written]:
    """What the student added, wherever they typed it, under the last cell that was handed out."""
    answers: dict[str, list[str]] = {}
    missing = sorted(given.keys() - {text.source for text in notebook.texts})
    question = ""
    for source, is_answer, is_code in notebook.texts:
        if is_code and not (is_answer or given.get(question)):
            continue
        if source in given:
            question, source = source, ""
        elif not is_code and not is_answer and (original := _original(source, missing)):
            question, source = original, _added(source, original)
        if is_answer or source:
            answers.setdefault(question, []).append(source.replace(PLACEHOLDER, "").strip())
    return [Written(title, asked, "\n\n".join(filter(None, answers[asked]))) for asked in answers]


def _original(source: str, given: list[str]) -> str:
    """The text that was handed out in this cell, if the cell is not the student's own."""
    closest = process.extractOne(source, given, scorer=fuzz.ratio, score_cutoff=ALIKE)
    within = (text for text in given if text in source)
    return max(within, key=len, default=closest[0] if closest else "")


def _added(source: str, original: str) -> str:
    """What was typed into a cell. If that replaced some of its words, the whole cell."""
    if original in source:
        return "\n\n".join(part.strip() for part in source.split(original, 1)).strip()
    old, new = original.split(), source.split()
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    is_reworded = all(
        kind != "insert" and last - first <= end - start and "__" not in "".join(old[start:end])
        for kind, start, end, first, last in changes
    )
    return "" if is_reworded else source
