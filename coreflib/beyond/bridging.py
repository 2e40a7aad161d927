"""Bridging: *the deck* is new, but is understood through its *anchor*, the ferry.

As in Poesio, Mehta, Maroudas & Hitzeman (2004), salience and lexical knowledge together choose the
anchor among the entities of the last five sentences, and a pronoun stands for its entity's noun.

Departures: they resolve only given anaphors that name a part, with a pair classifier, and count
"the X of the Y" on the Web. We recognise and rank for every kind of bridging, look that pattern up
in the training texts and the document, and have more clues. An older entity is a candidate too, if
it has the anaphor's noun.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from coreflib.beyond.lexical import category, collected_patterns, patterns_in, wordnet_relations
from coreflib.beyond.linker import Linker, answers_of
from coreflib.beyond.text import Text, parsed_keys, rounded
from coreflib.decisions import Resolution
from coreflib.document import Document, Mention
from coreflib.language.lexicon import is_year
from coreflib.metrics import Score, bridging_scores

WINDOW = 5  # sentences


@dataclass(kw_only=True, eq=False, repr=False)
class Bridging(Linker):
    """Links the first mention of an entity to an earlier entity. Identity chains are given."""

    kind = "bridging"
    reason = "indirectly, as its anchor"
    least_probability = 0.17

    wordnet: bool = True

    def suspects(self, text: Text) -> list[Mention]:
        return [mention for mention in text.phrases if text.count[mention] == 1]

    def signs(self, text: Text, anaphor: Mention) -> Iterator[str]:
        phrase, noun, form = text.phrases[anaphor], text.noun[anaphor], _form(text, anaphor)
        yield form
        yield f"head “{phrase.head_lemma}”"
        yield f"{form}, {'with' if phrase.head < anaphor.end - 1 else 'without'} a complement"
        yield f"{rounded(len(phrase.words))} words"
        yield phrase.relation
        yield from (f"has “{w}”" for w in text.lemmas(phrase.head, "det", "amod", "nummod"))
        yield f"sentence {rounded(phrase.sentence)}"
        if namesakes := [m for m in text.with_noun[noun] if noun and m < anaphor]:
            yield f"{form}, its noun seen before"
            yield f"its noun {rounded(text.sentences_back(anaphor, namesakes[-1]))} sentences back"
        if any(text.count.get(m, 1) > 1 for m in text.inside(anaphor)):
            yield "contains a known entity"
        nearby = (text.noun[m] for m in islice(text.entities_before(anaphor), 20))
        if any(f"{noun} of {anchor}" in text.patterns for anchor in nearby):
            yield f"{form}, a pattern fits"
        if self.wordnet:
            yield f"{form}, {category(noun)}"

    def candidates(self, text: Text, anaphor: Mention) -> Iterator[Mention]:
        for mention in text.entities_before(anaphor):
            is_namesake = text.noun[mention] == text.noun[anaphor] != ""
            if is_namesake or text.sentences_back(anaphor, mention) <= WINDOW:
                yield mention

    def clues(
        self, text: Text, anaphor: Mention, candidate: Mention, chosen: Sequence[Mention]
    ) -> Iterator[str]:
        ours, theirs = text.phrases[anaphor], text.phrases[candidate]
        noun, anchor, form = text.noun[anaphor], text.noun[candidate], _form(text, anaphor)
        # Salience
        yield f"sentences back: {rounded(text.sentences_back(anaphor, candidate))}"
        yield f"mention {rounded(text.count[candidate])} of its entity"
        yield f"chain of {rounded(len(text.document.chains[text.entity[candidate]]))}"
        yield theirs.relation
        if theirs.governor == ours.governor:
            yield "same governor"
        if candidate.contains(anaphor):
            yield "contains the anaphor"
        # Form
        yield f"{_form(text, candidate)} for {form}"
        yield f"{theirs.agreement.number.name} for {ours.agreement.number.name} {form}".lower()
        if theirs.agreement.is_animate:
            yield f"a person for {'a person' if ours.agreement.is_animate else 'a thing'}"
        # Lexical knowledge
        if noun and noun == anchor:
            yield "same noun"
        elif text.content_words(anaphor) & (text.content_words(candidate) | {anchor}):
            yield "a word in common"
        for other in text.nouns[text.entity[candidate]]:
            if f"{noun} of {other}" in text.patterns:
                yield "pattern: X of Y"
            yield from wordnet_relations(noun, other) if self.wordnet else ()
        if self.wordnet:
            yield f"WordNet: {category(anchor)} for {category(noun)}"

    def fit(self, documents: Iterable[Document]) -> Self:
        """Collect the patterns from the documents' text, and then learn from their links."""
        keys = parsed_keys(documents)
        self.patterns_ = collected_patterns(keys)
        return super().fit(keys)

    def learned(self) -> dict[str, Any]:
        own = {"patterns": self.patterns_} if hasattr(self, "patterns_") else {}
        return super().learned() | own

    def read(self, document: Document, anaphors: Iterable[Mention]) -> Text:
        text = super().read(document, anaphors)
        known = self.patterns_ if hasattr(self, "patterns_") else self.learned()["patterns"]
        text.patterns = {*known, *patterns_in(text.syntax)}
        return text

    def scores(self, key: Document, result: Resolution) -> dict[str, list[Score]]:
        """GUM's links name an entity, so its latest mention stands in for the key's anchor."""
        sides = self.answers(key), answers_of(result.decisions)
        ours, theirs = ({anaphor: found[0] for anaphor, found in s.items()} for s in sides)
        return {name: [score] for name, score in bridging_scores(ours, theirs, key.chains).items()}


def _form(text: Text, mention: Mention) -> str:
    phrase = text.phrases[mention]
    if phrase.kind != "nominal":
        return phrase.kind
    if text.document.tokens[phrase.head].tag == "CD":
        return "date" if any(map(is_year, phrase.words)) else "number"
    if text.syntax.dependents(phrase.head, "nmod:poss"):
        return "possessed"
    if not text.document.tokens[phrase.head].tag.startswith("NN"):
        return "nounless"
    determiners = text.lemmas(phrase.head, "det")
    return "definite" if "the" in determiners else "indefinite" if determiners else "bare"
