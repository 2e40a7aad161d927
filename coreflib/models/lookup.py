"""Turning a model's name, or a saved model's path, into a resolver."""

from pathlib import Path

from coreflib import catalogue
from coreflib.errors import unknown_name
from coreflib.models.storage import load_model
from coreflib.resolver import Resolver


def get_model(model: str | Path | Resolver) -> Resolver:
    """A new resolver from the catalogue, or one from a file. A resolver is returned as it is."""
    if isinstance(model, Resolver):
        return model
    names = catalogue.resolvers()
    if isinstance(model, str) and model in names:
        return names[model].load()()
    if isinstance(model, Path) or (isinstance(model, str) and _looks_like_file(model)):
        return load_model(model)
    raise unknown_name("model", model, names)


def _looks_like_file(name: str) -> bool:
    return "." in name or Path(name).name != name or Path(name).is_file()
