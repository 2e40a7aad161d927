"""Each algorithm on an example that is small enough to work by hand, and at its bounds."""

from dataclasses import replace

import numpy as np
import pytest

from coreflib.clustering import (
    BellTree,
    BestCut,
    PairScores,
    TransitiveILP,
    aggressive_merge,
    cardie_wagstaff,
    correlation_clustering,
    dempster_shafer,
    klenner_ailloud,
    partition_probabilities,
)
from coreflib.clustering import optimal as ilp
from coreflib.clustering.bell_tree import bell_tree_levels, best_path
from coreflib.clustering.best_cut import correctly_placed, describe_cut, phase_cuts, propose_cut
from coreflib.errors import CoreflibError
from coreflib.storage import restore


def three(first_second, first_third, second_third):
    return PairScores.from_matrix([[0, first_second, first_third], [0, 0, second_third], [0] * 3])


def two_triangles(bridge=0.6):
    matrix = np.where(np.arange(6)[:, None] // 3 == np.arange(6) // 3, 0.9, 0.1)
    matrix[2, 3] = matrix[3, 2] = bridge
    np.fill_diagonal(matrix, np.nan)
    return matrix


def test_aggressive_merge_joins_two_earlier_mentions_through_a_later_one():
    result = aggressive_merge(three(0.1, 0.6, 0.7))
    assert result.clusters == [[0, 1, 2]]
    assert result.steps == (("link", (0, 2), 0.6), ("link", (1, 2), 0.7))


@pytest.mark.parametrize(
    "scores",
    [
        replace(three(0.9, 0, 0.7), cannot_link=np.array([[2, 0]])),
        replace(three(0.9, 0, 0.7), attributes=np.array([[1, 1], [1, 3], [1, 2]])),
        three(0.9, -np.inf, 0.7),
    ],
)
def test_a_clash_stops_whichever_link_comes_second(scores):
    assert cardie_wagstaff(scores).steps == (("link", (1, 2), 0.7), ("refuse", (0, 1), 0.9))
    assert cardie_wagstaff(scores).clusters == [[0], [1, 2]]
    assert klenner_ailloud(scores).steps == (("link", (0, 1), 0.9), ("refuse", (1, 2), 0.7))
    assert klenner_ailloud(scores).clusters == [[0, 1], [2]]


def test_klenner_ailloud_falls_back_on_the_next_best_candidate():
    scores = replace(three(0.1, 0.6, 0.9), cannot_link=np.array([[1, 2]]))
    assert klenner_ailloud(scores).links == {2: 0}
    assert klenner_ailloud(three(0.1, 0.9, 0.6)).links == {2: 0}


def test_log_odds_let_one_sure_score_outweigh_two_fair_ones():
    matrix = [[0, 0.99, 0.99, 0.01], [0, 0, 0.99, 0.8], [0, 0, 0, 0.8], [0] * 4]
    scores = PairScores.from_matrix(matrix)  # 0.3 + 0.3 > 0.49, but 4 * 4 < 99
    assert correlation_clustering(scores).clusters == [[0, 1, 2, 3]]
    assert dempster_shafer(scores).clusters == TransitiveILP()(scores).clusters == [[0, 1, 2], [3]]


def test_kehlers_four_depots_get_the_papers_probabilities():
    matrix = [[0, 0.671, 0, 0.505], [0, 0, 0, 0.752], [0, 0, 0, 0.504], [0] * 4]
    found = {
        " ".join("".join("ABCD"[m] for m in cluster) for cluster in clusters): probability
        for clusters, probability in partition_probabilities(PairScores.from_matrix(matrix))
    }
    # The paper's list has 0.125 and 0.184 the other way round. By its own formula, AB CD must
    # stand to AB C D as 0.504 does to 0.496.
    published = {"ABD C": 0.383, "AB CD": 0.125, "AB C D": 0.123, "AD B C": 0.062}
    published |= {"A BD C": 0.184, "A B CD": 0.061, "A B C D": 0.061}
    assert found == pytest.approx(published, abs=0.001)


def test_a_beam_of_two_undoes_a_first_step_that_looked_best():
    scores = three(0.55, 0.05, 0.9)
    narrow, wide = (BellTree(link="mean", beam=beam)(scores) for beam in (1, 2))
    assert narrow.clusters == [[0, 1], [2]] and narrow.approximate
    assert wide.clusters == [[0], [1, 2]]
    assert [step[:2] for step in wide.steps] == [("start", (0,)), ("start", (1,)), ("join", (1, 2))]
    assert [step.score for step in wide.steps] == pytest.approx([1, 0.45, 0.9])
    assert BellTree(link="mean", delta=0.9)(scores).clusters == narrow.clusters


def test_the_search_takes_any_model_of_entities():
    def likes_single_mentions(mention, labels):
        sizes = np.array([np.bincount(row, minlength=mention) for row in labels])
        return np.select([sizes == 1, sizes > 1], [0.9, 0.1])

    assert best_path(bell_tree_levels(4, likes_single_mentions))[0].tolist() == [0, 0, 1, 1]


def test_the_ilp_adds_only_the_constraints_that_it_needs():
    assert TransitiveILP()(three(0.9, 0.1, 0.7)).steps[0].action == "solve with constraints: 1"


def test_the_ilp_approximates_past_either_bound(monkeypatch):
    scores, expected = PairScores.from_matrix(two_triangles()), [[0, 1, 2], [3, 4, 5]]
    assert not TransitiveILP()(scores).approximate
    few = TransitiveILP(max_constraints=2)(scores)
    monkeypatch.setattr(ilp, "monotonic", iter([0, 21]).__next__)
    late = TransitiveILP(max_seconds=20)(scores)
    assert few.approximate and late.approximate and few.clusters == late.clusters == expected


def test_cuts_are_proposed_phase_by_phase_and_judged_by_who_is_on_the_right_side():
    graph = two_triangles()
    cuts = [np.flatnonzero(side).tolist() for side in phase_cuts(graph)]
    assert cuts[:3] == [[5], [4, 5], [3, 4, 5]] and len(cuts) == 5
    assert correctly_placed(graph, np.arange(6) > 2) == 6
    assert correctly_placed(graph, np.arange(6) > 1) == (5 + 3) / 2  # by means, and by maxima


def test_the_cuts_of_nicolae_and_nicolaes_example():
    # Mary, a brother, John, The boy, the girl. The weights are those of the paper's Figure 6, put
    # on the edges that its discussion implies.
    graph = np.zeros((5, 5))
    graph[[0, 0, 0, 1, 1, 2, 3], [2, 3, 4, 2, 3, 3, 4]] = [0.1, 0.2, 0.6, 0.7, 0.5, 0.5, 0.1]
    graph += graph.T + np.diag([np.nan] * 5)
    cuts = list(phase_cuts(graph))
    assert [np.flatnonzero(side).tolist() for side in cuts] == [
        [1],
        [1, 2],
        [1, 2, 3],
        [1, 2, 3, 4],
    ]
    # The paper gives the first cut 3, by counting "a brother" as well placed in spite of its 0.7.
    assert [correctly_placed(graph, side) for side in cuts] == [2.5, 4, 5, 3.5]
    assert np.flatnonzero(propose_cut(graph)).tolist() == [1, 2, 3]


def test_the_stopping_features_by_hand():
    graph = np.array([[np.nan, 0.3, 0.2], [0.3, np.nan, 0.6], [0.2, 0.6, np.nan]])
    sizes, across, below = [1 / 2, 2 / 3], [0.2, 0.6, 0.4, 0.3, 1 - 8 / 15], [1 / 2, 1 / 2]
    means, misplaced, comparisons = [0.3, 1.1 / 3], [1 / 3, 2 / 3], [1, 1]
    assert describe_cut(graph, np.array([False, False, True])) == pytest.approx(
        sizes + across + below + means + misplaced + comparisons
    )


@pytest.fixture
def best_cut():
    scores = [PairScores.from_matrix(two_triangles())] * 9
    return BestCut().fit(scores, ["aaabbb"] * 9)


def test_best_cut_stops_where_its_training_data_says(best_cut):
    scores = PairScores.from_matrix(two_triangles(0.7))
    assert [step[:2] for step in best_cut(scores).steps] == [
        ("cut off", (3, 4, 5)),
        ("keep", (0, 1, 2)),
        ("keep", (3, 4, 5)),
    ]
    assert best_cut(scores).clusters == [[0, 1, 2], [3, 4, 5]]
    assert len(BestCut().fit([scores], ["aaaaaa"])(scores).clusters) == 1
    assert len(BestCut().fit([scores], [[None] * 6])(scores).clusters) == 6


def test_a_pronoun_does_not_tie_two_entities_together(best_cut):
    scores = replace(three(0.1, 0.9, 0.8), is_pronoun=np.array([False, False, True]))
    assert best_cut(scores).steps == (("link", (0, 2), 0.9),)


def test_best_cut_approximates_past_its_bound(best_cut):
    result = best_cut.set_params(max_size=5)(PairScores.from_matrix(two_triangles()))
    assert result.approximate and result.clusters == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BestCut()(three(1, 1, 1)), "not trained"),
        (lambda: BestCut().fit([three(1, 1, 1)], ["ab"]), "one per mention"),
        (lambda: BestCut().fit([three(0, 0, 0)], ["abc"]), "Add documents"),
        (lambda: BellTree(beam=0)(three(1, 1, 1)), "beam"),
        (lambda: BellTree(delta=2)(three(1, 1, 1)), "delta"),
        (lambda: BellTree(link="sum")(three(1, 1, 1)), "mean"),
        (lambda: BellTree()(three(1, 1, 2)), "between 0 and 1"),
        (lambda: TransitiveILP()(three(1, 1, 1), 50), "between 0 and 1"),
        (lambda: correlation_clustering(three(1, 1, np.inf)), "finite"),
        (lambda: correlation_clustering(PairScores(2, [0, 0], [1, 1], [1, 0])), "listed twice"),
        (lambda: partition_probabilities(three(1, 0, 1)), "rule out every"),
        (lambda: partition_probabilities(PairScores.from_matrix(np.ones((10, 10)))), "at most 9"),
    ],
)
def test_misuse_gets_a_clear_error(call, message):
    with pytest.raises(CoreflibError, match=message):
        call()


def test_a_damaged_stopping_rule_is_refused():
    with pytest.raises(ValueError, match="inconsistent"):
        restore(BestCut(), {"weights": [1, 2]})
