"""Every method in the library, with its paper, its module and the lesson that teaches it.

The entries are in `catalogue.toml`. Features declare their own papers.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from coreflib.errors import unknown_name

__all__ = ["Method", "methods"]


@dataclass(frozen=True)
class Method:
    """One entry. `attribute` is its name within `module`."""

    name: str
    kind: str
    paper: str
    module: str
    attribute: str
    lesson: str

    def load(self) -> Any:
        """The class, function or feature itself."""
        return getattr(import_module(self.module), self.attribute)


def methods(kind: str | None = None) -> list[Method]:
    """The whole catalogue, or the methods of one kind."""
    kinds = [*dict.fromkeys(method.kind for method in _entries()), "feature"]
    if kind is None:
        return [method for each in kinds for method in methods(each)]
    if kind not in kinds:
        raise unknown_name("kind of method", kind, kinds)
    return [*_features()] if kind == "feature" else [m for m in _entries() if m.kind == kind]


def look_up(kind: str, name: str) -> Any:
    """The method of this kind and name."""
    by_name = {method.name: method for method in methods(kind)}
    if name not in by_name:
        raise unknown_name(kind, name, by_name)
    return by_name[name].load()


def resolvers() -> dict[str, Method]:
    """Whatever a model's name can stand for, in English or in another language."""
    return {m.name: m for m in methods("resolver") + methods("other-language-resolver")}


def feature_order() -> list[str]:
    """The names of the features, in the order in which `get_features` gives them."""
    return _tables()["feature-order"].split()


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _entries() -> list[Method]:
    entries = []
    for kind, table in _tables().items():
        for name, entry in table.items() if isinstance(table, dict) else ():
            module, attribute = f"coreflib.{entry['code']}".split(":")
            paper = entry.get("paper", "")
            entries.append(Method(name, kind, paper, module, attribute, entry["lesson"]))
    return sorted(entries, key=lambda method: method.lesson)


@cache
def _features() -> list[Method]:
    package = import_module("coreflib.features")
    entries = []
    for each in package.get_features():
        module, lesson = each.function.__module__, "07" if each in package.SOON_FEATURES else "08"
        entries.append(Method(each.name, "feature", each.paper, module, each.name, lesson))
    return entries
