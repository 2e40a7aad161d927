"""Signatures and values, written the way that a reader would type them."""

import inspect
import re
from typing import Any

_QUALIFIED = re.compile(r"\b(?:[a-z_]\w*\.)+")
_LONGEST_DEFAULT = 60  # characters


class _Verbatim(str):
    """Text that a signature shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def signature(function: Any) -> str:
    """The parameters without `self`, and the type of the result."""
    found = inspect.signature(function)
    parameters = [
        each.replace(annotation=_type(each.annotation), default=_default(each.default))
        for each in found.parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(parameters, return_annotation=_type(found.return_annotation)))


def written(value: Any) -> str:
    """A value on one line, with each function as its name."""
    return " ".join(re.sub(r"<function (\S+) at \w+>", r"\1", repr(value)).split())


def _type(annotation: Any) -> Any:
    if annotation is inspect.Signature.empty:
        return annotation
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = re.sub(r"ForwardRef\('(.*?)'.*?\)", r"\1", text)
    text = re.sub(r"numpy\.ndarray\[(?:[^][]|\[[^][]*\])*\]", "numpy.ndarray", text)
    return _Verbatim(_QUALIFIED.sub(r"~\g<0>", text))  # Sphinx links it, and shows the last part


def _default(value: Any) -> Any:
    if value is inspect.Signature.empty:
        return value
    text = written(value)
    return _Verbatim(text if len(text) <= _LONGEST_DEFAULT and "<" not in text else "...")
