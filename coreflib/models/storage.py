"""Saving a resolver as JSON, and loading it. `docs/formats.md` describes the file.

The file holds only names from the catalogue and plain data, so loading it runs nobody's code, and
it outlives the version of scikit-learn that trained it. A network's weights go in as safetensors.
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Mapping
from io import BytesIO
from numbers import Real
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator

from coreflib import catalogue
from coreflib.errors import CoreflibError, MissingResource
from coreflib.files import MAX_FILE_BYTES, decode, read_bytes, write_bytes
from coreflib.learning.saving import LEARNERS
from coreflib.mentions.learned import MentionDetector
from coreflib.models.mention_pair import MentionPair
from coreflib.models.neural import tensor_files
from coreflib.resolver import Resolver

FORMAT, VERSION = "coreflib-model", 2


def save_model(model: Resolver, path: str | Path) -> None:
    """Save a resolver that is made of the library's own parts. A `.gz` file is compressed."""
    if hasattr(model, "trained"):  # the default, which stands for a trained model
        model = model.trained
    if not model.is_ready:
        raise CoreflibError("This model is not trained. Call fit(documents) before saving it.")
    is_pair_model = type(model) is MentionPair
    content: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "model": "mention-pair" if is_pair_model else _entry_for(type(model)).name,
        "settings": {name: _encode(value) for name, value in model.get_params(deep=False).items()},
        "learned": model.learned() if model.needs_training else None,
    }
    if hasattr(model, "detector_"):
        content["detector"] = model.detector_.as_data()
    tensors = (content["learned"] or {}).pop("tensors", {})
    content = json.loads(json.dumps(content))
    content["checksum"] = _checksum(content, tensors)
    text = json.dumps(content, separators=(",", ":")) + "\n"
    data = tensor_files.pack(text, tensors) if tensors else text.encode("ascii")
    write_bytes(Path(path), gzip.compress(data, mtime=0) if _is_compressed(path) else data)


def load_model(path: str | Path) -> Resolver:
    """Load a resolver that `save_model` or `coreflib train` wrote."""
    try:
        text, tensors = _read(Path(path))
        content = json.loads(text)
    except (json.JSONDecodeError, RecursionError, EOFError, gzip.BadGzipFile, zlib.error):
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise CoreflibError(f"{path}: not a coreflib model, or cut short. Train it again.")
    try:
        if content["version"] <= VERSION:
            model = _build(content, tensors)
            if content["version"] > 1 and content["checksum"] != _checksum(content, tensors):
                raise CoreflibError("what it learned does not match its checksum")
            return model
    except MissingResource:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise CoreflibError(f"{path}: this model is damaged ({error}). Train it again.") from None
    raise CoreflibError(f"{path}: saved by a newer coreflib. Upgrade coreflib to read it.")


def _is_compressed(path: str | Path) -> bool:
    return Path(path).suffix == ".gz"


def _read(path: Path) -> tuple[str, dict[str, Any]]:
    data = read_bytes(path)
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_FILE_BYTES)
    if tensor_files.is_tensor_file(data):
        return tensor_files.unpack(data)
    return decode(data, str(path)), {}


def _checksum(content: dict[str, Any], tensors: dict[str, Any]) -> str:
    """Of what was learned, but not of the settings, which a user may want to edit."""
    learned = json.dumps([content["learned"], content.get("detector")], sort_keys=True)
    weights = b"".join(tensors[name].tobytes() for name in sorted(tensors))
    return hashlib.sha256(learned.encode("ascii") + weights).hexdigest()


def _build(content: dict[str, Any], tensors: dict[str, Any]) -> Resolver:
    name = content["model"]
    kind = catalogue.resolvers()[name].kind if name in catalogue.resolvers() else "resolver"
    model = MentionPair() if name == "mention-pair" else catalogue.look_up(kind, name)()
    settings = {setting: _decode(value) for setting, value in content["settings"].items()}
    for setting, default in model.get_params(deep=False).items():
        if isinstance(default, Real) and not isinstance(settings.get(setting), Real | None):
            raise CoreflibError(f"{setting} is not a number")
    model.set_params(**settings)
    if model.needs_training:
        model.restore(content["learned"] | {"tensors": tensors} if tensors else content["learned"])
        model.fitted_ = True
    if "detector" in content or not model.is_ready:
        model.detector_ = MentionDetector.from_data(content["detector"])
    return model


def _encode(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Path):
        return str(value.resolve())
    if isinstance(value, list | tuple):
        return list(map(_encode, value))
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {"mapping": {key: _encode(inner) for key, inner in value.items()}}
    for name, learner in LEARNERS.items():
        if type(value) is learner:
            return {"learner": name, "settings": _changed_settings(value)}
    if isinstance(value, BaseEstimator):
        entry = _entry_for(type(value))
        return {"kind": entry.kind, "name": entry.name, "settings": _changed_settings(value)}
    entry = _entry_for(value)
    return {"kind": entry.kind, "name": entry.name}


def _changed_settings(part: BaseEstimator) -> Any:
    default = type(part)().get_params(deep=False)
    return _encode({k: v for k, v in part.get_params(deep=False).items() if v != default[k]})


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_decode, value))
    if not isinstance(value, dict):
        return value
    if "mapping" in value:
        return {key: _decode(inner) for key, inner in value["mapping"].items()}
    if "learner" in value:
        return LEARNERS[value["learner"]](**_decode(value["settings"]))
    part = catalogue.look_up(value["kind"], value["name"])
    return part(**_decode(value["settings"])) if "settings" in value else part


def _entry_for(part: Any) -> catalogue.Method:
    for method in catalogue.methods():
        if method.load() is part:
            return method
    raise CoreflibError(f"Cannot save {part!r}: only the library's own parts can be loaded again.")
