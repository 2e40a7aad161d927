"""A model with a network is saved as safetensors, with the rest of its JSON in the file's header."""

import json
from typing import Any

from coreflib.models.neural.pretrained import require_extra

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
    require_extra()
    from safetensors import SafetensorError
    from safetensors.numpy import load

    try:
        tensors = load(data)
    except (SafetensorError, KeyError, TypeError):  # the last two for types that NumPy lacks
        return "", {}
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    return (header.get("__metadata__") or {}).get(_KEY, ""), tensors
