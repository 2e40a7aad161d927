"""Ranking models, in which an anaphor's candidate antecedents compete.

What the ranking models share: the candidates, and a classifier to say who has no antecedent.

Two models that give each candidate a linear score and take the best. They differ in training.

The tournament, or twin-candidate, model: a classifier says which of two candidates is better.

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

The mention ranker outside English: the same class, with a profile and language-neutral features.

These features rest on the `NounPhrase`s that a profile describes, and on quotation marks.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coreflib.anaphoricity import AnaphoricityClassifier
from coreflib.anaphoricity.discourse_new import untrained_copy
from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError, check_choice
from coreflib.features import Feature, Pairs, feature_matrix, get_features, near_or_alike
from coreflib.features.declaration import Filter
from coreflib.language import NounPhrase
from coreflib.learning import decision_tree, maximum_entropy
from coreflib.learning.arrays import Array
from coreflib.learning.classifiers import new_learner, probability_of_yes
from coreflib.learning.instances import WINDOW
from coreflib.learning.ranking import (
    Arcs,
    Beats,
    Outcome,
    Ranker,
    best_rows,
    best_tree,
    closest_right,
    elimination,
    latent_perceptron,
    latent_tree,
    maximum_entropy_ranker,
    ranking_loss,
    round_robin,
    runs,
    softmax,
    training_matches,
    twin_rows,
)
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.models.featured import FeaturedResolver, numbered_anaphors
from coreflib.models.mention_pair import best_features
from coreflib.models.pairs import scored_candidates
from coreflib.profiles import DUTCH, ENGLISH, HUNGARIAN, Profile
from coreflib.resolver import MentionSource

__all__ = [
    "LatentTree",
    "MentionRanker",
    "Tournament",
    "best_tree",
    "elimination",
    "latent_perceptron",
    "latent_tree",
    "ranking_loss",
    "round_robin",
    "twin_candidate",
]


# MERGED models.ranking.competing

FEATURES = best_features()
KINDS = ("third-person pronoun", "speech pronoun", "name", "definite description", "other")


def kind_of(phrase: NounPhrase) -> int:
    """A phrase's place in `KINDS`."""
    is_pronoun, is_name = phrase.kind == "pronoun", phrase.kind == "name"
    is_definite = phrase.determiner == "definite" or phrase.words[0] == "the"
    tests = [phrase.is_third_person_pronoun, is_pronoun, is_name, is_definite, True]
    return tests.index(True)


class CompetingResolver(FeaturedResolver):
    """A subclass writes `train` and `choose`. It is a pipeline if it has an `anaphoricity`."""

    pair_filter: Filter | None
    window: int | None
    anaphoricity: Any = None
    anaphoricity_threshold: float
    specialised = False

    def train(self, documents: Sequence[Arcs]) -> None:
        """Learn from labelled candidates. Anaphors are numbered through the corpus."""
        raise NotImplementedError

    def choose(self, pairs: Pairs, rows: Array, explain: bool) -> Iterator[Decision]:
        """A decision for each anaphor of these pairs, whose features are `rows`."""
        raise NotImplementedError

    def learn(self, documents: Sequence[Document]) -> None:
        classifier = self._new_classifier()
        training = self._training_pairs(documents, self.window, self.pair_filter)
        texts, pairs, rows, is_right = zip(*training, strict=True)
        anaphors, kinds = numbered_anaphors(pairs), map(self._kinds, pairs)
        self.train(list(map(Arcs, rows, anaphors, is_right, kinds)))
        self.anaphoricity_ = None if classifier is None else classifier.fit(list(texts))
        self.design_ = self._design()

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        self._check_design()
        pairs = Pairs.within(document, phrases, self.window, self.pair_filter)
        chances, is_anaphoric = np.ones(len(phrases)), np.ones(len(phrases), dtype=bool)
        if self.anaphoricity_ is not None:
            chances = self.anaphoricity_.probabilities(document, phrases)
            is_anaphoric = chances >= self.anaphoricity_threshold
            pairs = pairs.subset(is_anaphoric[pairs.anaphors])
        rows = feature_matrix(self.features, pairs, self.knowledge_)
        chosen = {decision.anaphor: decision for decision in self.choose(pairs, rows, explain)}
        for index, phrase in enumerate(phrases):
            reason = "it has no candidate"
            if not is_anaphoric[index]:
                reason = f"its probability of being anaphoric is only {chances[index]:.2f}"
            yield chosen.get(phrase.mention) or Decision(phrase.mention, None, reason=reason)

    def learned(self) -> dict[str, Any]:
        self._check_design()
        if self.anaphoricity_ is None:
            return super().learned()
        return super().learned() | {"anaphoricity": self.anaphoricity_.learned()}

    def restore(self, learned: dict[str, Any]) -> None:
        super().restore(learned)
        self.anaphoricity_ = self._new_classifier()
        if self.anaphoricity_ is not None:
            self.anaphoricity_.restore(learned["anaphoricity"])
        self.design_ = self._design()

    @property
    def _kind_count(self) -> int:
        return len(KINDS) if self.specialised else 1

    def _kinds(self, pairs: Pairs) -> Array:
        return pairs.anaphor(kind_of) if self.specialised else np.zeros(len(pairs), dtype=int)

    def _new_classifier(self) -> Any:
        return untrained_copy(self.anaphoricity)

    def _design(self) -> tuple[object, ...]:
        """The settings without which the learned weights mean nothing."""
        return self.feature_names(), self.anaphoricity is None, self._kind_count

    def _check_design(self) -> None:
        if self.design_ != self._design():
            raise CoreflibError("This model was trained with other settings. Call fit(documents).")


# MERGED models.ranking.rankers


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


# MERGED models.ranking.tournament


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


# MERGED models.languages

_NEUTRAL = """
    head_match exact_match kind_pair number gender person i_role dist
    pronoun_forms name_match head_substring edit_similarity span same_governor
    gender_pair number_pair j_role i_determiner j_determiner i_length j_length
    token_dist gap_dist compatible_between same_head_between i_main_subject
    i_place_in_sentence i_head_count j_head_count memorised_rate same_speaker same_participant
"""


def ranker_for(profile: Profile, **changes: Any) -> MentionRanker:
    """An untrained mention ranker for any language that has a profile."""
    ranker = MentionRanker(profile=profile, features=get_features(*_NEUTRAL.split()))
    return ranker.set_params(**{"mentions": "parser"} | changes)


def dutch_ranker() -> MentionRanker:
    """`dutch-ranker`, for the corpus `openboek`."""
    return ranker_for(DUTCH)


def hungarian_ranker() -> MentionRanker:
    """`hungarian-ranker`, for the corpus `korkor`. It ranks a zero like any other pronoun."""
    return ranker_for(HUNGARIAN)
