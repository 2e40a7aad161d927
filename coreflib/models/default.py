"""The resolver that `coreflib.resolve` uses: a trained `Committee` that ships with the package.

It is the most accurate that we could build from the course's parts, and nothing here is needed to
follow the course. `docs/default-model.md` is its model card.

The committee is an ensemble, whose two members score every candidate. Ranking networks make the
candidates compete, and boosted trees score each pair alone. They err differently, so together they
do better than either. Their votes are pooled over each chain so far, which has a veto, and the
anaphor joins the chain with the best vote.

`HobbsMatch`, at the end, does the same job with no training, and less well.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from coreflib.clustering import Clustering
from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError, check_bounds
from coreflib.features import Feature, Pairs, get_features, near_or_alike
from coreflib.features.discourse import speakers_in
from coreflib.language import Gender, NounPhrase, Number
from coreflib.language.noun_phrases import (
    DEMONSTRATIVES,
    acronym,
    initials,
    surname,
    without_determiner,
)
from coreflib.language.speakers import Speakers
from coreflib.learning import boosted_trees
from coreflib.learning.arrays import Array
from coreflib.learning.classifiers import Classifier, PlainForest, check_both_labels
from coreflib.learning.instances import WINDOW, TrainingText
from coreflib.learning.network import RankingNetworks
from coreflib.mentions import ROUNDS, MentionDetector
from coreflib.models.mention_pair import best_features
from coreflib.models.pairs import (
    candidate_pairs,
    clashes,
    decisions,
    scored_candidates,
    training_pairs,
)
from coreflib.resolver import LearnedResolver, MentionSource, Resolver
from coreflib.rules import Hobbs
from coreflib.runtime import progress
from coreflib.storage import load_model, stored

WEIGHTS = Path(__file__).with_suffix(".json.gz")


@dataclass(kw_only=True, eq=False, repr=False)
class Default(Resolver):
    """It is trained already, so `fit` changes nothing. To train its like, use `committee`."""

    is_ready = True

    mentions: MentionSource = "learned"

    @property
    def trained(self) -> Resolver:
        """The committee itself. This is what gets saved, since a later default may differ."""
        return copy(_committee()).set_params(mentions=self.mentions)

    @property
    def training_digests(self) -> Sequence[str]:  # type: ignore[override]
        return _committee().training_digests

    def fit(self, documents: Iterable[Document | str]) -> Self:
        return self

    def phrases(self, document: Document) -> list[NounPhrase]:
        return self.trained.phrases(document)

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterable[Decision]:
        return self.trained.decide(document, phrases, explain)


@cache
def _committee() -> Resolver:
    try:
        return load_model(WEIGHTS)
    except CoreflibError as error:
        problem = str(error).removesuffix(" Train it again.")
        raise CoreflibError(f"{problem} Reinstall coreflib to restore its default model.") from None


_FOR_BOTH = "anaphoricity memorised_strings chain_size chain_gender chain_gap"
_FOR_NETWORKS = """
    chain_kinds chain_latest word_overlap alias str_match exact_match soon_str_nonpro name_match
    nominal_head_match match_up_to_head left_substring right_substring words_substr modifier
    modifiers_match modifier_clash new_modifiers numeral_clash edit_dist agreement animacy
    strict_gender i_form j_form maximal_np prednom same_governor same_role both_speak i_embedded
    j_embedded i_in_quote j_in_quote i_non_referring sent_dist names_speaker
