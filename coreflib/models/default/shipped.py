"""The resolver that `coreflib.resolve` uses: a trained `Committee` that ships with the package.

`docs/default-model.md` is its model card.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase
from coreflib.models.storage import load_model
from coreflib.resolver import MentionSource, Resolver

WEIGHTS = Path(__file__).with_name("weights.json.gz")


@dataclass(kw_only=True, eq=False, repr=False)
class Default(Resolver):
    """It is trained already, so `fit` changes nothing. To train its like, use `committee`."""

    is_ready = True

    mentions: MentionSource = "learned"

    @property
    def trained(self) -> Resolver:
        """The committee itself. This is what gets saved, since a later default may differ."""
        return copy(_committee()).set_params(mentions=self.mentions)

    def fit(self, documents: Iterable[Document | str]) -> Self:
        return self

    def phrases(self, document: Document) -> list[NounPhrase]:
        return self.trained.phrases(document)

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterable[Decision]:
        return self.trained.decide(document, phrases, explain)


@cache
def _committee() -> Resolver:
    try:
        return load_model(WEIGHTS)
    except CoreflibError as error:
        problem = str(error).removesuffix(" Train it again.")
        raise CoreflibError(f"{problem} Reinstall coreflib to restore its default model.") from None
