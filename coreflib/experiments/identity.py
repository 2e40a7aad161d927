"""A digest of everything that a run depends on, so that a cached result is never a stale one.

Data counts by its content. Installed code counts by its name and version, and this library by its
source. Your own code counts by what it does: its instructions, and every function, class, module
and variable that they name. A file that your code reads while it runs does not count.
"""

import copyreg
import dis
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from dataclasses import fields
from functools import cache, cached_property
from importlib import import_module, metadata
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from coreflib.caching import fingerprint
from coreflib.document import Document

_INSTALLED = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
_PACKAGES = ("numpy", "scipy", "scikit-learn", "nltk", "rapidfuzz", "spacy", "en_core_web_sm")
_MADE_AT_RUN_TIME = 1 << 9
_BOOKKEEPING = frozenset(
    """__builtins__ __cached__ __dict__ __firstlineno__ __loader__ __slotnames__ __spec__
    __warningregistry__ __weakref__ _abc_impl""".split()  # noqa: SIM905
)


def identity(*values: Any) -> str:
    """A digest of some values. It raises an error if one of them cannot be pickled."""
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


def library_identity() -> str:
    """The library as it was imported and as it is now, for either may be running."""
    return fingerprint(_IMPORTED_SOURCE, _source(), sys.version, _versions())


def _parts(value: Any) -> list[Any]:
    """What makes a value what it is."""
    if type(value) in (list, tuple, set, frozenset):
        return list(value)
    if type(value) in (dict, MappingProxyType):
        return [part for item in value.items() for part in item]
    if isinstance(value, Document):  # its fields are plain data, and it caches others
        content = [getattr(value, field.name) for field in fields(value) if field.compare]
        return [fingerprint(content, value.origin.format)]
    if isinstance(value, ModuleType | type | FunctionType | CodeType):
        return _code_parts(value)
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return [value.func]
    if hasattr(type(value), "cache_info") or isinstance(value, staticmethod | classmethod):
        return [value.__wrapped__]
    reducer = copyreg.dispatch_table.get(type(value))
    recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _code_parts(code: ModuleType | type | FunctionType | CodeType) -> list[Any]:
    if isinstance(code, CodeType):
        return [
            code.co_code,
            code.co_consts,
            code.co_names,
            code.co_varnames,
            code.co_exceptiontable,
        ]
    if isinstance(code, ModuleType):
        return [_members(vars(code))] if _is_yours(code.__name__) else _name(code.__name__)
    if isinstance(code, type):
        is_from_exec = code.__module__ == "builtins" and code.__flags__ & _MADE_AT_RUN_TIME
        if is_from_exec or _is_yours(code.__module__):
            return [code.__qualname__, code.__bases__, _members(vars(code))]
        methods = [each for each in vars(code).values() if isinstance(each, FunctionType)]
        patches = [each for each in methods if _is_yours(_home(each))]
        return [*_name(code.__module__), code.__qualname__, code.__bases__, patches]
    bound = [cell.cell_contents for cell in code.__closure__ or ()]
    parts = [code.__qualname__, code.__code__, code.__defaults__, code.__kwdefaults__, bound]
    if _is_yours(_home(code)):
        return [*parts, vars(code), *_named_in(code.__code__, code.__globals__)]
    return [*parts, *_name(_home(code))]


def _named_in(code: CodeType, namespace: Mapping[str, Any]) -> Iterator[Any]:
    """The global variables that some code reads, and the modules that it imports."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in namespace:
            yield namespace[step.argval]
        elif step.opname == "IMPORT_NAME":
            yield import_module(step.argval)
        elif isinstance(step.argval, CodeType):
            yield from _named_in(step.argval, namespace)


def _members(namespace: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in namespace.items() if name not in _BOOKKEEPING}


def _home(function: FunctionType) -> str:
    """The module that a function was written in, which a decorator may hide from `__module__`."""
    return function.__globals__.get("__name__", "")


def _is_yours(module: str) -> bool:
    package = module.partition(".")[0]
    if package == "coreflib" or package in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return package == "__main__" or not file.startswith(_INSTALLED)


def _name(module: str) -> list[Any]:
    return [module, str(getattr(sys.modules.get(module.partition(".")[0]), "__version__", ""))]


@cache
def _versions() -> list[str]:
    return [found.version for name in _PACKAGES for found in metadata.distributions(name=name)]


def _source() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*.*"))
    ours = (path for path in files if not {"__pycache__", "_bundled"} & set(path.parts))
    return fingerprint([path.read_bytes() for path in ours if path.is_file()])


_IMPORTED_SOURCE = _source()
