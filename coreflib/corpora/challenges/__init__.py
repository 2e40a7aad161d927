"""Challenge sets, which ask about one pronoun at a time: their items, and their files."""

from pathlib import Path

from coreflib.corpora.challenges import gap, winobias, wsc
from coreflib.corpora.challenges.items import Item, families
from coreflib.errors import FormatError
from coreflib.files import read_text

__all__ = ["READERS", "Item", "families", "read_items"]

READERS = {"gap": gap.read, "winobias": winobias.read, "wsc": wsc.read}


def read_items(path: Path, challenge: str) -> list[Item]:
    """The items of a file that is laid out like this challenge's own."""
    items = list(READERS[challenge](read_text(path), str(path)))
    if not items:
        raise FormatError(str(path), 1, f"this file has no {challenge} items.")
    return items
