"""A course on coreference resolution, and the small library behind it.

result = coreflib.resolve("Ada met Grace. She thanked her.")
documents = coreflib.load("ontogum", split="dev")
coreflib.score([{"a", "b", "c"}], [{"a", "b"}, {"c"}])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coreflib.document import Document, Mention
from coreflib.errors import CoreflibError

if TYPE_CHECKING:
    from coreflib.corpora import load
    from coreflib.experiments import evaluate
    from coreflib.language import parse
    from coreflib.language.parsing import labelled
    from coreflib.metrics import score
    from coreflib.models import resolve

__version__ = "0.1.0"

__all__ = [
    "CoreflibError",
    "Document",
    "Mention",
    "evaluate",
    "labelled",
    "load",
    "parse",
    "resolve",
    "score",
]

# These bring in NumPy, scikit-learn or spaCy, so each is imported when it is first used.
_HOMES = {
    "evaluate": "experiments",
    "labelled": "language.parsing",
    "load": "corpora",
    "parse": "language",
    "resolve": "models",
    "score": "metrics",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'coreflib' has no attribute {name!r}")
    return getattr(import_module(f"coreflib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
