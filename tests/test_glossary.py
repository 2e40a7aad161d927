"""The glossary sends a reader to lessons that really have the term."""

import re
from functools import cache
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def plain(text):
    return " ".join(text.replace("*", "").lower().split())


@cache
def prose_of(link):
    """What a notebook says, less its code. Exercises are made from the solutions' source."""
    path = re.sub(r"^\.\./(\w+)/(.*)\.ipynb$", r"../\1/source/\2.md", link)
    source = (DOCS / path.replace("../exercises", "../solutions")).read_text(encoding="utf-8")
    return plain(re.sub(r"```.*?```", "", source, flags=re.S))


def has_term(link, term):
    return re.search(rf"\b{re.escape(plain(term))}s?\b", prose_of(link)) is not None


def test_a_term_is_found_as_a_whole_word_of_the_prose():
    lesson = "../notebooks/00-start-here.ipynb"
    assert has_term(lesson, "anaphor")
    assert not any(has_term(lesson, term) for term in ("softmax", "anaph", "import"))


def test_every_linked_lesson_has_the_term():
    table = (DOCS / "glossary.md").read_text(encoding="utf-8").split("|---|---|---|\n")[1]
    missing = []
    for row in table.splitlines():
        term, links = row.split("**")[1], re.findall(r"\]\((.+?)\)", row)
        assert links, term
        missing += [(term, link) for link in links if not has_term(link, term)]
    assert table and missing == []
