"""Saving a resolver as JSON, and loading it. `docs/formats.md` describes the file.

The file holds only names from the catalogue and plain data, so loading it runs nobody's code, and
it outlives the version of scikit-learn that trained it. A network's weights go in as safetensors.

A resolver's settings as plain data, in which a part goes by its name in the catalogue.

A model with a network is saved as safetensors, with its JSON in the file's header.
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Mapping
from importlib.util import find_spec
from io import BytesIO
from numbers import Real
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator

from coreflib import catalogue
from coreflib.errors import NO_NEURAL_EXTRA, CoreflibError, MissingResource
from coreflib.files import MAX_FILE_BYTES, decode, read_bytes, write_bytes
from coreflib.learning.saving import LEARNERS
from coreflib.mentions import MentionDetector
from coreflib.models.mention_pair import MentionPair
from coreflib.resolver import Resolver

# MERGED models.saved_settings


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


# MERGED models.neural.tensor_files

_KEY = "coreflib"


def is_tensor_file(data: bytes) -> bool:
    """Such a file opens with its header's length in eight bytes. Text has no run of zero bytes."""
    return data[5:9] == b"\0\0\0{"


def pack(text: str, tensors: dict[str, Any]) -> bytes:
    """The bytes of a file with this text and these arrays."""
    from safetensors.numpy import save

    return save(tensors, metadata={_KEY: text})


def unpack(data: bytes) -> tuple[str, dict[str, Any]]:
    """What `pack` was given. The text is empty if the file is damaged, or is someone else's."""
    if find_spec("safetensors") is None:
        raise MissingResource(NO_NEURAL_EXTRA)
    from safetensors import SafetensorError
    from safetensors.numpy import load

    try:
        tensors = load(data)
    except (SafetensorError, KeyError, TypeError):  # the last two for types that NumPy lacks
        return "", {}
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    return (header.get("__metadata__") or {}).get(_KEY, ""), tensors


# MERGED models.storage

FORMAT, VERSION = "coreflib-model", 2


def save_model(model: Resolver, path: str | Path) -> None:
    """Save a resolver that is made of the library's own parts. A `.gz` file is compressed."""
    if hasattr(model, "trained"):  # the default, which stands for a trained model
        model = model.trained
    if not model.is_ready:
        raise CoreflibError("This model is not trained. Call fit(documents) before saving it.")
    is_pair_model, settings = type(model) is MentionPair, model.get_params(deep=False)
    content: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "model": "mention-pair" if is_pair_model else entry_for(type(model)).name,
        "settings": {name: encode_setting(value) for name, value in settings.items()},
        "learned": model.learned() if model.needs_training else None,
    }
    if hasattr(model, "detector_"):
        content["detector"] = model.detector_.as_data()
    if model.trained_on:
        content["trained_on"] = model.trained_on
    tensors = (content["learned"] or {}).pop("tensors", {})
    content = json.loads(json.dumps(content))
    content["checksum"] = _checksum(content, tensors)
    text = json.dumps(content, separators=(",", ":")) + "\n"
    data = pack(text, tensors) if tensors else text.encode("ascii")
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
    if is_tensor_file(data):
        return unpack(data)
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
    settings = {setting: decode_setting(value) for setting, value in content["settings"].items()}
    for setting, default in model.get_params(deep=False).items():
        if isinstance(default, Real) and not isinstance(settings.get(setting), Real | None):
            raise CoreflibError(f"{setting} is not a number")
    model.set_params(**settings)
    if model.needs_training:
        model.restore(content["learned"] | {"tensors": tensors} if tensors else content["learned"])
        model.fitted_ = True
    if "detector" in content or not model.is_ready:
        model.detector_ = MentionDetector.from_data(content["detector"])
    model.trained_on_ = [str(digest) for digest in content.get("trained_on", [])]
    return model