"""
_EPOCHS = 5
_NEGATIVES_KEPT = 0.25  # for the trees, which would be slow on all; saved models rely on it


@dataclass(kw_only=True, eq=False, repr=False)
class Committee(LearnedResolver):
    """A chain needs a vote above `threshold`.

    `effort` buys accuracy with training time: it is the number of networks, and it multiplies the
    mention detector's rounds of boosting.
    """

    effort: int = 1
    threshold: float = 0.33
    mentions: MentionSource = "learned"
    random_state: int | None = 0

    networks_: RankingNetworks = stored()
    trees_: Classifier = stored(lambda _: (len(_tree_features()),))
    features_: list[str] = stored()
    window, pair_filter = WINDOW, staticmethod(near_or_alike)

    @property
    def features(self) -> Sequence[Feature]:  # type: ignore[override]
        return committee_features()

    def phrases(self, document: Document) -> list[NounPhrase]:
        """A committee that was trained with a detector relies on it to sift parser mentions too."""
        phrases = super().phrases(document)
        if self.mentions != "parser" or not hasattr(self, "detector_"):
            return phrases
        likely = {p.mention: p for p in self.detector_.detect(document.without_annotation())}
        return [likely[phrase.mention] for phrase in phrases if phrase.mention in likely]

    def learn(self, texts: Sequence[TrainingText]) -> None:
        _, *columns = zip(*training_pairs(self, texts), strict=True)
        X, y, anaphors = map(np.concatenate, columns)
        self.features_ = self.feature_names()
        check_both_labels(y)
        seed = self.random_state
        self.networks_ = RankingNetworks.fit(X, y, anaphors, self.effort, _EPOCHS, seed)
        kept = y | (np.random.default_rng(seed).random(len(X)) < _NEGATIVES_KEPT)
        kept[y.argmin()] = True
        learner = boosted_trees().set_params(max_iter=150, learning_rate=0.14, random_state=seed)
        self.trees_ = PlainForest.of(learner.fit(X[kept, : len(_tree_features())], y[kept]))

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        features = progress(self.features, "Resolving", "feature")
        pairs, X, _ = candidate_pairs(self, document, phrases, self.knowledge_, None, features)
        by_trees = self.trees_.predict_proba(X[:, : len(_tree_features())])[:, 1]
        by_trees = expit(logit(by_trees) + np.log(_NEGATIVES_KEPT))  # as if all had been kept
        odds = np.exp(self.networks_.scores(X))
        links, votes = pooled(pairs, odds, by_trees, self.threshold)
        clustering = Clustering(len(phrases), links, "its chain has the best vote")
        listed = scored_candidates(pairs, self.features, X, votes) if explain else None
        return decisions(phrases, clustering, listed)

    def check_settings(self) -> None:
        check_bounds(effort=self.effort)
        if getattr(self, "features_", self.feature_names()) != self.feature_names():
            raise CoreflibError("it lists other features than a committee has")

    def _train_detector(self, keys: Sequence[Document]) -> tuple[MentionDetector, list[Any]]:
        return MentionDetector.train(keys, self.effort * ROUNDS)


def committee_features() -> tuple[Feature, ...]:
    """The trees' features, followed by those that only the networks see."""
    return (*_tree_features(), *get_features(*_FOR_NETWORKS.split()))


def _tree_features() -> tuple[Feature, ...]:
    return (*best_features(), *get_features(*_FOR_BOTH.split()))


# From scores to chains


class Chains:
    """The chains so far, each named by its first phrase, and what they would refuse.

    The members see pairs, so they cannot know that *Jones* has been called *Mrs.*, or that *her* is
    about to join the subject of its own verb by way of a third phrase.
    """

    def __init__(self, pairs: Pairs) -> None:
        self.of = np.arange(len(pairs.phrases))
        self._rivals = defaultdict(list)
        for earlier, later in clashes(pairs.phrases):
            self._rivals[later].append(earlier)
        speakers = pairs.shared(speakers_in)
        codes: dict[Hashable, int] = {None: 0}
        facts = [(_sex(phrase), _speaker(phrase, speakers)) for phrase in pairs.phrases]
        coded = [codes.setdefault(fact, len(codes)) for own in facts for fact in own]
        self._facts = np.array(coded, dtype=int).reshape(-1, 2)  # 0 while unknown

    def admit(self, anaphor: int, chains: Array) -> Array:
        """Which of these chains the anaphor may join."""
        own, theirs = self._facts[anaphor], self._facts[chains]
        fits = ((own == theirs) | (own == 0) | (theirs == 0)).all(axis=1)
        return fits & (chains[:, None] != self.of[self._rivals[anaphor]]).all(axis=1)

    def join(self, anaphor: int, chain: int) -> None:
        """Put the anaphor in a chain, which learns its facts."""
        self.of[anaphor] = chain
        self._facts[chain] = np.maximum(self._facts[chain], self._facts[anaphor])


