"""A baseline each for bridging, other-anaphora, discourse deixis and split antecedents."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Self

from coreflib.beyond.linker import Answers, Linker, Text, answers_of, parsed_keys, rounded
from coreflib.decisions import Resolution
from coreflib.document import Document, Mention, transitive_closure, upwards
from coreflib.features.pattern import PATTERNS, noun_at
from coreflib.language import NounPhrase, Number
from coreflib.language.agreement import is_year
from coreflib.language.dependencies import Dependencies, is_punctuation, main_relation
from coreflib.language.parsing import ensure_parsed, one_or_many
from coreflib.language.wordnet import ancestors, senses
from coreflib.metrics import (
    Score,
    bridging_scores,
    deixis_layer,
    mention_detection,
    score,
    split_antecedent_score,
)
from coreflib.metrics.scoring import CONLL_METRICS

BRIDGING_WINDOW = 5  # sentences


@dataclass(kw_only=True, eq=False, repr=False)
class Bridging(Linker):
    """*The deck* is new, but is understood through its *anchor*, the ferry. Chains are given.

    As in Poesio, Mehta, Maroudas & Hitzeman (2004), salience and lexical knowledge together choose
    the anchor among the entities of the last five sentences, and a pronoun stands for its entity's
    noun. The anaphor is the first mention of its entity.

    Departures: they resolve only given anaphors that name a part, with a pair classifier, and count
    "the X of the Y" on the Web. We recognise and rank for every kind of bridging, look that pattern
    up in the training texts and the document, and have more features. An older entity is a
    candidate too, if it has the anaphor's noun.
    """

    kind = "bridging"
    reason = "indirectly, as its anchor"
    least_probability = 0.17

    wordnet: bool = True

    def possible_anaphors(self, text: Text) -> list[Mention]:
        return [mention for mention in text.phrases if text.count[mention] == 1]

    def anaphor_features(self, text: Text, anaphor: Mention) -> Iterator[str]:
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
            yield f"{form}, {_category(noun)}"

    def candidates(self, text: Text, anaphor: Mention) -> Iterator[Mention]:
        for mention in text.entities_before(anaphor):
            is_namesake = text.noun[mention] == text.noun[anaphor] != ""
            if is_namesake or text.sentences_back(anaphor, mention) <= BRIDGING_WINDOW:
                yield mention

    def candidate_features(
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
            yield f"WordNet: {_category(anchor)} for {_category(noun)}"

    def fit(self, documents: Iterable[Document]) -> Self:
        """Collect the patterns from the documents' text, and then learn from their links."""
        keys = parsed_keys(documents)
        self.patterns_ = collected_patterns(keys)
        return super().fit(keys)

    def read(self, document: Document, anaphors: Iterable[Mention]) -> Text:
        text = super().read(document, anaphors)
        text.patterns = {*self.learned()["patterns"], *_patterns_in(text.syntax)}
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


class OtherAnaphora(Bridging):
    """*Other boats* are boats apart from one that was mentioned. GUM counts this as bridging.

    The antecedent must itself fit the anaphor's noun. Modjeska, Markert & Nissim (2003) find that
    out from an equal noun, from WordNet, and from how often the Web has "ferries and other boats".

    Departures: they train Naive Bayes on 500 cases, with these and grammatical features, and score
    the pattern by mutual information. We try the three sources in a fixed order, with ties to the
    nearest, and only ask if the pattern occurs in the training texts or the document. Names get no
    entity class. Like them we leave out lists, *other than*, *each other* and anaphors with no
    noun, but not idioms.
    """

    reason = "as what it leaves out"

    @property
    def weights_(self) -> dict[str, float]:  # type: ignore[override]
        """Each is more than all those below it, so they are tried in this order."""
        return {"same noun": 4.0, "pattern: X and other Ys": 2.0, "WordNet: a kind of it": 1.0}

    def possible_anaphors(self, text: Text) -> list[Mention]:
        return [m for m in super().possible_anaphors(text) if _is_other_anaphor(text, m)]

    def anaphor_features(self, text: Text, anaphor: Mention) -> Iterator[str]:
        return iter(())

    def candidates(self, text: Text, anaphor: Mention) -> Iterator[Mention]:
        return (m for m in super().candidates(text, anaphor) if not m.contains(anaphor))

    def candidate_features(
        self, text: Text, anaphor: Mention, candidate: Mention, chosen: Sequence[Mention]
    ) -> Iterator[str]:
        kind, noun = text.noun[anaphor], text.noun[candidate]
        if noun == kind:
            yield "same noun"
            return
        if f"{noun} and other {kind}" in text.patterns:
            yield "pattern: X and other Ys"
        if self.wordnet and _is_kind_of(noun, kind):
            yield "WordNet: a kind of it"

    def fit(self, documents: Iterable[Document | str]) -> Self:
        """Collect the patterns. The documents need no labels, so raw texts will do."""
        self.patterns_ = collected_patterns(documents)
        return self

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


