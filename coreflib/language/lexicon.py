"""Short lists of English words, written for this library and kept in `wordlists/`."""

from functools import cache
from pathlib import Path


@cache
def words(*names: str) -> frozenset[str]:
    """The lower-case words of one or more lists."""
    paths = (Path(__file__).with_name("wordlists") / f"{name}.txt" for name in names)
    return frozenset(word for path in paths for word in path.read_text(encoding="utf-8").split())


def is_year(word: str) -> bool:
    """Whether a word is a number of four digits."""
    return len(word) == 4 and word.isdecimal()
