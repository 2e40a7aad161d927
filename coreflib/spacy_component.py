"""The spaCy pipeline component, `nlp.add_pipe("coreflib")`.

Once coreflib is installed, spaCy imports this module for every pipeline. So the rest, which
takes seconds to import, waits until a component is made.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from spacy.language import Language
from spacy.tokens import Doc

from coreflib.decisions import Resolution
from coreflib.errors import CoreflibError

if TYPE_CHECKING:
    from coreflib.resolver import Resolver

_SAVED_MODEL = "model.json"


class Component:
    """Puts each chain in `doc.spans`, as "coref_clusters_1", "coref_clusters_2" and so on."""

    def __init__(self, model: str, prefix: str) -> None:
        self.model, self.prefix = model, prefix
        self._is_file = Path(model).is_file() or not re.fullmatch(r"[\w-]+", model)
        if not self._is_file:  # a file may be gone, if `from_disk` is about to bring its copy
            self.resolver.check_trained()

    @cached_property
    def resolver(self) -> "Resolver":
        """The model that `model` names."""
        from coreflib.models import get_model

        return get_model(self.model)

    def __call__(self, doc: Doc) -> Doc:
        chains = self.resolve(doc).chains
        places = [word.i for word in doc if not word.is_space]
        for key in list(doc.spans):
            if re.fullmatch(rf"{re.escape(self.prefix)}_\d+", key):
                del doc.spans[key]
        for number, chain in enumerate(chains, 1):
            spans = [doc[places[mention.start] : places[mention.end - 1] + 1] for mention in chain]
            doc.spans[f"{self.prefix}_{number}"] = spans
        return doc

    def resolve(self, doc: Doc) -> Resolution:
        """The result as coreflib's own, whose offsets are those of `doc.text`."""
        from coreflib.language.spacy_labels import from_spacy

        return self.resolver.predict(from_spacy(doc), explain=False)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Keep a copy of a model that came from a file, so that the saved pipeline is complete."""
        from coreflib.models import save_model

        if self._is_file:
            Path(path).mkdir(parents=True, exist_ok=True)
            save_model(self.resolver, Path(path) / _SAVED_MODEL)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Take back what `to_disk` kept."""
        from coreflib.models import load_model

        if self._is_file:
            self.resolver = load_model(Path(path) / _SAVED_MODEL)
        return self


@Language.factory(
    "coreflib",
    default_config={"model": "default", "prefix": "coref_clusters"},
    assigns=["doc.spans"],
)
def make_component(nlp: Language, name: str, model: str, prefix: str) -> Component:
    """spaCy's factory. `model` is a resolver's name, or the path of a saved model."""
    if nlp.lang != "en":
        raise CoreflibError(f"coreflib resolves English, but this pipeline is for {nlp.lang!r}.")
    return Component(model, prefix)