DEIXIS_WINDOW = 3  # sentences
_NO_CLAUSES = ("aux", "cop", "amod", "case", "compound", "fixed", "discourse", "reparandum")
_OUTSIDE_CLAUSE = ("cc", "discourse", "vocative", "parataxis", "reparandum", "nsubj:outer")


class DiscourseDeixis(Linker):
    """In *The ferry sank. That surprised nobody*, the antecedent is a clause.

    This baseline is our own, for *this*, *that*, *it* and the like of *this problem*. It is given
    no mentions and no chains: most of the clauses that GUM marks are antecedents, so they would
    give the answer away. It builds its candidates from the parse.
    """

    kind = "discourse deixis"
    reason = "to what the clause says"
    least_probability = 0.2

    def possible_anaphors(self, text: Text) -> Iterable[Mention]:
        return text.phrases

    def anaphor_features(self, text: Text, anaphor: Mention) -> Iterator[str]:
        phrase, form = text.phrases[anaphor], _deixis_form(text, anaphor)
        yield form
        yield f"{form} as {phrase.relation}"
        yield f"head “{phrase.head_lemma}”"
        yield f"depends on “{text.lemma(phrase.governor)}”"
        yield f"{phrase.role} of “{text.lemma(phrase.governor)}”"
        start = text.document.sentences[phrase.sentence].start
        yield f"{form} after {rounded(anaphor.start - start)} words"
        if phrase.governor is not None:
            yield f"{form} under {text.document.tokens[phrase.governor].tag}"
        rivals = text.document.tokens[max(0, anaphor.start - 15) : anaphor.start]
        yield f"{form} after {rounded(sum(token.tag == 'NN' for token in rivals))} singular nouns"
        if any(token.lemma == "it" for token in rivals):
            yield f"{form} after “it”"
        if phrase.head_lemma in map(text.lemma, range(max(0, anaphor.start - 60), anaphor.start)):
            yield f"{form}, its head seen lately"

    def candidates(self, text: Text, anaphor: Mention) -> Iterator[Mention]:
        document, syntax = text.document, text.syntax
        first = max(0, document.sentence_of(anaphor.start) - DEIXIS_WINDOW)
        for head in reversed(range(document.sentences[first].start, anaphor.start)):
            token = document.tokens[head]
            is_predicate = token.tag.startswith("VB") or syntax.dependents(head, "cop")
            if is_predicate and main_relation(token) not in _NO_CLAUSES:
                yield _clause(syntax, head, anaphor)

    def candidate_features(
        self, text: Text, anaphor: Mention, candidate: Mention, chosen: Sequence[Mention]
    ) -> Iterator[str]:
        head, phrase = text.syntax.head(candidate), text.phrases[anaphor]
        token, back = text.document.tokens[head], text.sentences_back(anaphor, candidate)
        yield f"sentences back: {back}"
        yield f"{token.relation} in {'an earlier' if back else 'the same'} sentence"
        yield f"length {rounded(candidate.end - candidate.start)}"
        yield f"gap of {rounded(anaphor.start - candidate.end)}"
        yield f"verb “{text.lemma(head)}”"
        if token.governor is not None:
            yield f"{token.relation} of “{text.lemma(token.governor)}”"
        if head in upwards(text.document.tokens, phrase.head):
            yield "the anaphor is its argument" if head == phrase.governor else "above the anaphor"
        if text.lemma(phrase.governor) == "do":
            yield f"{token.tag} for “do”"
        if len(phrase.head_lemma) > 3 and phrase.head_lemma[:4] == text.lemma(head)[:4]:
            yield "its verb is like the anaphor's noun"

    def read(self, document: Document, anaphors: Iterable[Mention]) -> Text:
        """What it may see: words and syntax."""
        return Text(document, [], [*_demonstratives(Dependencies(document)), *anaphors])

    def answers(self, key: Document) -> Answers:
        return {anaphor: [clause] for clause, anaphor in deixis_layer(key).chains}

    def linked(self, text: Text, answers: Answers) -> Document:
        """The clauses are new mentions, so the answers become a layer of chains."""
        links = [(clause, anaphor) for anaphor, [clause] in answers.items()]
        return text.document.with_chains(transitive_closure(sum(links, ()), links))

    def identity(self, text: Text, mention: Mention) -> int:
        return text.syntax.head(mention)

    def scores(self, key: Document, result: Resolution) -> dict[str, list[Score]]:
        """Links to the exact `span` or to the right `head`, and CoNLL F1 with head matching."""
        sides, head = (self.answers(key), answers_of(result.decisions)), Dependencies(key).head
        spans = ([{(a, clause) for a, [clause] in side.items()}] for side in sides)
        heads = ([{(a, head(clause)) for a, [clause] in side.items()}] for side in sides)
        layer = score(deixis_layer(key), result.document, match="head")
        return {
            "recognition": [mention_detection([sides[0]], [sides[1]])],
            "span": [mention_detection(*spans)],
            "head": [mention_detection(*heads)],
            "conll": [layer[name] for name in CONLL_METRICS],
        }


