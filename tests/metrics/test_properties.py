"""What must hold for any partitions, and slow definitions that list every link and pairing."""

import random
from dataclasses import replace
from importlib import import_module
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

import coreflib
from coreflib import Document, Mention
from coreflib.document import Origin
from coreflib.metrics import b_cubed, blanc, ceaf_e, ceaf_m, lea, muc
from coreflib.metrics.ceaf import best_alignment
from coreflib.metrics.scoring import METRICS


def grouped(labels):
    return [[m for m in labels if labels[m] == label] for label in sorted(set(labels.values()))]


mentions = st.integers(0, 9)
partitions = st.dictionaries(mentions, st.integers(0, 4)).map(grouped)
with_repeats = st.lists(st.lists(st.integers(0, 6), min_size=1, max_size=5), max_size=4)


def ratio(numerator, denominator):
    return numerator / denominator if denominator else 0


def both(score):
    return pytest.approx((score.recall, score.precision))


def figures(report):
    return [value for s in report.values() for value in (s.recall, s.precision, s.f1)]


def links(chains):
    """Each pair of listed mentions, as a coreference link or a non-coreference link."""
    listed = [(index, mention) for index, chain in enumerate(chains) for mention in chain]
    pairs = list(combinations(listed, 2))
    return [[frozenset([m, n]) for (i, m), (j, n) in pairs if (i == j) == same] for same in (1, 0)]


def best_total(key, response, similarity):
    padded = [*response, *[[]] * (len(key) - len(response))]
    return max(sum(map(similarity, key, partners)) for partners in permutations(padded, len(key)))


def overlap(one, other):
    return sum(mention in other for mention in one)


def dice(one, other):
    return 2 * overlap(one, other) / (len(one) + len(other))


@given(partitions, partitions, st.randoms(use_true_random=False))
def test_order_and_labels_do_not_matter(key, response, chance):
    names = dict(enumerate(chance.sample("abcdefghij", 10)))

    def disguised(chains):
        renamed = [chance.sample([names[m] for m in chain], len(chain)) for chain in chains]
        return chance.sample(renamed, len(renamed))

    expected = figures(coreflib.score(key, response))
    assert figures(coreflib.score(disguised(key), disguised(response))) == pytest.approx(expected)
    assert all(0 <= value <= 1 + 1e-12 for value in expected)


@given(partitions, partitions)
def test_recall_and_precision_swap_with_the_arguments(key, response):
    for metric in METRICS.values():
        swapped = metric(response, key)
        assert (swapped.precision, swapped.recall) == both(metric(key, response))


@given(partitions.filter(lambda chains: any(len(chain) > 1 for chain in chains)))
def test_the_key_itself_is_perfect(key):
    assert figures(coreflib.score(key, key)) == pytest.approx([1] * 21)


@given(partitions, partitions)
def test_ceaf_equals_brute_force(key, response):
    entities, shared = best_total(key, response, dice), best_total(key, response, overlap)
    sizes = sum(map(len, key)), sum(map(len, response))
    expected = ratio(entities, len(key)), ratio(entities, len(response))
    assert expected == both(ceaf_e(key, response))
    assert (ratio(shared, sizes[0]), ratio(shared, sizes[1])) == both(ceaf_m(key, response))


@given(partitions, partitions)
def test_recall_equals_each_papers_formula(key, response):
    size, together = sum(map(len, key)), set(links(response)[0])
    left = sum(max(0, overlap(k, r) - 1) for k in key for r in response)
    assert muc(key, response).recall == pytest.approx(ratio(left, size - len(key)))
    shares = sum(overlap(k, r) ** 2 / len(k) for k in key for r in response)
    assert b_cubed(key, response).recall == pytest.approx(ratio(shares, size))
    resolved = sum(
        len(k) * (np.mean([p in together for p in links([k])[0]]) if k[1:] else k in response)
        for k in key
    )
    assert lea(key, response).recall == pytest.approx(ratio(resolved, size))


def blanc_classes(score):
    return [
        (c.recall_counts.numerator, c.recall_counts.denominator, c.precision_counts.denominator)
        for c in (score.coreference, score.non_coreference)
    ]


def link_set_counts(key, response):
    pairs = zip(map(set, links(key)), map(set, links(response)), strict=True)
    return [(len(k & r), len(k), len(r)) for k, r in pairs]


@given(partitions, partitions)
def test_blanc_equals_listing_every_link(key, response):
    assert blanc_classes(blanc(key, response)) == link_set_counts(key, response)


