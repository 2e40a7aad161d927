"""Cherry & Bergsma (2005): learn from raw text which pronoun goes with which word.

The paper is "An expectation maximization approach to pronoun resolution" (W05-0612). This module
makes its lists of candidates, and `em` has its model. Departures:

- Cataphora is not detected, and the supervised reweighting of section 3.6 is left out.
- The parser, the test for a pleonastic *it* and the binding rules are the library's. They may leave
  a reflexive more than one candidate. Of its banned kinds of noun, we drop times and numerals.
- A jump counts only the candidates that pass the filters, which is our reading.
- P(l) and P(j) are smoothed like P(p | l), and only in resolving, so that training is exact EM.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from numbers import Real
from typing import Any

from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language import Constraints, Gender, NounPhrase
from coreflib.language.forms import pronoun_class
from coreflib.language.lexicon import words
from coreflib.models.semisupervised import em
from coreflib.models.semisupervised.choices import Choice, choices
from coreflib.models.semisupervised.em import FACTORS, PronounCase, Tables
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.salience.scoring import by_product, highest_score
from coreflib.settings import check_bounds, check_names

UNKNOWN = "<rare>"
_QUOTES = frozenset(['"', "“", "”", "``", "''"])


@dataclass(kw_only=True, eq=False, repr=False)
class PronounEM(Resolver):
    """Resolves third-person pronouns by tables that it learns without labels.

    - `smoothing` is added to the counts of pronouns and of contexts.
    - `informed_start` begins from the pronouns that have one candidate, and not from equal shares.
    - `word_lists` lets the library's genders of common nouns filter candidates. The paper has none.

    `log_likelihoods_` has the likelihood of the training cases after each iteration.
    """

    needs_training = True
    needs_labels = False

    iterations: int = 2
    factors: Sequence[str] = FACTORS
    smoothing: Sequence[float] = (0.001, 0.00001)
    informed_start: bool = True
    word_lists: bool = False
    lookback: int = 1
    mentions: MentionSource = "parser"

    def learn(self, documents: Sequence[Document]) -> None:
        self._check_settings()
        cases = self._training_cases(documents)
        equal = [em.normalised([1] * len(case.words)) for case in cases]
        shares = em.informed_start(cases) if self.informed_start else equal
        self.log_likelihoods_ = []
        for _ in range(self.iterations):
            self.tables_ = em.m_step(cases, shares)
            shares = [em.e_step(self.tables_, case, self.factors) for case in cases]
            self.log_likelihoods_.append(self.tables_.log_likelihood(cases, self.factors))

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        self._check_settings()
        for choice in self._choices(document, phrases):
            case = _pooled(_case(document, choice), self.tables_.pronouns, self.tables_.known)
            found = [self.tables_.factors(case, j, self.smoothing) for j in range(len(case.words))]
            scored = by_product(choice.allowed, found, self.factors)
            yield highest_score(choice.pronoun, scored + choice.rejected, "the most probable")

    def learned(self) -> dict[str, Any]:
        return asdict(self.tables_)

    def restore(self, learned: dict[str, Any]) -> None:
        self._check_settings()
        self.tables_ = Tables(**learned)

    def _training_cases(self, documents: Sequence[Document]) -> list[PronounCase]:
        """Sentences with quotation marks are left out, and what occurs once becomes UNKNOWN."""
        cases = [
            _case(document, choice)
            for document in documents
            for choice in self._choices(document, self.phrases(document))
            if choice.allowed and not _has_quotes(document, choice.pronoun.sentence)
        ]
        if not cases:
            raise CoreflibError("There is no pronoun with a candidate to learn from. Add texts.")
        nouns = _repeated(word for case in cases for word in case.words)
        contexts = _repeated(case.context for case in cases)
        return [_pooled(case, nouns, contexts) for case in cases]

    def _choices(self, document: Document, phrases: Sequence[NounPhrase]) -> Iterator[Choice]:
        """The filters of section 3.4."""
        constraints = Constraints(document)

        def objection(pronoun: NounPhrase, phrase: NounPhrase) -> str:
            if phrase.head_lemma in words("time-nouns") or document.tokens[phrase.head].tag == "CD":
                return "a time or a number"
            if phrase.kind == "nominal" and not self.word_lists:
                phrase = replace(phrase, agreement=replace(phrase.agreement, gender=Gender.UNKNOWN))
            return constraints.objection(pronoun, phrase)

        return choices(phrases, self.lookback, objection)

    def _check_settings(self) -> None:
        check_bounds(iterations=self.iterations)
        check_names("factor", self.factors, FACTORS)
        amounts = self.smoothing if isinstance(self.smoothing, list | tuple) else ()
        if len(amounts) != 2 or not all(isinstance(x, Real) and float(x) >= 0 for x in amounts):
            raise CoreflibError("`smoothing` must be two numbers from 0, such as (0.1, 0.1).")


def _case(document: Document, choice: Choice) -> PronounCase:
    pronoun, context = choice.pronoun, choice.pronoun.relation
    if pronoun.governor is not None:
        governor = document.tokens[pronoun.governor]
        context += f" of {governor.lemma.lower()}/{governor.universal_tag}"
    found = tuple(_word(document, phrase) for phrase in choice.allowed)
    return PronounCase(_word(document, pronoun), context, found)


def _word(document: Document, phrase: NounPhrase) -> str:
    """The head as it is written. A pronoun stands for its class, so *him* is *he*."""
    if phrase.is_third_person_pronoun:
        return pronoun_class(phrase)
    return "and" if phrase.is_coordination else document.words[phrase.head].lower()


def _pooled(case: PronounCase, nouns: Container[str], contexts: Container[str]) -> PronounCase:
    found = tuple(word if word in nouns else UNKNOWN for word in case.words)
    return PronounCase(case.pronoun, case.context if case.context in contexts else UNKNOWN, found)


def _repeated(items: Iterable[str]) -> set[str]:
    return {item for item, count in Counter(items).items() if count > 1}


def _has_quotes(document: Document, index: int) -> bool:
    sentence = document.sentences[index]
    return not _QUOTES.isdisjoint(document.words[sentence.start : sentence.end])