def _demonstratives(syntax: Dependencies) -> Iterator[Mention]:
    for at, token in enumerate(syntax.tokens):
        word = token.word.lower()
        if word in ("this", "that") and token.relation == "det" and token.governor is not None:
            yield syntax.noun_phrase(token.governor)
        elif word in ("this", "that", "it") and token.tag in ("DT", "PRP"):
            yield Mention(at, at + 1)


def _clause(syntax: Dependencies, head: int, anaphor: Mention) -> Mention:
    """What hangs on a predicate, as far as the branch that has the anaphor, less the trimmings."""
    words = [head]
    for child in syntax.children[head]:
        token, below = syntax.tokens[child], syntax.descendants(child)
        is_opener = child < head and syntax.tokens[max(below)].word == ","  # Later, …
        is_link = token.relation == "mark" and token.lemma not in ("to", "that", "for", "whether")
        is_trimming = is_opener or is_link or token.relation in _OUTSIDE_CLAUSE
        if max(below) < anaphor.start and not is_trimming and not is_punctuation(token):
            words += (at for at in below if not is_punctuation(syntax.tokens[at]))
    return Mention(min(words), max(words) + 1)


def _deixis_form(text: Text, mention: Mention) -> str:
    words = text.phrases[mention].words
    return f"“{words[0]}”" if len(words) == 1 else f"“{words[0]} …”"


MOST_CANDIDATES = 40
_NUMBERS = {"three": 3, "four": 4, "five": 5}


class SplitAntecedents(Linker):
    """In *Marta met Tom, and they sailed*, no one mention says who *they* are. Chains are given.

    This baseline is our own. It links the first mention of a plural entity to its members, one at a
    time, and prefers those that resemble the ones it has: people go with people, and nouns with
    equal nouns. It takes two unless told a number.
    """

    kind = "split antecedent"
    reason = "as one of its members"
    least_probability = 0.1

    def possible_anaphors(self, text: Text) -> Iterator[Mention]:
        for mention, phrase in text.phrases.items():
            is_plural = phrase.agreement.number & Number.PLURAL
            if text.count[mention] == 1 and is_plural and not phrase.is_coordination:
                yield mention

    def anaphor_features(self, text: Text, anaphor: Mention) -> Iterator[str]:
        phrase = text.phrases[anaphor]
        yield _plural_form(phrase)
        yield f"begins with “{phrase.words[0]}”"
        yield f"{_plural_form(phrase)}, sentence {rounded(phrase.sentence)}"
        yield from (f"has “{w}”" for w in ("both", "these", "two", "all") if w in phrase.words)
        nearby = (text.phrases[m].agreement for m in islice(text.entities_before(anaphor), 8))
        if sum(bool(each.is_animate) for each in nearby if each.number is not Number.PLURAL) > 1:
            yield f"{_plural_form(phrase)}, after several people"
            yield f"a {phrase.kind} after several people"
        namesakes = {text.entity[m] for m in text.with_noun[text.noun[anaphor]] if m < anaphor}
        if text.noun[anaphor] and len(namesakes) > 1:
            yield f"{_plural_form(phrase)}, after several with its noun"

    def wanted(self, text: Text, anaphor: Mention) -> int:
        numerals = text.lemmas(text.phrases[anaphor].head, "nummod")
        return max((_NUMBERS.get(numeral, 2) for numeral in numerals), default=2)

    def candidates(self, text: Text, anaphor: Mention) -> Iterator[Mention]:
        outside = (m for m in text.entities_before(anaphor) if not m.contains(anaphor))
        return islice(outside, MOST_CANDIDATES)

    def candidate_features(
        self, text: Text, anaphor: Mention, candidate: Mention, chosen: Sequence[Mention]
    ) -> Iterator[str]:
        ours, theirs = text.phrases[anaphor], text.phrases[candidate]
        sort = "pronoun" if ours.kind == "pronoun" else "noun"
        yield f"sentences back: {rounded(text.sentences_back(anaphor, candidate))}"
        yield f"mention {rounded(text.count[candidate])} of its entity, for a {sort}"
        yield theirs.role
        yield f"{_plural_form(theirs)} for {_plural_form(ours)}"
        if theirs.agreement.is_animate:
            yield f"a person, for a {sort}"
        if text.noun[anaphor] in {text.noun[candidate], *text.content_words(candidate)} - {""}:
            yield "has the anaphor's noun"
        for member in map(text.phrases.__getitem__, chosen):
            if member.mention.contains(candidate) or candidate.contains(member.mention):
                yield "overlaps a member"
            elif text.content_words(candidate) & text.content_words(member.mention):
                yield "shares a word with a member"
            for name in ("role", "kind", "sentence"):
                if getattr(member, name) == getattr(theirs, name):
                    yield f"same {name} as a member"
            if member.agreement.is_animate == theirs.agreement.is_animate:
                yield "same animacy as a member"

    def scores(self, key: Document, result: Resolution) -> dict[str, list[Score]]:
        """`exact` wants an anaphor with all its members. `sets` is CoNLL F1 on the sets alone."""
        sides = self.answers(key), answers_of(result.decisions)
        exact = ([{(a, frozenset(members)) for a, members in side.items()}] for side in sides)
        ours, theirs = (_chains_with_sets(key, side) for side in sides)
        sets = [split_antecedent_score(ours, theirs, m, only_sets=True) for m in CONLL_METRICS]
        return {
            "recognition": [mention_detection([sides[0]], [sides[1]])],
            "exact": [mention_detection(*exact)],
            "sets": sets,
        }


