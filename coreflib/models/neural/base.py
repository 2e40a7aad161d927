"""What the neural resolvers share: an encoder that must stay the same, and a network to save."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from coreflib.arrays import Array
from coreflib.caching import fingerprint
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.learning.texts import content
from coreflib.models.neural.encoder import Encoder
from coreflib.models.neural.encoding import Encoding
from coreflib.models.neural.pretrained import device, require_extra
from coreflib.progress import progress
from coreflib.resolver import Resolver

_SAMPLE = 20_000  # words, from which the encoder's mean and spread are taken


class NeuralResolver(Resolver):
    """A subclass writes `new_network`. `losses_` has each epoch's loss, for the last network."""

    needs_training = True
    built_from: tuple[str, ...]  # the settings that shape the network
    encoder: str | Path
    epochs: int
    encoder_: dict[str, Any]  # what the network was made for
    network_: Any
    _built_with: dict[str, Any]
    losses_: list[float]

    def new_network(self, width: int, heads: int) -> Any:
        """An untrained network, for an encoder with vectors this wide and this many heads."""
        raise NotImplementedError

    def fit(self, documents: Iterable[Document | str], **options: Any) -> Self:
        keys = self._training_documents(documents)
        self.begin_training()
        return super().fit(keys, **options)

    def begin_training(self) -> None:
        """Find faults before any slow work, and before giving up what was learned earlier."""
        _encoder(str(self.encoder))
        self.check_settings()
        self.__dict__.pop("fitted_", None)  # an interrupted training leaves nothing to predict with

    def check_settings(self) -> None:
        """Refuse settings that make no sense."""
        raise NotImplementedError

    def check_trained(self) -> None:
        super().check_trained()
        self.check_settings()
        for name, value in self._built_with.items():
            if getattr(self, name) != value:
                raise CoreflibError(
                    f"This model was trained with {name}={value!r}. Call fit again."
                )

    def start_network(self, documents: Sequence[Document]) -> None:
        """Make `network_`, and fit its inputs to the encoder's scale."""
        import torch

        from coreflib.models.neural.layers import Standardise

        encoder = _encoder(str(self.encoder))
        self.encoder_ = {
            "checksum": encoder.checksum,
            "width": encoder.width,
            "heads": encoder.heads,
        }
        self.network_ = self._build()
        sample = torch.as_tensor(self._sample(documents))
        for part in self.network_.modules():
            if isinstance(part, Standardise):
                part.calibrate(sample)
        self.network_.eval().to(device())

    def encode(self, document: Document) -> Encoding:
        """The document as the encoder reads it."""
        encoder = _encoder(str(self.encoder))
        if encoder.checksum != self.encoder_["checksum"]:
            raise CoreflibError(
                f"{self.encoder} is not the encoder that this model was trained with. "
                "Name that one with set_params(encoder=...), or train the model again."
            )
        return encoder.encode(document)

    def train_part(
        self, network: Any, examples: Sequence[Any], keys: Sequence[Document], rate: float
    ) -> list[float]:
        """Train a network on examples from these keys, and return the loss of each epoch."""
        from coreflib.models.neural.training import train

        settings = [
            (name, getattr(value, "__name__", repr(value)))
            for name, value in self.get_params().items()
        ]
        texts = [fingerprint(content(key, ())) for key in keys]
        return train(
            network, examples, self.epochs, rate, fingerprint(settings, self.encoder_, texts)
        )

    def learned(self) -> dict[str, Any]:
        self.check_trained()
        tensors = {name: value.cpu().numpy() for name, value in self.network_.state_dict().items()}
        return {"encoder": self.encoder_, "losses": self.losses_, "tensors": tensors}

    def restore(self, learned: dict[str, Any]) -> None:
        require_extra()
        import torch

        self.encoder_, self.losses_ = learned["encoder"], learned["losses"]
        self.check_settings()
        network = self._build()
        try:
            network.load_state_dict({k: torch.tensor(v) for k, v in learned["tensors"].items()})
        except RuntimeError:
            raise CoreflibError("its weights do not fit its settings") from None
        self.network_ = network.eval().to(device())

    def _build(self) -> Any:
        self._built_with = {name: getattr(self, name) for name in self.built_from}
        return self.new_network(self.encoder_["width"], self.encoder_["heads"])

    def _sample(self, documents: Sequence[Document]) -> Array:
        step = 1 + sum(len(document.tokens) for document in documents) // _SAMPLE
        encoded = (
            self.encode(d).vectors[::step].copy()
            for d in progress(documents, "Encoding", "document")
        )
        return np.concatenate(list(encoded))


@lru_cache(maxsize=2)
def _encoder(name: str) -> Encoder:
    return Encoder(name)
