"""How spans lie: two *cross* if they overlap and neither holds the other. One may have gaps."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

from coreflib.document import Mention

Label = TypeVar("Label")


def cross(one: Mention, other: Mention) -> bool:
    """Whether the two could not both be written in nested brackets."""
    overlap = one.start < other.end and other.start < one.end
    return overlap and not one.contains(other) and not other.contains(one)


def without_crossings(spans: Iterable[tuple[int, int, Label]]) -> list[tuple[int, int, Label]]:
    """The (start, end, label) spans that nest properly. Of two that cross, the earlier stays."""
    kept, open_ends = [], list[int]()
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_ends and open_ends[-1] <= span[0]:
            open_ends.pop()
        if not open_ends or span[1] <= open_ends[-1]:
            kept.append(span)
            open_ends.append(span[1])
    return kept


def properly_nested(mentions: Iterable[Mention]) -> list[Mention]:
    """The mentions in order, less any that crosses an earlier one, as in a tangled parse."""
    return [mention for _, _, mention in without_crossings((m.start, m.end, m) for m in mentions)]


def gaps_between(positions: Sequence[int]) -> tuple[tuple[int, int], ...]:
    """The gaps of a mention that has the words at these rising positions."""
    return tuple((left + 1, right) for left, right in pairwise(positions) if right > left + 1)
