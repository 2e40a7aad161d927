"""Mitkov's (1998) antecedent indicators: which of them hold of a candidate."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase, sentences_apart
from coreflib.language.dependencies import Dependencies, main_relation
from coreflib.language.forms import DEFINITE_DETERMINERS
from coreflib.language.lexicon import words

_CONNECTIVES = frozenset(["and", "or", "before", "after"])


class Indicators:
    """The indicators, for the phrases of one parsed document."""

    def __init__(
        self, document: Document, phrases: Sequence[NounPhrase], terms: Collection[str] = ()
    ) -> None:
        if isinstance(terms, str) or not all(isinstance(term, str) for term in terms):
            raise CoreflibError(f'terms must be a list of nouns, such as ["pump"], not {terms!r}.')
        self.document, self.syntax = document, Dependencies(document)
        self.terms = {term.lower() for term in terms}
        self.headings = list(_headings(document))
        self.counts = Counter(map(self._head_in_paragraph, _without_coordinations(phrases)))
        self.marks_definites = {self._paragraph(p) for p in phrases if self._is_marked_definite(p)}
        heads = [-1, *sorted({phrase.head for phrase in phrases})]
        self.previous_head = {head: previous for previous, head in pairwise(heads)}

    def of(self, pronoun: NounPhrase, candidate: NounPhrase) -> list[str]:
        """The names of the indicators that hold."""
        back = sentences_apart(pronoun, candidate)
        repeats = self.counts[self._head_in_paragraph(candidate)] - 1
        is_other_clause = self._clause(candidate) != self._clause(pronoun)
        holds = {
            "indefinite": self._is_indefinite(candidate),
            "given": back > 0 and self._opens_statement(candidate),
            "indicating verb": self._follows_indicating_verb(candidate),
            "repeated once": repeats == 1,
            "repeated more": repeats > 1,
            "heading": candidate.head_lemma in self.headings[pronoun.sentence],
            "prepositional": bool(self.syntax.prepositions(candidate.head)),
            "collocation": self._pattern(candidate) == self._pattern(pronoun) is not None,
            "immediate reference": self._is_immediate_reference(pronoun, candidate),
            "term": candidate.head_lemma in self.terms,
            "previous clause": back == 0 and is_other_clause,
            "previous sentence": back == 1,
            "distant": back >= 3,
        }
        return [indicator for indicator in holds if holds[indicator]]

    def _is_indefinite(self, phrase: NounPhrase) -> bool:
        """Manuals often drop their articles, so this counts only in a paragraph that has some."""
        is_bare = phrase.kind == "nominal" and not self._is_marked_definite(phrase)
        return is_bare and self._paragraph(phrase) in self.marks_definites

    def _is_marked_definite(self, phrase: NounPhrase) -> bool:
        determiners = self.syntax.dependent_words(phrase.head, "det")
        possessors = self.syntax.dependents(phrase.head, "nmod:poss")
        return bool(determiners & DEFINITE_DETERMINERS or possessors)

    def _opens_statement(self, phrase: NounPhrase) -> bool:
        """Whether it is the first noun phrase of a sentence that is not an imperative."""
        sentence = self.document.sentences[phrase.sentence]
        if self.previous_head[phrase.head] >= sentence.start:
            return False
        roots = (at for at in range(sentence.start, sentence.end) if self._governor(at) is None)
        return not any(
            self.document.tokens[root].tag == "VB" and not self.syntax.dependents(root, "nsubj")
            for root in roots
        )

    def _follows_indicating_verb(self, phrase: NounPhrase) -> bool:
        start = self.document.sentences[phrase.sentence].start
        between = self.document.tokens[max(start, self.previous_head[phrase.head]) : phrase.head]
        verbs = words("indicating-verbs")
        return any(t.tag.startswith("VB") and t.lemma.lower() in verbs for t in between)

    def _pattern(self, phrase: NounPhrase) -> tuple[str, str] | None:
        """The verb of a subject or object, such as ("press", "object")."""
        if phrase.role not in ("subject", "object") or phrase.governor is None:
            return None
        return self.document.tokens[phrase.governor].lemma.lower(), phrase.role

    def _is_immediate_reference(self, pronoun: NounPhrase, candidate: NounPhrase) -> bool:
        """Whether the two fit *V1 candidate … and, or, before or after V2 it*."""
        second_verb = pronoun.governor
        are_objects = pronoun.relation == candidate.relation == "obj"
        if pronoun.words != ("it",) or not are_objects or second_verb is None:
            return False
        links = self.syntax.dependent_words(second_verb, "cc", "mark", "case")
        return bool(links & _CONNECTIVES) and self._governor(second_verb) == candidate.governor

    def _clause(self, phrase: NounPhrase) -> int:
        """The position of the predicate that a phrase belongs to."""
        at = phrase.head
        while (above := self._governor(at)) is not None:
            token = self.document.tokens[at]
            is_verb = token.tag.startswith("VB") and main_relation(token) != "xcomp"
            if is_verb or self.syntax.is_clause(at):
                break
            at = above
        return at

    def _head_in_paragraph(self, phrase: NounPhrase) -> tuple[int, str]:
        return self._paragraph(phrase), phrase.head_lemma

    def _paragraph(self, phrase: NounPhrase) -> int:
        return self.document.sentences[phrase.sentence].paragraph

    def _governor(self, position: int) -> int | None:
        return self.document.tokens[position].governor


def _without_coordinations(phrases: Sequence[NounPhrase]) -> list[NounPhrase]:
    """*Oars and ropes* shares its head with *oars*, and must not count as a repetition of it."""
    return [phrase for phrase in phrases if not phrase.is_coordination]


def _headings(document: Document) -> Iterator[set[str]]:
    """For each sentence, the nouns in the heading of its section."""
    nouns: set[str] = set()
    for _, group in groupby(document.sentences, lambda sentence: sentence.paragraph):
        first, *rest = group
        tokens = document.tokens[first.start : first.end]
        if tokens[-1].word[-1:].isalnum():
            nouns = {token.lemma.lower() for token in tokens if token.tag.startswith("NN")}
        yield from [nouns] * (1 + len(rest))
