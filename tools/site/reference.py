"""The API reference, in Markdown, as that is what the docstrings are. Autodoc would misread it."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from tools.notebooks import ROOT
from tools.site.signatures import signature, written

Homes = dict[type, str]  # for each public class, the full name under which it is described

_KINDS: dict[type, str] = {classmethod: "classmethod", staticmethod: "staticmethod"}
_DOCTEST = r"^>>> .*(?:\n.+)*"
_CALLS = r"(?<=\n\n)(?:(?:\w+ = )?[\w.]+\(.*\)$\n?)+(?=\n|\Z)"  # a paragraph of nothing else
_EXAMPLE = re.compile(f"({_DOCTEST}|{_CALLS})", re.MULTILINE)
_CODE_OR_MARKUP = re.compile(r"(`[^`]+`|^ {4,}.*)|[<$]", re.MULTILINE)


def pages() -> dict[str, str]:
    """A page for each public module, and one called "index" that lists them."""
    modules = {name: import_module(name) for name in _public_modules()}
    homes: Homes = {}
    for module in modules.values():
        for name in module.__all__:
            if inspect.isclass(thing := getattr(module, name)):
                homes.setdefault(thing, f"{module.__name__}.{name}")
    rows = [f"| [{name}]({name}.md) | {_summary(module)} |" for name, module in modules.items()]
    index = [
        "# API reference\n\n[Library](../docs/library.md) says what stays stable.\n",
        *["| Module | Holds |", "|---|---|", *rows, ""],
        *["```{toctree}", ":hidden:", *modules, "```"],
    ]
    return {"index": "\n".join(index)} | {name: _page(modules[name], homes) for name in modules}


def _public_modules() -> list[str]:
    """Those with an `__all__`, found without importing the others: some of them need PyTorch."""
    return sorted(
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in ROOT.glob("coreflib/**/*.py")
        if re.search(r"^__all__\b", path.read_text(encoding="utf-8"), re.MULTILINE)
    )


def _page(module: ModuleType, homes: Homes) -> str:
    head = [f"# {module.__name__}", _directive("module", module.__name__), _prose(module)]
    return "\n\n".join([*head, *(_entry(module, name, homes) for name in module.__all__)])


def _entry(module: ModuleType, name: str, homes: Homes) -> str:
    thing, full_name = getattr(module, name), f"{module.__name__}.{name}"
    if inspect.isclass(thing):
        if homes[thing] == full_name:
            return _class(name, thing, homes)
        return f'<span id="{full_name}"></span>{{py:class}}`{homes[thing]}` is also offered here.'
    if inspect.isfunction(inspect.unwrap(thing)):
        return _directive("function", name + signature(thing), _prose(thing), _source(thing))
    if type(thing) in homes:
        return _directive("data", name, f"A {{py:class}}`~{homes[type(thing)]}`.")
    return _directive("data", name, f"`{textwrap.shorten(written(thing), 400)}`")


def _class(name: str, thing: type, homes: Homes) -> str:
    is_called = not issubclass(thing, Enum | BaseException) or "__init__" in vars(thing)
    heading = name + (signature(thing).rsplit(" -> ", 1)[0] if is_called else "")
    heading += f"\n:canonical: {thing.__module__}.{thing.__name__}"  # as signatures name it
    parts = [_prose(thing)]
    if issubclass(thing, Enum):
        parts.append(f"One of {', '.join(f'`{each.name}`' for each in thing)}.")
    if ancestor := next((each for each in thing.__mro__[1:] if each in homes), None):
        parts.append(f"A subclass of {{py:class}}`~{homes[ancestor]}`.")
    return _directive("class", heading, *parts, _source(thing), *_members(thing, ancestor))


def _members(owner: type, described: type | None) -> Iterator[str]:
    """Its public methods and properties, but for those that it has from a described ancestor."""
    ancestors = [each for each in owner.__mro__ if each not in (described or object).__mro__]
    for name in dict.fromkeys(name for each in ancestors if _is_ours(each) for name in vars(each)):
        if name.startswith("_") or name in getattr(owner, "__dataclass_fields__", ()):
            continue
        member = inspect.getattr_static(owner, name)
        if isinstance(member, property | cached_property):
            yield _directive("property", name, _prose(member))
        elif inspect.isroutine(member) and _is_ours(method := getattr(owner, name, None)):
            kind = _KINDS.get(type(member), "method")
            yield _directive(kind, name + signature(method), _prose(method))


def _directive(kind: str, heading: str, *paragraphs: str) -> str:
    fence = "~" * (4 if kind == "class" else 3)  # longer than those inside it
    return "\n\n".join([f"{fence}{{py:{kind}}} {heading}", *paragraphs, fence])


def _is_ours(thing: Any) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("coreflib")


def _source(thing: Any) -> str:
    path = Path(inspect.getfile(inspect.unwrap(thing))).resolve().relative_to(ROOT)
    return f"<small>Source: [{path.name}](../{path.as_posix()})</small>"


def _summary(module: ModuleType) -> str:
    return _prose(module).partition("\n")[0]


def _prose(thing: Any) -> str:
    """A docstring with its examples fenced, and with no tag or formula read into its words."""
    return "".join(
        f"```{'pycon' if part.startswith('>>>') else 'python'}\n{part.rstrip()}\n```\n"
        if index % 2
        else _CODE_OR_MARKUP.sub(lambda found: found[1] or "\\" + found[0], part)
        for index, part in enumerate(_EXAMPLE.split(inspect.getdoc(thing) or ""))
    )
