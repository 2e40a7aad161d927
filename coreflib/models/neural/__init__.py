"""Resolvers that rest on pretrained networks. Only this package uses PyTorch and transformers.

It can be imported without them. They are loaded when a model first needs them.
"""

from coreflib.models.neural.encoder import Encoder

__all__ = ["Encoder"]
