"""The exact methods against a brute force that shares no code with them."""

import math
from itertools import combinations

import numpy as np
import pytest

from coreflib.clustering import (
    BellTree,
    PairScores,
    TransitiveILP,
    best_first,
    correlation_clustering,
    dempster_shafer,
    partition_probabilities,
)
from coreflib.clustering.optimal import greedy_labels

SEEDS = range(32)


def partitions(size):
    if size == 0:
        yield []
        return
    for smaller in partitions(size - 1):
        yield [*smaller, [size - 1]]
        for chosen in smaller:
            yield [[*c, size - 1] if c is chosen else c for c in smaller]


def problem(seed):
    """Scores for one to eight mentions. Every other round of sizes leaves some pairs out."""
    random, size = np.random.default_rng(seed), 1 + seed % 8
    share = 0.7 if seed // 8 % 2 else 1
    listed = {p: random.random() for p in combinations(range(size), 2) if random.random() < share}
    ends = np.array(list(listed), dtype=int).reshape(-1, 2).T
    return PairScores(size, *ends, np.array([*listed.values()])), listed, random.uniform(0.3, 0.7)


def inside(clusters):
    return {pair for cluster in clusters for pair in combinations(cluster, 2)}


def agreement(clusters, listed, threshold):
    return sum(listed[pair] - threshold for pair in inside(clusters) if pair in listed)


def mass(clusters, listed, threshold=0.5):
    joined = inside(clusters)
    return math.prod(
        p / threshold if pair in joined else (1 - p) / (1 - threshold) for pair, p in listed.items()
    )


def path_score(combine):
    def score(clusters, listed, threshold):
        total = 1
        for mention in range(1, sum(map(len, clusters))):
            links, own = [0], None
            for cluster in clusters:
                found = [listed[m, mention] for m in cluster if (m, mention) in listed]
                links.append(combine(found) if found else 0)
                if mention in cluster[1:]:
                    own = links[-1]
            total *= threshold / (1 - threshold) * (1 - max(links)) if own is None else own
        return total

    return score


@pytest.mark.parametrize(
    ("algorithm", "objective"),
    [
        (correlation_clustering, agreement),
        (dempster_shafer, mass),
        (TransitiveILP(), mass),
        (BellTree(beam=4140, delta=0), path_score(max)),
        (BellTree(link="mean", beam=4140, delta=0), path_score(lambda v: sum(v) / len(v))),
    ],
)
def test_exact_methods_equal_brute_force(algorithm, objective):
    for scores, listed, threshold in map(problem, SEEDS):
        best = max(objective(each, listed, threshold) for each in partitions(scores.size))
        result = algorithm(scores, threshold)
        assert objective(result.clusters, listed, threshold) == pytest.approx(best)
        assert not result.approximate


def test_dempsters_rule_gives_each_partition_its_share_of_the_mass():
    for scores, listed, _ in map(problem, (2, 4, 13)):
        total = sum(mass(each, listed) for each in partitions(scores.size))
        expected = {str(each): mass(each, listed) / total for each in partitions(scores.size)}
        found = partition_probabilities(scores)
        assert {str(clusters): p for clusters, p in found} == pytest.approx(expected)
        assert found[0][1] == pytest.approx(max(expected.values()))


@pytest.mark.parametrize("beam", [1, 20])
def test_the_papers_bell_tree_is_best_first_whatever_the_beam(beam):
    for scores, _, threshold in map(problem, SEEDS):
        expected = best_first(scores, threshold).clusters
        assert BellTree(beam=beam)(scores, threshold).clusters == expected


def test_no_single_move_improves_the_greedy_search():
    weights = np.triu(np.random.default_rng(0).normal(size=(30, 30)), 1)
    labels = greedy_labels(PairScores.from_matrix(weights))
    for mention, row in enumerate(weights + weights.T):
        pulls = np.bincount(labels, row, minlength=31)
        assert pulls[labels[mention]] == pytest.approx(pulls.max())


def test_the_greedy_search_finds_planted_clusters_and_says_that_it_approximates():
    random = np.random.default_rng(0)
    planted = np.arange(40) % 4
    matrix = 0.25 + 0.5 * (planted[:, None] == planted) + random.uniform(-0.3, 0.3, (40, 40))
    result = correlation_clustering(PairScores.from_matrix(matrix))
    assert result.clusters == [list(range(first, 40, 4)) for first in range(4)]
    assert result.approximate
