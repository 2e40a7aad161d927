"""Other-anaphora: *other boats* are boats apart from one that was mentioned, such as the ferry.

The antecedent must itself fit the anaphor's noun. Modjeska, Markert & Nissim (2003) find that out
from an equal noun, from WordNet, and from how often the Web has "ferries and other boats".

Departures: they train Naive Bayes on 500 cases, with these and grammatical features, and score the
pattern by mutual information. We try the three sources in a fixed order, with ties to the nearest,
and only ask if the pattern occurs in the training texts or the document. Names get no entity class.
Like them we leave out lists, *other than*, *each other* and anaphors with no noun, but not idioms.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from coreflib.beyond.bridging import Bridging
from coreflib.beyond.lexical import collected_patterns, is_kind_of
from coreflib.beyond.linker import Answers
from coreflib.beyond.text import Text
from coreflib.beyond.weights import shipped
from coreflib.document import Document, Mention

# Each weight is more than all those below it, so they are tried in this order.
ORDER = {"same noun": 4.0, "pattern: X and other Ys": 2.0, "WordNet: a kind of it": 1.0}


class OtherAnaphora(Bridging):
    """Links a phrase with *other* or *another* to what it excludes. GUM counts this as bridging."""

    reason = "as what it leaves out"

    def suspects(self, text: Text) -> list[Mention]:
        return [mention for mention in super().suspects(text) if _is_other_anaphor(text, mention)]

    def signs(self, text: Text, anaphor: Mention) -> Iterator[str]:
        return iter(())

    def candidates(self, text: Text, anaphor: Mention) -> Iterator[Mention]:
        return (m for m in super().candidates(text, anaphor) if not m.contains(anaphor))

    def clues(
        self, text: Text, anaphor: Mention, candidate: Mention, chosen: Sequence[Mention]
    ) -> Iterator[str]:
        kind, noun = text.noun[anaphor], text.noun[candidate]
        if noun == kind:
            yield "same noun"
            return
        if f"{noun} and other {kind}" in text.patterns:
            yield "pattern: X and other Ys"
        if self.wordnet and is_kind_of(noun, kind):
            yield "WordNet: a kind of it"

    def fit(self, documents: Iterable[Document | str]) -> Self:
        """Collect the patterns. The documents need no labels, so raw texts will do."""
        self.patterns_ = collected_patterns(documents)
        return self

    def learned(self) -> dict[str, Any]:
        patterns = self.patterns_ if hasattr(self, "patterns_") else shipped(self.kind)["patterns"]
        return {"weights": ORDER, "patterns": patterns}

    def answers(self, key: Document) -> Answers:
        answers = super().answers(key)
        text = Text(key, [], answers)
        return {a: found for a, found in answers.items() if _is_other_anaphor(text, a)}


def _is_other_anaphor(text: Text, mention: Mention) -> bool:
    phrase = text.phrases[mention]
    has_noun = text.document.tokens[phrase.head].tag.startswith("NN") and phrase.head_lemma != "one"
    is_structural = phrase.relation == "conj" or "than" in phrase.words
    modifiers = text.lemmas(phrase.head, "amod", "det")
    return has_noun and not is_structural and ("other" in modifiers or "another" in modifiers)
