"""Refusing a bad setting, with an error that names it."""

from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

from coreflib.errors import CoreflibError, unknown_name


def at_least(least: int, setting: str, value: Any) -> int:
    """A setting that counts something, once it is known to be in range."""
    if not isinstance(value, Integral) or int(value) < least:
        raise CoreflibError(
            f"`{setting}` must be a whole number of {least} or more, not {value!r}."
        )
    return int(value)


def check_bounds(least: int = 1, /, **bounds: Any) -> None:
    """Refuse any setting that is not a whole number from `least` up."""
    for setting, value in bounds.items():
        at_least(least, setting, value)


def check_shares(**shares: Any) -> None:
    """Refuse any setting that is not a number above 0 and up to 1."""
    for name, share in shares.items():
        if not (isinstance(share, Real) and 0 < float(share) <= 1):
            raise CoreflibError(f"`{name}` must be above 0 and at most 1, not {share!r}.")


def check_choice(kind: str, name: Any, known: Collection[str]) -> None:
    """Refuse a name that is not among the known ones."""
    if name not in known:
        raise unknown_name(kind, name, known)


def check_names(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    """Refuse anything but a list of known names, for the setting that is the plural of `kind`."""
    if isinstance(names, str):
        raise CoreflibError(f"`{kind}s` must be a list, such as [{names!r}].")
    for name in names:
        check_choice(kind, name, known)
