"""Two models that give each candidate a linear score and take the best. They differ in training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coreflib.arrays import Array
from coreflib.decisions import Decision
from coreflib.errors import CoreflibError
from coreflib.features import Feature, Pairs, near_or_alike
from coreflib.features.pairs import Filter
from coreflib.learning.candidates import WINDOW
from coreflib.learning.latent_trees import Arcs, best_tree, latent_perceptron
from coreflib.learning.ranking import (
    Ranker,
    best_rows,
    closest_right,
    maximum_entropy_ranker,
    softmax,
)
from coreflib.models.explaining import scored_candidates
from coreflib.models.ranking.competing import FEATURES, CompetingResolver
from coreflib.profiles import ENGLISH, Profile
from coreflib.resolver import MentionSource
from coreflib.settings import check_choice


class LinearRanker(CompetingResolver):
    """Resolves with a `ranker_`, in which "new entity" is an option unless it is a pipeline."""

    ranker_: Ranker

    def choose(self, pairs: Pairs, rows: Array, explain: bool) -> Iterator[Decision]:
        scores = self.ranker_.scores(rows, self._kinds(pairs))
        winners = (best_tree if self.ranker_.may_abstain else best_rows)(scores, pairs.anaphors)
        links = dict(zip(pairs.anaphors[winners], pairs.antecedents[winners], strict=True))
        shown, shown_for_new = self._shown(scores, pairs.anaphors)
        listed = scored_candidates(pairs, self.features, rows, shown) if explain else {}
        for anaphor, for_new in zip(np.unique(pairs.anaphors), shown_for_new, strict=True):
            new = f"“new entity” ({for_new:.2f})"
            antecedent, reason = None, f"{new} ranks first"
            if anaphor in links:
                antecedent = pairs.phrases[links[anaphor]].mention
                reason = "it ranks first" + f", above {new}" * self.ranker_.may_abstain
            candidates = tuple(listed.get(anaphor, ()))
            yield Decision(pairs.phrases[anaphor].mention, antecedent, candidates, reason)

    def learned(self) -> dict[str, Any]:
        return super().learned() | {"ranker": self.ranker_.as_data()}

    def restore(self, learned: dict[str, Any]) -> None:
        self.ranker_ = Ranker.from_data(learned["ranker"], len(self.features), self._kind_count)
        if self.ranker_.may_abstain != (self.anaphoricity is None):
            raise CoreflibError("its ranker does not fit its settings")
        super().restore(learned)

    def _shown(self, scores: Array, anaphors: Array) -> tuple[Array, Array]:
        """What the viewer shows for each candidate, and for each anaphor's "new entity"."""
        return scores, np.zeros(len(np.unique(anaphors)))


@dataclass(kw_only=True, eq=False, repr=False)
class MentionRanker(LinearRanker):
    """Denis & Baldridge (2007, 2008): a maximum-entropy ranker over all the candidates at once.

    - `anaphoricity=AnaphoricityClassifier()` makes their pipeline, which resolves the phrases that
      it puts at `anaphoricity_threshold` or more. With None, "new entity" is one more option for
      the ranker, as in Rahman & Ng's (2009) joint model.
    - `specialised` gives their five kinds of anaphor separate weights: third-person pronouns,
      speech pronouns, names, definite descriptions and the rest.
    - `target="closest"` trains towards the closest antecedent, and leaves the other right ones out.
      With "any", training raises the summed probability of them all.
    - `penalty` is the strength of the L2 penalty on the weights.
    - `profile` finds and describes the mentions. Outside English, use `ranker_for`.

    Departures from Denis & Baldridge (2008), whose text we checked (of 2007, only the abstract):

    - The defaults are joint and "any", where they have a pipeline and one antecedent. Theirs is the
      closest for a pronoun, but otherwise the closest that is no pronoun, which "closest" ignores.
    - They train against the wrong candidates within two sentences of the antecedent, and resolve
      among all earlier mentions. We use `window` and `pair_filter` for both.
    - The features are our own, and every kind gets them all, where they choose some by kind.
    - Their Gaussian prior, of variance 1000, is a `penalty` of only 0.001.

    Rahman & Ng (2009), also checked, train one ranking SVM on Soon et al.'s instances, and give the
    anaphor's own features to "new entity". Here that scores 0 and the candidates carry those
    features, which in a linear model comes to the same.
    """

    features: Sequence[Feature] = FEATURES
    anaphoricity: Any = None
    anaphoricity_threshold: float = 0.4
    specialised: bool = True
    target: str = "any"
    penalty: float = 5.0
    pair_filter: Filter | None = near_or_alike
    window: int | None = WINDOW
    mentions: MentionSource = "learned"
    profile: Profile = ENGLISH

    def train(self, documents: Sequence[Arcs]) -> None:
        check_choice("target", self.target, ("any", "closest"))
        arcs = Arcs.joined(documents)
        if self.target == "closest":
            kept = ~arcs.is_right
            kept[closest_right(arcs.anaphors, arcs.is_right)] = True
            arcs = Arcs(*(column[kept] for column in arcs))
        self.ranker_ = maximum_entropy_ranker(
            *arcs,
            kind_count=self._kind_count,
            may_abstain=self.anaphoricity is None,
            penalty=self.penalty,
        )

    def _shown(self, scores: Array, anaphors: Array) -> tuple[Array, Array]:
        shares, log_totals = softmax(scores, anaphors, self.ranker_.may_abstain)
        return shares, np.exp(-log_totals.clip(0))


@dataclass(kw_only=True, eq=False, repr=False)
class LatentTree(LinearRanker):
    """Fernandes, dos Santos & Milidiú (2012): a structured perceptron over trees of antecedents.

    It makes `epochs` passes. The right tree must win by `margin` for each wrong arc in its rival,
    and by `root_cost` times that for a wrong "new entity". `specialised` is as in `MentionRanker`.

    Departures: they induce conjunctions of features with a decision tree, where we conjoin each
    feature only with the anaphor's kind; and our features and candidates are our own. They search
    by Chu-Liu-Edmonds, which arcs that all point one way do not need. We could not check
    the paper. The abstract of its journal version (2014) confirms only the latent trees and the
    induced features, so the search, the margin and the root's cost are as we remember them.
    """

    features: Sequence[Feature] = FEATURES
    specialised: bool = True
    epochs: int = 20
    margin: float = 100.0
    root_cost: float = 1.5
    pair_filter: Filter | None = near_or_alike
    window: int | None = WINDOW
    mentions: MentionSource = "learned"
    random_state: int | None = 0

    def train(self, documents: Sequence[Arcs]) -> None:
        self.ranker_ = latent_perceptron(
            documents,
            self._kind_count,
            epochs=self.epochs,
            margin=self.margin,
            root_cost=self.root_cost,
            random_state=self.random_state,
        )