def pooled(
    pairs: Pairs, odds: Array, probabilities: Array, threshold: float
) -> tuple[dict[int, int], Array]:
    """Left to right, each anaphor's link, and for each pair the vote for its antecedent's chain.

    Half of a vote is the chain's share of the networks' odds, where "no antecedent" has odds of 1.
    The other half lies midway between the trees' best and mean probability for the chain's members.
    A chain that refuses the anaphor gets no vote.
    """
    so_far, links, votes = Chains(pairs), {}, np.zeros(len(pairs))
    bounds = np.searchsorted(pairs.anaphors, np.arange(len(pairs.phrases) + 1))
    for anaphor in np.flatnonzero(np.diff(bounds)).tolist():
        own = slice(bounds[anaphor], bounds[anaphor + 1])
        chains = so_far.of[pairs.antecedents[own]]
        together, allowed = chains[:, None] == chains, so_far.admit(anaphor, chains)
        share = together @ odds[own] / (odds[own] @ allowed + 1)
        members = together * probabilities[own]
        best, mean = members.max(axis=1), members.sum(axis=1) / together.sum(axis=1)
        votes[own] = allowed * (share / 2 + (best + mean) / 4)
        if votes[own].max() > threshold:
            winner = np.where(together[votes[own].argmax()], odds[own], -1).argmax()
            links[anaphor] = int(pairs.antecedents[own][winner])
            so_far.join(anaphor, chains[winner])
    return links, votes


def _sex(phrase: NounPhrase) -> Gender | None:
    gender = phrase.agreement.gender
    return gender if gender in (Gender.MASCULINE, Gender.FEMININE) else None


def _speaker(phrase: NounPhrase, speakers: Speakers) -> Hashable:
    """Whose *I* this is, if a transcript says so."""
    voice, agreement = speakers.voice(phrase), phrase.agreement
    is_me = agreement.person == 1 and agreement.number is Number.SINGULAR
    return voice.speaker if is_me and voice.speaker and not voice.is_quoted else None


Key = tuple[str, Hashable]  # a reason to link, and what must be equal


class HobbsMatch(Resolver):
    """Hobbs's search for pronouns, and matching words for the rest: whole chains without training.

    This is no paper's method. It is the simplest resolver that gives a useful result on a user's
    text.

    Links a phrase to the latest one that shares its name, its words, its head or its speaker.
    """

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        by_hobbs = {d.anaphor: d for d in Hobbs().decide(document, phrases, explain)}
        speakers = Speakers(document)
        latest: dict[Key, NounPhrase] = {}
        for phrase in phrases:
            voice = speakers.voice(phrase).speaker
            if phrase.mention in by_hobbs:
                yield by_hobbs[phrase.mention]
            elif sought := list(_sought(phrase, voice)):
                yield _first_match(phrase, sought, latest)
            latest.update(dict.fromkeys(_offered(phrase, voice), phrase))


def _first_match(phrase: NounPhrase, keys: list[Key], latest: dict[Key, NounPhrase]) -> Decision:
    seen = []
    for key in filter(latest.__contains__, keys):
        other = latest[key]
        is_nested = other.mention.contains(phrase.mention)
        ruled_out = "nesting" if is_nested else phrase.agreement.clash(other.agreement)
        seen.append(Candidate(other.mention, ruled_out=ruled_out, note=key[0]))
        if not ruled_out:
            return Decision(phrase.mention, other.mention, tuple(seen), key[0])
    return Decision(phrase.mention, None, tuple(seen), "nothing matches")


def _sought(phrase: NounPhrase, voice: Hashable) -> Iterator[Key]:
    """What an antecedent of this phrase must offer, the surest first."""
    if phrase.kind == "pronoun":
        if phrase.agreement.person != 3:
            yield "same speaker", (voice, phrase.agreement)
    elif phrase.name:
        yield "same name", phrase.name
        yield "part of the name", phrase.name
        yield "same surname", surname(phrase) or None
        yield "acronym", acronym(phrase) or None
    elif phrase.words[0] in {"the", "my", "your", "his", "her", "our", "their", *DEMONSTRATIVES}:
        yield "same words", without_determiner(phrase) or None
        if without_determiner(phrase) == phrase.words[1:2]:
            yield "same head", phrase.head_lemma


def _offered(phrase: NounPhrase, voice: Hashable) -> Iterator[Key]:
    keys: list[Key] = [("same words", without_determiner(phrase))]
    if phrase.kind == "pronoun":
        keys = [("same speaker", (voice, phrase.agreement))]
    elif phrase.name:
        keys += [("same name", phrase.name), ("same surname", surname(phrase))]
        keys += [("acronym", initials(phrase))]
        keys += [("part of the name", phrase.name[:1] if surname(phrase) else ())]
    if phrase.kind != "pronoun" and not phrase.is_coordination:
        keys.append(("same head", phrase.head_lemma))
    return (key for key in keys if key[1])
