"""Loading a pretrained network, and saying how to get whatever is missing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from coreflib.corpora.download import NotServed, begin, download, is_offline
from coreflib.errors import MissingResource
from coreflib.progress import shows_bars

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

MODELS = {  # those that the lessons run live, and the class of each
    SMALL_ENCODER: "AutoModel",
    "distilbert/distilgpt2": "AutoModelForCausalLM",
    "google/flan-t5-small": "AutoModelForSeq2SeqLM",
}

EXTRA = ("torch", "transformers", "safetensors")


class Pretrained(NamedTuple):
    """A network, ready to run, and the tokenizer that it was trained with."""

    tokenizer: Any
    network: Any


def has_extra() -> bool:
    """Whether the packages of the `neural` extra are installed."""
    return all(map(find_spec, EXTRA))


def require_extra() -> None:
    """Refuse to go on without the `neural` extra."""
    if not has_extra():
        raise MissingResource(
            "This needs PyTorch and transformers, which are optional. In the course's folder, run "
            '`python course.py neural`, or with your own Python `pip install ".[neural]"`.'
        )


def device() -> str:
    """Where networks run: on a CUDA GPU if PyTorch finds one."""
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


@lru_cache(maxsize=3)
def pretrained(name: str, kind: str) -> Pretrained:
    """A Hugging Face model by name, or from a folder. `kind` names the class that loads it.

    A model is downloaded once. None of its own code is run.
    """
    require_extra()
    from huggingface_hub import constants, try_to_load_from_cache

    name = os.path.expanduser(name)  # noqa: PTH111 - a Path would change a name's slash on Windows

    def load(**where: bool) -> Pretrained:
        import transformers

        options: dict[str, Any] = {"trust_remote_code": False, **where}
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        if len(tokenizer) <= len(tokenizer.all_special_ids):  # made up, for want of its files
            raise OSError("it has no tokenizer")
        # Only the plain implementation of attention hands its weights out.
        options |= {"attn_implementation": "eager"} if kind == "AutoModel" else {}
        network = getattr(transformers, kind).from_pretrained(name, **options)
        return Pretrained(tokenizer, network.float().eval().requires_grad_(False).to(device()))

    if is_folder := Path(name).is_dir():
        fix = "It must be a folder that `save_pretrained` wrote, with a model and its tokenizer."
    elif Path(name).is_absolute() or name.startswith((".", "~")):
        raise MissingResource(f"{name}: no such folder. Name a model's folder, or a model.")
    else:
        fix = f"Name its folder in full, or run `coreflib data --model {name}` with a network."
        with suppress(Exception):
            if try_to_load_from_cache(name, "config.json"):
                # Even for local files, the client's telemetry would wait on a dead network.
                with patch.object(constants, "HF_HUB_DISABLE_TELEMETRY", True), _quietly():
                    return load(local_files_only=True)
        if problem := _hub_problem(name):
            raise MissingResource(f"The model {name} is not on this machine, and {problem} {fix}")
    try:
        with _quietly(bars=shows_bars() and not is_folder):
            return load()
    except Exception as error:  # transformers raises many kinds for a bad name or a damaged file
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        raise MissingResource(f"The model {name} cannot be loaded ({cause}). {fix}") from None


def what_is_missing(*models: str) -> str:
    """Why the extra or one of these models is out of reach, or else the empty string."""
    try:
        require_extra()
        for name in models:
            pretrained(name, MODELS.get(name, "AutoModel"))
    except MissingResource as error:
        return str(error)
    return ""


def _hub_problem(name: str) -> str:
    """Why no download can succeed. Hugging Face's client would try for minutes, in silence."""
    from huggingface_hub import constants

    if is_offline() or constants.HF_HUB_OFFLINE:
        return f"{'COREFLIB' if is_offline() else 'HF_HUB'}_OFFLINE forbids downloads."
    try:
        begin(name, constants.ENDPOINT)
        with suppress(NotServed):  # the client may have a token, and explains a wrong name
            download(f"{constants.ENDPOINT}/{name}/resolve/main/config.json")
    except MissingResource as error:
        return str(error)
    return ""


@contextmanager
def _quietly(bars: bool = False) -> Iterator[None]:
    """Without the report on unused weights, which alarms readers and needs no action."""
    from transformers.utils import logging

    level, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not bars:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()
