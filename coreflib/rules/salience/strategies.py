"""Mitkov (1997): the same factors under two strategies, and then under both at once.

The *integrated* approach lets constraints discard candidates, and ranks the rest by preferences.
The *uncertainty-reasoning* approach discards nothing. It supposes that a candidate is the
antecedent, and lets every factor raise or lower its certainty until that is accepted or rejected.

The paper is "Factors in anaphora resolution: they are not the only things that matter" (W97-1303).
The two strategies were checked against its abstract, and the factors against its first page and a
survey (Deoskar 2004). The rest was not available, so this is a reconstruction. These are ours:

- the strengths, which are untuned round numbers, and the threshold, chosen on OntoGUM train;
- the window, the order of examination, and MYCIN's formula for combining certainties;
- ranking by the sum of the preferences' strengths, and the rule that combines the two approaches;
- semantic consistency, which knows only that a *they* who speaks is not a set of things;
- semantic roles, which are agent and patient as the voice of the verb shows them.

>>> from coreflib.corpora import example
>>> MitkovCombined().predict(example("aunt"))
Marta = She
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document, Mention
from coreflib.language import (
    Constraints,
    NounPhrase,
    is_implicit_cause,
    is_parallel,
    sentences_apart,
)
from coreflib.language.lexicon import words
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.pronouns import pronouns_among
from coreflib.rules.salience.scoring import Window, highest_score, itemised

_STRENGTHS = {
    "syntactic parallelism": 0.1,
    "semantic parallelism": 0.1,
    "subject": 0.4,
    "verb preference": 0.2,
    "repetition": 0.3,
    "same sentence": 0.5,
    "previous sentence": 0.3,
}
_VIOLATION = -0.9  # a broken constraint, as evidence
_THRESHOLD = 0.7
_SEMANTIC_ROLES = {
    "nsubj": "agent",
    "obl:agent": "agent",
    "obj": "patient",
    "nsubj:pass": "patient",
}


class Evidence(NamedTuple):
    """All that either strategy is told about a candidate."""

    mention: Mention
    violations: list[str]
    preferences: dict[str, float]


def integrated(pronoun: NounPhrase, evidence: Sequence[Evidence]) -> Decision:
    """Discard what breaks a constraint, and take the best of the rest."""
    candidates = [
        Candidate(mention, ruled_out=violations[0])
        if violations
        else Candidate(mention, round(sum(preferences.values()), 9), note=itemised(preferences))
        for mention, violations, preferences in evidence
    ]
    return highest_score(pronoun, candidates, "the most preferred")


def uncertainty_reasoning(pronoun: NounPhrase, evidence: Sequence[Evidence]) -> Decision:
    """Accept the first candidate that is certain enough, or failing that the most certain."""
    examined = []
    for each in evidence:
        examined.append(candidate := _with_certainty(each))
        if (candidate.score or 0) >= _THRESHOLD:
            return Decision(pronoun.mention, each.mention, tuple(examined), "certain enough")
    return highest_score(pronoun, examined, "the least uncertain")


def combined(pronoun: NounPhrase, evidence: Sequence[Evidence]) -> Decision:
    """Ask both. If they differ, take the more certain answer that breaks no constraint."""
    first, second = integrated(pronoun, evidence), uncertainty_reasoning(pronoun, evidence)
    if first.antecedent == second.antecedent:
        return replace(first, reason="both approaches agree") if first.antecedent else first
    finalists = [each for each in evidence if each.mention in (first.antecedent, second.antecedent)]
    candidates = [
        replace(_with_certainty(each), ruled_out=", ".join(each.violations)) for each in finalists
    ]
    return highest_score(pronoun, candidates, "the more certain of the two answers")


def combine_certainties(one: float, other: float) -> float:
    """Two certainty factors, each above -1 and below 1, as one.

    >>> combine_certainties(0.5, 0.5), combine_certainties(0.75, -0.5)
    (0.75, 0.5)
    """
    if one * other < 0:
        return (one + other) / (1 - min(abs(one), abs(other)))
    return one + other - one * abs(other)


def _with_certainty(evidence: Evidence) -> Candidate:
    factors = evidence.preferences | dict.fromkeys(evidence.violations, _VIOLATION)
    certainty = reduce(combine_certainties, factors.values(), 0.0)
    return Candidate(evidence.mention, round(certainty, 9), note=itemised(factors))


@dataclass(kw_only=True, eq=False, repr=False)
class _TwoStrategies(Resolver):
    """Gathers the evidence, nearest candidate first, and hands it to a strategy."""

    mentions: MentionSource = "parser"
    lookback: int = 4

    @staticmethod
    def strategy(pronoun: NounPhrase, evidence: Sequence[Evidence]) -> Decision:
        raise NotImplementedError

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        window, constraints = Window(phrases, self.lookback), Constraints(document)
        for pronoun in pronouns_among(phrases):
            earlier = window.before(pronoun)
            heads = {(phrase.head_lemma, phrase.head) for phrase in earlier}
            counts = Counter(lemma for lemma, _ in heads)
            evidence = [
                Evidence(
                    phrase.mention,
                    list(_violations(document, constraints, pronoun, phrase)),
                    _preferences(document, pronoun, phrase, counts[phrase.head_lemma] > 1),
                )
                for phrase in earlier
            ]
            yield self.strategy(pronoun, evidence)


class MitkovIntegrated(_TwoStrategies):
    """Resolves third-person pronouns with constraints first, and preferences second."""

    strategy = staticmethod(integrated)


class MitkovUncertainty(_TwoStrategies):
    """Resolves third-person pronouns by treating every factor as uncertain evidence."""

    strategy = staticmethod(uncertainty_reasoning)


class MitkovCombined(_TwoStrategies):
    """Resolves third-person pronouns by asking both approaches."""

    strategy = staticmethod(combined)


def _violations(
    document: Document, constraints: Constraints, pronoun: NounPhrase, candidate: NounPhrase
) -> Iterator[str]:
    yield from constraints.objections(pronoun, candidate)
    verb = "" if pronoun.governor is None else document.tokens[pronoun.governor].lemma
    speaks = pronoun.words == ("they",) and pronoun.relation == "nsubj"
    is_thing = candidate.agreement.is_animate is False
    is_group = candidate.head_lemma in words("group-nouns")
    if speaks and verb in words("speech-verbs") and is_thing and not is_group:
        yield "semantic consistency"


def _preferences(
    document: Document, pronoun: NounPhrase, candidate: NounPhrase, is_repeated: bool
) -> dict[str, float]:
    roles = [_SEMANTIC_ROLES.get(phrase.relation) for phrase in (pronoun, candidate)]
    holds = {
        "syntactic parallelism": is_parallel(pronoun, candidate),
        "semantic parallelism": roles[0] == roles[1] is not None,
        "subject": candidate.role == "subject",
        "verb preference": is_implicit_cause(document, pronoun, candidate),
        "repetition": is_repeated,
        "same sentence": sentences_apart(pronoun, candidate) == 0,
        "previous sentence": sentences_apart(pronoun, candidate) == 1,
    }
    return {name: _STRENGTHS[name] for name in holds if holds[name]}
