from dataclasses import replace

import pytest

import coreflib
from coreflib.features import Pairs, feature, get_features, use_cache
from coreflib.models import MentionPair
from coreflib.rules.hobbs import Hobbs
from coreflib.rules.precision import Sieve
from coreflib.rules.salience import LappinLeass
from coreflib.runtime import remembered
from tests.features.examples import pair_in


@pytest.fixture(autouse=True)
def cache():
    use_cache()
    yield
    use_cache(0)


def test_a_result_is_reused_only_while_the_cache_is_on():
    calls = []
    for _ in range(2):
        remembered(lambda: "key", lambda: calls.append(1))
    use_cache(0)
    remembered(lambda: "key", lambda: calls.append(2))
    assert calls == [1, 2]


def test_the_oldest_result_makes_room():
    use_cache(megabytes=1)
    calls = []
    for key in [*range(30), 29, 0]:
        remembered(lambda key=key: key, lambda key=key: calls.append(key))
    assert calls == [*range(30), 0]


def test_a_result_counts_for_the_size_that_it_is_given():
    use_cache(megabytes=1)
    calls = []
    for key in "abab":
        remembered(lambda key=key: key, lambda key=key: calls.append(key), size=600_000)
    assert calls == list("abab")


@pytest.mark.parametrize("make", [Hobbs, Sieve, LappinLeass])
def test_cached_rules_decide_as_before_even_if_their_phrases_were_tampered_with(make):
    documents = coreflib.load("classroom", "train", sample=4)
    for document in documents:
        make().predict(document)
        make().phrases(document).clear()
    cached = [make().predict(document).decisions for document in documents]
    use_cache(0)
    assert all(cached) and cached == [make().predict(document).decisions for document in documents]


def test_other_text_phrases_or_pairs_are_never_given_a_stale_value():
    match, confidence, dist = get_features("exact_match", "i_confidence", "dist")
    same = pair_in("[Anna]1 met [Anna]1.")
    assert [match(same)[0], match(pair_in("[Anna]1 met [Tom]1."))[0]] == [1, 0]
    doubtful = replace(same, phrases=[replace(p, confidence=0.5) for p in same.phrases])
    assert [confidence(same)[0], confidence(doubtful)[0]] == [1, 0.5]
    three = pair_in("[Anna]1 met [Tom]2. [She]1 left.")
    assert [dist(three)[0], dist(Pairs.of(three.document, three.phrases, [(0, 1)]))[0]] == [1, 0]


def test_your_own_feature_is_always_computed():
    limit = [0]
    mine = feature("other")(lambda pairs: pairs.anaphors > limit[0])
    pairs = pair_in("[Anna]1 met [Tom]1.")
    before = mine(pairs)[0]
    limit[0] = 5
    assert before and not mine(pairs)[0]


def test_a_cached_model_is_the_same_and_follows_the_labels():
    train = coreflib.load("classroom", "train", sample=4)
    relabelled = [document.with_chains(document.chains[::2]) for document in train]

    def scores(documents):
        model = MentionPair(features=get_features("memorised_rate", "dist"), mentions="learned")
        return model.fit(documents).pair_scores(train[0])[1].values.tolist()

    cached = [scores(train), scores(relabelled)]
    use_cache(0)
    assert cached == [scores(train), scores(relabelled)] and cached[0] != cached[1]
