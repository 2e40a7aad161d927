"""Coreference as clustering under a distance that was set by hand (Cardie & Wagstaff 1999).

The distance of two phrases is a weighted sum of incompatibilities, each between 0 and 1. Phrases
closer than the `radius` are merged, unless some pair across their clusters is infinitely far apart.

The terms, their weights and the radius are those of the paper's Table 2 and section 4. Departures:

- Semantic classes come from short word lists and not from WordNet. Gender includes animacy.
- Heads, names, number and appositives come from the parse. The paper guesses them from the last
  word, capitals, a final *s* and commas.
- The paper's phrases end at their head noun and never nest. Ours are compared up to their head,
  and a phrase is infinitely far from one inside it, unless that is its appositive.
- Only phrases within a window may be found close. `window=None` lifts that, as in the paper.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from coreflib.clustering import Clustering, PairScores, cardie_wagstaff
from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features.declaration import Pairs
from coreflib.features.soon import apposition
from coreflib.language import NounPhrase
from coreflib.language.agreement import words
from coreflib.learning.arrays import Array
from coreflib.learning.instances import WINDOW
from coreflib.models.pairs import Candidates, decisions
from coreflib.resolver import MentionSource, Resolver

Words = tuple[str, ...]

_PERSON, _THING, _TIME, _PLACE, _CREATURE, _GROUP = (1 << bit for bit in range(6))
_ANY_CLASS = (1 << 6) - 1
_LISTS = {"time": _TIME, "place": _PLACE, "creature": _CREATURE, "group": _GROUP}


@dataclass(kw_only=True, eq=False, repr=False)
class CardieWagstaff(Resolver):
    """Needs no training. A candidate's score is its distance, so lower is better."""

    radius: float = 4
    window: int | None = WINDOW
    mentions: MentionSource = "parser"

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        if not 0 < self.radius < np.inf:
            raise CoreflibError(f"The radius must be positive and finite, not {self.radius}.")
        if not phrases:
            return iter(())
        pairs = Pairs.within(document, phrases, self.window)
        terms = distance_terms(pairs, self.radius)
        scores = PairScores(
            len(phrases),
            pairs.antecedents,
            pairs.anaphors,
            -total_distance(terms),
            # These two carry the infinite terms to pairs outside the window.
            attributes=_attributes(phrases),
            cannot_link=_different_names(document, phrases),
        )
        reason = f"merged by distances below {self.radius}, where no two members clash"
        clustering = replace(cardie_wagstaff(scores, -self.radius), reason=reason)
        candidates = _candidates(pairs, terms, clustering) if explain else None
        return decisions(phrases, clustering, candidates)


def distance_terms(pairs: Pairs, radius: float) -> dict[str, Array]:
    """Each term's share of the distance. Pronouns pay nothing for their words."""
    base = {phrase.mention: _base_words(pairs.document, phrase) for phrase in pairs.phrases}
    have_nouns = pairs.both(lambda p: p.kind != "pronoun")
    is_indefinite = pairs.anaphor(lambda p: p.words[0] in ("a", "an") and p.relation != "appos")
    appositive = apposition.function(pairs)
    nested = pairs.anaphor(lambda p: p.mention.start) < pairs.antecedent(lambda p: p.mention.end)
    attributes = _attributes(pairs.phrases)
    number, gender, kind = (attributes[pairs.antecedents] & attributes[pairs.anaphors] == 0).T
    terms = {
        "words": (10, pairs.compare(lambda p: base[p.mention], _mismatch, have_nouns)),
        "head": (1, have_nouns & ~pairs.same(lambda p: base[p.mention][-1:])),
        "position": (5, (pairs.anaphors - pairs.antecedents) / max(1, len(pairs.phrases) - 1)),
        "pronoun": (radius, pairs.antecedent(_is_pronoun) > pairs.anaphor(_is_pronoun)),
        "article": (radius, is_indefinite),
        "substring": (-np.inf, pairs.compare(lambda p: base[p.mention], _includes)),
        "appositive": (-np.inf, appositive),
        "number": (np.inf, number),
        "names": (np.inf, _names_differ(pairs)),
        "gender": (np.inf, gender),
        "semantic class": (np.inf, kind),
        "nesting": (np.inf, nested & ~appositive),
    }
    return {name: np.where(value, weight, 0) * value for name, (weight, value) in terms.items()}


def total_distance(terms: dict[str, Array]) -> Array:
    """The sum of the terms, in which plus infinity beats minus infinity."""
    table = np.array(list(terms.values()))
    return np.where((table == np.inf).any(axis=0), np.inf, table).sum(axis=0)


def _is_pronoun(phrase: NounPhrase) -> bool:
    return phrase.kind == "pronoun"


def _base_words(document: Document, phrase: NounPhrase) -> Words:
    """Up to the head, and the rest of a name: *Ada Marsh*, but not *of Oslo*."""
    rest = document.tokens[phrase.head + 1 : phrase.mention.end]
    last = phrase.head + len(list(takewhile(lambda token: token.relation == "flat", rest)))
    return phrase.words[: sum(at <= last for at in phrase.mention.positions)]


def _mismatch(one: Words, other: Words) -> float:
    """The share of the longer phrase's words that the shorter one lacks."""
    shorter, longer = sorted((one, other), key=len)
    return sum(word not in shorter for word in longer) / len(longer)


def _includes(earlier: Words, later: Words) -> bool:
    return f" {' '.join(later)} " in f" {' '.join(earlier)} "


def _names_differ(pairs: Pairs) -> Array:
    both = pairs.both(lambda p: p.kind == "name")
    differ = pairs.compare(lambda p: frozenset(map(str.lower, p.name)), frozenset.isdisjoint, both)
    return differ > 0


def _different_names(document: Document, phrases: Sequence[NounPhrase]) -> Array:
    names = np.flatnonzero([phrase.kind == "name" for phrase in phrases])
    ends = names[np.array(np.triu_indices(len(names), k=1))]
    return ends.T[_names_differ(Pairs(document, phrases, *ends))]


def _attributes(phrases: Sequence[NounPhrase]) -> Array:
    rows = [(p.agreement.number.value, p.agreement.gender.value, _classes(p)) for p in phrases]
    return np.array(rows, dtype=np.intp).reshape(-1, 3)


def _classes(phrase: NounPhrase) -> int:
    """The semantic classes that are still possible, as a bit set."""
    for name, bit in _LISTS.items():
        if phrase.head_lemma in words(f"{name}-nouns"):
            return bit
    if phrase.kind != "nominal":
        return _ANY_CLASS
    return _PERSON if phrase.agreement.is_animate else _THING


def _candidates(pairs: Pairs, terms: dict[str, Array], clustering: Clustering) -> Candidates:
    refused = {step.mentions for step in clustering.steps if step.action == "refuse"}
    columns = (pairs.antecedents, pairs.anaphors, total_distance(terms), *terms.values())
    found: Candidates = {}
    for i, j, distance, *values in zip(*(column[::-1].tolist() for column in columns), strict=True):
        mention, shares = pairs.phrases[i].mention, dict(zip(terms, values, strict=True))
        if distance == np.inf:
            candidate = Candidate(mention, ruled_out=max(shares, key=shares.__getitem__))
        else:
            note = ", ".join(f"{name} {share:.3g}" for name, share in shares.items() if share)
            clash = "the clusters clash" if (i, j) in refused else ""
            candidate = Candidate(mention, distance, clash, note)
        found.setdefault(j, []).append(candidate)
    return found
