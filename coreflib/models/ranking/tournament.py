"""The tournament, or twin-candidate, model: a classifier says which of two candidates is better.

Connolly et al. (1994) proposed it, and Iida et al. (2003) and Yang et al. (2003) took it up again.
We checked the text of Yang et al. (2003), and `round_robin` is their procedure, ties included. For
the other two papers we rely on their account and on Ng's survey (2010).

Departures from Yang et al. (2003):

- They train on every right candidate against every wrong one. We use only the closest right one.
- The features are our own. They relate the two candidates by their distance in sentences and in
  paragraphs, and we by how many places apart they stand among the candidates.
- Their candidates for a pronoun are those that agree with it, in its sentence and the two before
  (or further back, if there is none). For another phrase they are the non-pronouns that a
  mention-pair classifier puts at 0.5 or more. Ours come from `window` and `pair_filter`.
- They leave a phrase unresolved if it has no candidate left. We ask an anaphoricity classifier.

For speed, an anaphor's matches are all classified in one call, though elimination reads only some.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coreflib.anaphoricity import AnaphoricityClassifier
from coreflib.arrays import Array
from coreflib.decisions import Candidate, Decision
from coreflib.errors import CoreflibError
from coreflib.features import Feature, Pairs, near_or_alike
from coreflib.features.pairs import Filter
from coreflib.language import NounPhrase
from coreflib.learning import decision_tree, maximum_entropy
from coreflib.learning.candidates import WINDOW
from coreflib.learning.classifier import new_learner, probability_of_yes
from coreflib.learning.latent_trees import Arcs
from coreflib.learning.ranking import runs
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.learning.tournaments import (
    Beats,
    Outcome,
    elimination,
    round_robin,
    training_matches,
    twin_rows,
)
from coreflib.models.ranking.competing import FEATURES, CompetingResolver
from coreflib.resolver import MentionSource


@dataclass(kw_only=True, eq=False, repr=False)
class Tournament(CompetingResolver):
    """Matches between two candidates, arranged by `decoding`: `elimination` or `round_robin`.

    - `learner` is any scikit-learn classifier. The default is maximum entropy, not the papers'.
    - `anaphoricity` defaults to `AnaphoricityClassifier()`. A phrase that it puts below
      `anaphoricity_threshold` gets no antecedent.
    """

    features: Sequence[Feature] = FEATURES
    learner: Any = None
    decoding: Callable[[Beats], Outcome] = elimination
    anaphoricity: Any = None
    anaphoricity_threshold: float = 0.4
    pair_filter: Filter | None = near_or_alike
    window: int | None = WINDOW
    mentions: MentionSource = "learned"
    random_state: int | None = 0

    def train(self, documents: Sequence[Arcs]) -> None:
        learner = new_learner(self.learner, maximum_entropy(), self.random_state)
        arcs = Arcs.joined(documents)
        farther, closer = training_matches(arcs.anaphors, arcs.is_right)
        closer_wins = arcs.is_right[closer]
        if closer_wins.all() or not closer_wins.any():
            raise CoreflibError("Training needs wins for near and far candidates. Add documents.")
        self.learner_ = learner.fit(twin_rows(arcs.rows, farther, closer), closer_wins)

    def choose(self, pairs: Pairs, rows: Array, explain: bool) -> Iterator[Decision]:
        if not callable(self.decoding):
            raise CoreflibError("`decoding` must be a function: elimination or round_robin.")
        for start, size in zip(*runs(pairs.anaphors), strict=True):
            closest_first = np.arange(start, start + size)[::-1]
            outcome = self.decoding(self._beats(rows, closest_first))
            rivals = [pairs.phrases[index] for index in pairs.antecedents[closest_first]]
            yield Decision(
                pairs.phrases[pairs.anaphors[start]].mention,
                rivals[outcome.winner].mention,
                tuple(_standings(rivals, outcome)) if explain else (),
                "it wins the tournament",
            )

    def learned(self) -> dict[str, Any]:
        return super().learned() | learner_data(self.learner_)

    def restore(self, learned: dict[str, Any]) -> None:
        self.learner_ = restored_learner(learned, 2 * len(self.features) + 1)
        super().restore(learned)

    def _beats(self, rows: Array, rivals: Array) -> Beats:
        closer, farther = np.triu_indices(len(rivals), 1)
        matches = twin_rows(rows, rivals[farther], rivals[closer])
        closer_wins = probability_of_yes(self.learner_, matches) >= 0.5
        beats = np.zeros((len(rivals), len(rivals)), dtype=bool)
        beats[closer, farther], beats[farther, closer] = closer_wins, ~closer_wins
        return beats.tolist()

    def _new_classifier(self) -> Any:
        return super()._new_classifier() or AnaphoricityClassifier(random_state=self.random_state)


def twin_candidate(**changes: Any) -> Tournament:
    """Yang et al. (2003, 2008): a round robin judged by a decision tree (CART in place of C5.0)."""
    return Tournament(learner=decision_tree(), decoding=round_robin).set_params(**changes)


def _standings(rivals: Sequence[NounPhrase], outcome: Outcome) -> Iterator[Candidate]:
    wins = [0] * len(rivals)
    lost_to: list[list[int]] = [[] for _ in rivals]
    for winner, loser in outcome.matches:
        wins[winner] += 1
        lost_to[loser].append(winner)
    for rival, won, victors in zip(rivals, wins, lost_to, strict=True):
        losses = f"to “{rivals[victors[0]].text}”" if len(victors) == 1 else len(victors)
        yield Candidate(rival.mention, note=f"won {won}, lost {losses}")