@pytest.mark.parametrize(("size", "pairs"), [(30, 200), (900, 1500), (150, 3000)])
@pytest.mark.parametrize(
    "values", [[1, 2], [1 / n for n in range(1, 40)]], ids=["ties", "few ties"]
)
@pytest.mark.parametrize("largest_matrix", [10**8, 0], ids=["dense", "sparse"])
def test_large_alignments_equal_the_dense_solver(size, pairs, values, largest_matrix, monkeypatch):
    monkeypatch.setattr(import_module("coreflib.metrics.ceaf"), "_LARGEST_MATRIX", largest_matrix)
    chance = random.Random(size)
    places = [(chance.randrange(size), chance.randrange(size)) for _ in range(pairs)]
    worth = {place: chance.choice(values) for place in places}
    matrix = np.zeros((size, size))
    matrix[tuple(zip(*worth, strict=True))] = list(worth.values())
    found = best_alignment(worth)
    assert all(len(set(side)) == len(found) for side in zip(*found, strict=True))
    best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
    assert sum(worth[pair] for pair in found) == pytest.approx(best)


def as_document(chains, format, name="text"):
    spans = tuple(tuple(Mention(m, m + 1) for m in chain) for chain in chains)
    text = Document.from_words([list("abcdefghij")], name)
    return replace(text, chains=spans, origin=Origin(format=format))


@given(partitions, partitions, partitions, partitions)
def test_two_documents_score_like_one_that_holds_both(key, response, key2, response2):
    keys = [as_document(key, "conll", "one"), as_document(key2, "conll", "two")]
    responses = [as_document(response, "conll", "one"), as_document(response2, "conll", "two")]
    report = coreflib.score(keys, responses)
    key2, response2 = ([[m + 10 for m in chain] for chain in side] for side in (key2, response2))
    whole = coreflib.score(key + key2, response + response2)
    for name in set(METRICS) - {"blanc"}:  # which would also pair mentions across the two
        assert (whole[name].recall, whole[name].precision) == both(report[name])
    assert figures(report.documents[1]) == pytest.approx(figures(coreflib.score(key2, response2)))


def last_chain(chains):
    return {mention: index for index, chain in enumerate(chains) for mention in chain}


@pytest.mark.filterwarnings("ignore:.*repeated mentions")
@given(with_repeats, with_repeats)
def test_repeats_as_the_reference_scorer_counts_them(key, listed):
    report = coreflib.score(as_document(key, "conll"), as_document(listed, "conll"))
    home, response = last_chain(key), []
    for chain in listed:
        response.append([])
        for m in chain:
            if m not in home or not any(m in earlier for earlier in response):
                response[-1].append(m)
    response = [chain for chain in response if chain]
    sizes = sum(map(len, key)), sum(map(len, response))
    twinned = [(m, r, r[at + 1 :]) for r in response for at, m in enumerate(r) if m in home]

    right = sum(any(home.get(n) == home[m] for n in later) for m, _, later in twinned)
    needed = sizes[0] - len(key), sizes[1] - len(response)
    assert (ratio(right, needed[0]), ratio(right, needed[1])) == both(report["muc"])
    recall = sum(overlap(r, key[home[m]]) / len(key[home[m]]) for m, r, _ in twinned)
    precision = sum(overlap(r, key[home[m]]) / len(r) for m, r, _ in twinned)
    assert (ratio(recall, sizes[0]), ratio(precision, sizes[1])) == both(report["bcub"])
    total = best_total(key, response, dice)
    assert (ratio(total, len(key)), ratio(total, len(response))) == both(report["ceafe"])
    assert blanc_classes(report["blanc"]) == link_set_counts(key, response)


@pytest.mark.filterwarnings("ignore:.*repeated mentions")
@given(with_repeats, with_repeats)
def test_repeats_as_the_corefud_scorer_counts_them(key, response):
    report = coreflib.score(as_document(key, "conllu"), as_document(response, "conllu"))
    key, response = ([set(chain) for chain in side] for side in (key, response))
    home = last_chain(response)
    shared = best_total(key, response, overlap)
    sizes = sum(map(len, key)), sum(map(len, response))
    assert (ratio(shared, sizes[0]), ratio(shared, sizes[1])) == both(report["ceafm"])
    expected = []
    for homes, in_key, in_response in zip((1, 2), links(key), links(response), strict=True):
        twinned = [link for link in in_key if link <= set(home)]
        right = sum(len({home[m] for m in link}) == homes for link in twinned)
        expected.append((right, len(in_key), len(in_response)))
    assert blanc_classes(report["blanc"]) == expected
    assert report["blanc"].precision_counts.numerator == expected[0][0]


@pytest.mark.parametrize(("format", "precision"), [("conll", 1), ("conllu", 1 / 2)])
def test_a_class_of_link_that_only_the_response_has(format, precision):
    key, response = as_document([[0], [1], [2]], format), as_document([[0, 1], [2]], format)
    assert coreflib.score(key, response)["blanc"].precision == precision