def _chains_with_sets(key: Document, answers: Answers) -> list[list[Hashable]]:
    return [[*c, *(frozenset(answers[m]) for m in c if m in answers)] for c in key.chains]


def _plural_form(phrase: NounPhrase) -> str:
    if phrase.kind != "pronoun":
        return "plural noun" if phrase.agreement.number is Number.PLURAL else phrase.kind
    singular, plural = [("I", "we"), ("you", "you"), ("he, she, it", "they")][
        phrase.agreement.person - 1
    ]
    return f"“{plural if phrase.agreement.number is Number.PLURAL else singular}”"


# What two nouns have to do with each other, by patterns in unlabelled text and by WordNet

_SENSES = 3  # rarer ones join almost any two nouns


def _patterns_in(syntax: Dependencies) -> Iterator[str]:
    """Such as "deck of ferry", also for *the ferry's deck*, and "ferry and other boat"."""
    for head in range(len(syntax.tokens)):
        if noun := noun_at(syntax, head):
            for at in syntax.dependents(head, "nmod"):
                markers = {syntax.tokens[case].lemma for case in syntax.dependents(at, "case")}
                if markers & {"of", "'s", "’s"} and (owner := noun_at(syntax, at)):
                    yield f"{noun} of {owner}"
            for at in PATTERNS["X and other Ys"](syntax, head):
                if example := noun_at(syntax, at):
                    yield f"{example} and other {noun}"


def collected_patterns(documents: Iterable[Document | str]) -> list[str]:
    """The distinct patterns of a corpus."""
    parses = (Dependencies(ensure_parsed(each)) for each in one_or_many(documents))
    return sorted({pattern for syntax in parses for pattern in _patterns_in(syntax)})


def wordnet_relations(noun: str, anchor: str) -> Iterator[str]:
    """How WordNet relates an anaphor's noun to a candidate's, if they are different."""
    if noun == anchor:
        return
    if not _wholes(noun).isdisjoint(ancestors(anchor, _SENSES)):
        yield "WordNet: has it as a part"
    if _is_kind_of(anchor, noun):
        yield "WordNet: a kind of it"
    if _is_kind_of(noun, anchor):
        yield "WordNet: includes it as a kind"
    if anchor in _defining_words(noun) or noun in _defining_words(anchor):
        yield "WordNet: one defines the other"
    ours, theirs = ancestors(noun, _SENSES), ancestors(anchor, _SENSES)
    if any(ours[name] + theirs[name] <= 3 for name in ours.keys() & theirs.keys()):
        yield "WordNet: close in meaning"


def _is_kind_of(noun: str, kind: str) -> bool:
    """Whether a sense of `kind` is a sense of the noun, or lies above one."""
    return any(sense.name() in ancestors(noun, _SENSES) for sense in senses(kind)[:_SENSES])


@cache
def _category(noun: str) -> str:
    """WordNet's broad class for a noun's commonest sense, such as "artifact" or "time"."""
    return next((sense.lexname().removeprefix("noun.") for sense in senses(noun)), "unknown")


@cache
def _wholes(noun: str) -> frozenset[str]:
    found = (s.part_holonyms() + s.member_holonyms() for s in senses(noun))
    return frozenset(whole.name() for wholes in found for whole in wholes)


@cache
def _defining_words(noun: str) -> frozenset[str]:
    definitions = " ".join(sense.definition() for sense in senses(noun)[:_SENSES])
    return frozenset(re.findall(r"\w+", definitions.lower()))
