"""The interface that every resolver shares, which is scikit-learn's.

Its settings are the constructor's arguments. Ours are mostly dataclasses, which write that
constructor from their fields.

A new resolver writes `decide`, and if it trains, `learn`, `learned` and `restore`. `predict` takes
the annotation off the document before `decide` sees it, so no resolver can see the answer.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from sklearn.base import BaseEstimator

from coreflib.decisions import Decision, Resolution
from coreflib.document import Document, Mention, as_keys, transitive_closure
from coreflib.errors import CoreflibError, unknown_name
from coreflib.language import NounPhrase
from coreflib.language.parsing import as_document, check_language, ensure_parsed, one_or_many
from coreflib.mentions import MentionDetector, gold_mentions
from coreflib.profiles import ENGLISH, Profile
from coreflib.runtime import collector_paused, remembered

__all__ = ["Resolver"]

MentionSource = str | Callable[[Document], Iterable[Mention]]
""""parser", "learned", "gold", or a function that finds an unlabelled document's mentions."""


class Resolver(BaseEstimator):
    """Settings go to the constructor, and what `fit` learns ends in an underscore."""

    needs_training = False
    needs_labels = True  # if not, `fit` takes raw texts too, and `learn` never sees a chain
    profile: Profile = ENGLISH  # a setting of those resolvers that can read other languages
    detector_: MentionDetector
    _held_out: Mapping[int, list[NounPhrase]] = {}  # during `fit`, by the id of the document

    def __init__(self, *, mentions: MentionSource = "parser") -> None:
        self.mentions = mentions

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterable[Decision]:
        """Choose antecedents among the phrases. Candidates need be listed only if `explain`."""
        raise NotImplementedError

    def learn(self, documents: Sequence[Document]) -> None:
        """Train on parsed documents, which have their chains if it `needs_labels`."""
        raise NotImplementedError

    def learned(self) -> dict[str, Any]:
        """What `learn` found, as plain data that can be saved."""
        raise NotImplementedError

    def restore(self, learned: dict[str, Any]) -> None:
        """Take back what `learned` gave, and raise ValueError if it is damaged."""
        raise NotImplementedError

    def fit(self, documents: Iterable[Document | str]) -> Self:
        """Learn from documents. Rules have nothing to learn, but their mentions may."""
        if not self.needs_training and self.mentions != "learned":
            return self
        keys = [ensure_parsed(each) for each in self._training_documents(documents)]
        shown = keys if self.needs_labels else [self._without_answer(key) for key in keys]
        if hasattr(self, "detector_"):
            del self.detector_
        try:
            if self.mentions == "learned":
                with collector_paused():
                    self.detector_, phrases = self._train_detector(keys)
                self._held_out = dict(zip(map(id, shown), phrases, strict=True))
            if self.needs_training:
                self.learn(shown)
                self.fitted_ = True
        finally:
            self._held_out = {}
        return self

    @property
    def reads_key(self) -> bool:
        """Whether `fit` needs labelled documents, if only to see where the mentions are."""
        return self.needs_labels or self.mentions in ("gold", "learned")

    def _training_documents(self, documents: Iterable[Document | str]) -> list[Document]:
        given = one_or_many(documents)
        if self.reads_key and not any(isinstance(doc, Document) and doc.chains for doc in given):
            raise CoreflibError("Training needs a list of documents with labelled chains.")
        if not given:
            raise CoreflibError("Training needs a list of documents or texts, but got none.")
        if self.reads_key and any(isinstance(each, str) for each in given):
            raise CoreflibError("This model trains on labelled documents. Leave out the raw texts.")
        texts = list(map(as_document, given))
        texts = as_keys(texts) if self.reads_key else texts
        learns_from_key = self.needs_labels or self.mentions == "learned"
        self.trained_on_ = sorted({each.digest for each in texts}) if learns_from_key else []
        return texts

    @property
    def trained_on(self) -> Sequence[str]:
        """The digests of the texts whose chains it learned from, and must not be scored on."""
        return getattr(self, "trained_on_", ())

    def _without_answer(self, key: Document) -> Document:
        """Gold mentions stay as bare spans, each in a chain of its own."""
        spans = gold_mentions(key) if self.mentions == "gold" else []
        return key.with_chains([span] for span in spans)

    @property
    def is_ready(self) -> bool:
        """Whether it can predict, having learned all that it needs to."""
        has_mentions = self.mentions != "learned" or hasattr(self, "detector_")
        return has_mentions and (hasattr(self, "fitted_") or not self.needs_training)

    def _train_detector(self, keys: Sequence[Document]) -> tuple[MentionDetector, list[Any]]:
        return MentionDetector.train(keys)

    def predict(self, document: Document | str, *, explain: bool = True) -> Resolution:
        """Resolve a document or a raw text. `explain=False` lets it leave out the candidates."""
        self.check_trained()
        parsed = ensure_parsed(document)
        with collector_paused():
            unlabelled, phrases = parsed.without_annotation(), self.phrases(parsed)
            decisions = tuple(self.decide(unlabelled, phrases, explain))
        return self._resolution(unlabelled, [phrase.mention for phrase in phrases], decisions)

    def _resolution(
        self, document: Document, mentions: Sequence[Mention], decisions: tuple[Decision, ...]
    ) -> Resolution:
        """The document with the chains that follow from the decisions."""
        links = [(d.anaphor, d.antecedent) for d in decisions if d.antecedent is not None]
        chains = transitive_closure(mentions, links)
        if self.mentions != "gold":  # an unlinked parser phrase may not even be a mention
            chains = [chain for chain in chains if len(chain) > 1]
        return Resolution(document.with_chains(chains), decisions)

    def check_trained(self) -> None:
        """Refuse to go on if something is still to be learned."""
        if not self.is_ready:
            raise CoreflibError(f"This {type(self).__name__} is not trained. Call fit(documents).")

    def phrases(self, document: Document) -> list[NounPhrase]:
        """The described mentions that this resolver works on in a parsed document."""
        check_language(document, self.profile.name)
        unlabelled, describe = document.without_annotation(), self.profile.describe
        if callable(self.mentions):
            return describe(unlabelled, set(self.mentions(unlabelled)))
        if self.mentions == "parser":
            return self._parser_phrases(unlabelled)
        if self.mentions == "learned":
            if self.profile.name != ENGLISH.name:
                raise CoreflibError("The learned detector is English. Use parser or gold mentions.")
            if id(document) in self._held_out:
                return self._held_out[id(document)]
            if not hasattr(self, "detector_"):
                raise CoreflibError("Learned mentions have to be trained. Call fit(documents).")
            return self.detector_.detect(unlabelled)
        if self.mentions == "gold":
            return describe(unlabelled, gold_mentions(document))
        raise unknown_name("mention source", self.mentions, ["parser", "learned", "gold"])

    def _parser_phrases(self, document: Document) -> list[NounPhrase]:
        find, describe = self.profile.find_mentions, self.profile.describe
        key = find, describe, document
        return list(remembered(lambda: key, lambda: describe(document, find(document))))
