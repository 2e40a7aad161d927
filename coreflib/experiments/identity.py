"""A digest of everything that a run depends on, so that a cached result is never a stale one.

Data counts by its content, the library by its source, and what it builds on by its version. Any
other code may read a file, the environment or the clock, so a run that has some gets no digest.
"""

import copyreg
import sys
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache
from importlib import metadata
from os.path import exists
from pathlib import Path, PurePath
from types import FunctionType, MappingProxyType
from typing import Any

from coreflib.caching import fingerprint
from coreflib.document import Document

_IMPORTS = ("numpy", "scipy", "sklearn", "nltk", "rapidfuzz", "spacy", "torch", "transformers")
_PACKAGES = (*_IMPORTS, "scikit-learn", "en_core_web_sm")
_TRUSTED = {"coreflib", *_IMPORTS, *sys.stdlib_module_names}
_MADE_AT_RUN_TIME = 1 << 9


class ForeignCode(Exception):
    """A value has a part that is not the library's."""


def identity(*values: Any) -> str:
    """A digest of values that are built wholly from the library's parts."""
    digests: dict[int, tuple[str, Any]] = {}  # holding each value keeps its id from being reused

    def digest(value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, str, bytes):
            return value
        if id(value) not in digests:
            digests[id(value)] = f"cycle {len(digests)}", value
            parts = [digest(part) for part in _parts(value)]
            parts = sorted(parts, key=repr) if type(value) in (set, frozenset) else parts
            digests[id(value)] = fingerprint(type(value).__name__, parts), value
        return (digests[id(value)][0],)

    return fingerprint(digest(values))


def library_identity() -> str | None:
    """The library in this process, or None if its source has changed since it was imported."""
    is_current = _source() == _IMPORTED_SOURCE
    return fingerprint(_IMPORTED_SOURCE, sys.version, _versions()) if is_current else None


def _parts(value: Any) -> list[Any]:
    """What makes a value what it is."""
    if type(value) in (list, tuple, set, frozenset):
        return list(value)
    if type(value) in (dict, MappingProxyType):
        return [part for item in value.items() for part in item]
    if isinstance(value, Document):  # its fields are plain data, and it caches others
        content = [getattr(value, field.name) for field in fields(value) if field.compare]
        return [fingerprint(content, value.origin.format)]
    if isinstance(value, type):
        if getattr(sys.modules.get(value.__module__), value.__name__, value) is not value:
            raise ForeignCode  # it was replaced, or its module was reloaded
        for kind in value.__mro__:
            if kind.__module__ == "builtins" and kind.__flags__ & _MADE_AT_RUN_TIME:  # by exec
                raise ForeignCode
            _check(kind.__module__, vars(kind).values())
        return [value.__module__, value.__qualname__]
    if isinstance(value, FunctionType):
        _check(_home(value))
        bound = [cell.cell_contents for cell in value.__closure__ or ()]
        place = _home(value), value.__qualname__, value.__code__.co_firstlineno
        return [*place, value.__defaults__, value.__kwdefaults__, bound]
    if hasattr(type(value), "cache_info"):
        return [value.__wrapped__]
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    except TypeError as error:  # such as a module, a lock or an open file
        raise ForeignCode from error
    parts = [list(part) if isinstance(part, Iterator) else part for part in recipe]
    return [type(value), *parts]


def names_a_file(settings: Iterable[Any]) -> bool:
    """Whether a setting points at something on disk, which may change under the same name."""
    return any(
        names_a_file(each) if isinstance(each, list | tuple) else _is_file(each)
        for each in settings
    )


def _is_file(setting: Any) -> bool:
    return isinstance(setting, PurePath) or (isinstance(setting, str) and exists(setting))  # noqa: PTH110


def _check(module: str, members: Iterable[Any] = ()) -> None:
    """Refuse someone else's module, or one of ours into which their code has been put."""
    homes = [module]
    if module.startswith("coreflib."):
        for member in [*members, *vars(sys.modules[module]).values()]:
            function = getattr(member, "__func__", getattr(member, "fget", member))
            homes += [_home(function)] if isinstance(function, FunctionType) else []
    if not all(home.partition(".")[0] in _TRUSTED for home in homes):
        raise ForeignCode


def _home(function: FunctionType) -> str:
    """The module that a function was written in, which a decorator may hide from `__module__`."""
    return function.__globals__.get("__name__", "")


@cache
def _versions() -> list[str]:
    return [found.version for name in _PACKAGES for found in metadata.distributions(name=name)]


def _source() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*.*"))
    ours = (path for path in files if not {"__pycache__", "_bundled"} & set(path.parts))
    return fingerprint([path.read_bytes() for path in ours if path.is_file()])


_IMPORTED_SOURCE = _source()
