"""A resolver's settings as plain data, in which a part goes by its name in the catalogue."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator

from coreflib import catalogue
from coreflib.errors import CoreflibError
from coreflib.learning.saving import LEARNERS


def encode_setting(value: Any) -> Any:
    """A setting as JSON can hold it."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Path):
        return str(value.resolve())
    if isinstance(value, list | tuple):
        return list(map(encode_setting, value))
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {"mapping": {key: encode_setting(inner) for key, inner in value.items()}}
    for name, learner in LEARNERS.items():
        if type(value) is learner:
            return {"learner": name, "settings": _changed_settings(value)}
    if isinstance(value, BaseEstimator):
        entry = entry_for(type(value))
        return {"kind": entry.kind, "name": entry.name, "settings": _changed_settings(value)}
    entry = entry_for(value)
    return {"kind": entry.kind, "name": entry.name}


def _changed_settings(part: BaseEstimator) -> Any:
    default = type(part)().get_params(deep=False)
    return encode_setting({k: v for k, v in part.get_params(deep=False).items() if v != default[k]})


def decode_setting(value: Any) -> Any:
    """The setting that `encode_setting` described."""
    if isinstance(value, list):
        return tuple(map(decode_setting, value))
    if not isinstance(value, dict):
        return value
    if "mapping" in value:
        return {key: decode_setting(inner) for key, inner in value["mapping"].items()}
    if "learner" in value:
        return LEARNERS[value["learner"]](**decode_setting(value["settings"]))
    part = catalogue.look_up(value["kind"], value["name"])
    return part(**decode_setting(value["settings"])) if "settings" in value else part


def entry_for(part: Any) -> catalogue.Method:
    """The catalogue's entry for a class or a function."""
    for method in catalogue.methods():
        if method.load() is part:
            return method
    raise CoreflibError(f"Cannot save {part!r}: only the library's own parts can be loaded again.")
