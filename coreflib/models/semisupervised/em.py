"""The model of Cherry & Bergsma (2005), and the two steps of expectation maximisation (EM).

A pronoun p in a context k refers to a word l, which lies j candidates back, with the probability
P(p | l) P(k | l) P(l) P(j). That is the paper's equation 5, and nobody tells us l or j.

>>> lone, torn = PronounCase("she", "", ("aunt",)), PronounCase("it", "", ("aunt", "boat"))
>>> e_step(m_step([lone, torn], [[1], [0.5, 0.5]]), torn, ["pronoun"])
[0.25, 0.75]
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log, prod
from typing import NamedTuple

from coreflib.arrays import checked
from coreflib.errors import CoreflibError
from coreflib.rules.salience.scoring import normalised
from coreflib.settings import check_names

FACTORS = ("pronoun", "context", "word", "jump")
CLASSES = ("he", "she", "it", "they")

Counts = dict[str, dict[str, float]]


class PronounCase(NamedTuple):
    """A pronoun's class, its context, and its candidates' words with the nearest first."""

    pronoun: str
    context: str
    words: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Tables:
    """How often each word was taken up by each pronoun and in each context, and each jump made."""

    pronouns: Counts
    contexts: Counts
    jumps: list[float]

    def __post_init__(self) -> None:
        rows = (*self.pronouns.values(), *self.contexts.values())
        counts = [*self.jumps, *(count for row in rows for count in row.values())]
        checked(counts, (len(counts),), least=0)

    def factors(
        self, case: PronounCase, jump: int, smoothing: Sequence[float] = (0, 0)
    ) -> dict[str, float]:
        """A candidate's four probabilities. `smoothing` is added to counts of p, and of k."""
        word, (extra, extra_context) = case.words[jump], smoothing
        pronouns, contexts = self.pronouns.get(word, {}), self.contexts.get(word, {})
        seen, total = sum(pronouns.values()), sum(self.jumps)
        jumps = self.jumps[jump] if jump < len(self.jumps) else 0
        return {
            "pronoun": _share(pronouns.get(case.pronoun, 0), seen, extra, len(CLASSES)),
            "context": _share(contexts.get(case.context, 0), seen, extra_context, len(self.known)),
            "word": _share(seen, total, extra, len(self.pronouns)),
            "jump": _share(jumps, total, extra, len(self.jumps)),
        }

    def joint(self, case: PronounCase, factors: Sequence[str] = FACTORS) -> list[float]:
        """For each candidate, the product of these factors."""
        check_names("factor", factors, FACTORS)
        found = (self.factors(case, jump) for jump in range(len(case.words)))
        return [prod(each[name] for name in factors) for each in found]

    def log_likelihood(
        self, cases: Sequence[PronounCase], factors: Sequence[str] = FACTORS
    ) -> float:
        """How well the tables explain the cases, whichever candidates are the right ones."""
        return sum(log(sum(self.joint(case, factors))) for case in cases)

    @cached_property
    def known(self) -> set[str]:
        """The contexts that were seen."""
        return {context for row in self.contexts.values() for context in row}


def e_step(tables: Tables, case: PronounCase, factors: Sequence[str] = FACTORS) -> list[float]:
    """Share a pronoun out among its candidates, in proportion to their probability (equation 6)."""
    return normalised(tables.joint(case, factors))


def m_step(cases: Sequence[PronounCase], shares: Sequence[Sequence[float]]) -> Tables:
    """Count as if the shares were labels: half a share is half an occurrence (equation 7)."""
    if not all(isinstance(case, PronounCase) for case in cases):
        raise CoreflibError('Give each case as in PronounCase("it", "", ("boat", "aunt")).')
    if [len(case.words) for case in cases] != [len(parts) for parts in shares]:
        raise CoreflibError("`shares` needs a list for each case, with a number for each word.")
    pronouns: Counts = defaultdict(lambda: defaultdict(float))
    contexts: Counts = defaultdict(lambda: defaultdict(float))
    jumps = [0.0] * max((len(case.words) for case in cases), default=0)
    for case, parts in zip(cases, shares, strict=True):
        for jump, (word, share) in enumerate(zip(case.words, parts, strict=True)):
            pronouns[word][case.pronoun] += share
            contexts[word][case.context] += share
            jumps[jump] += share
    return Tables(_plain(pronouns), _plain(contexts), jumps)


def informed_start(cases: Sequence[PronounCase]) -> list[list[float]]:
    """Section 3.5: first shares from the pronouns with one candidate, adding 1 to each count."""
    certain = [case for case in cases if len(case.words) == 1]
    pairs = Counter((case.words[0], case.pronoun) for case in certain)
    words = Counter(case.words[0] for case in certain)
    return [
        normalised([_share(pairs[w, case.pronoun], words[w], 1, len(CLASSES)) for w in case.words])
        for case in cases
    ]


def _share(count: float, total: float, extra: float, outcomes: int) -> float:
    return (count + extra) / (total + extra * outcomes) if total + extra * outcomes else 0.0


def _plain(counts: Counts) -> Counts:
    return {word: dict(row) for word, row in counts.items()}
