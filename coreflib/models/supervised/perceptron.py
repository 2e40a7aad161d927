"""Training a conditional model of partitions with the averaged perceptron (Collins 2002)."""

from collections.abc import Sequence

import numpy as np

from coreflib.arrays import Array
from coreflib.models.supervised.graphs import Graph
from coreflib.settings import check_bounds


def train_perceptron(graphs: Sequence[Graph], epochs: int, seed: int | None = 0) -> Array:
    """Cluster each document, and move the weights from that answer towards the truth."""
    check_bounds(epochs=epochs, graphs=len(graphs))
    random = np.random.default_rng(seed)
    weights, total = np.zeros((2, graphs[0].rows.shape[1]))
    for _ in range(epochs):
        for index in random.permutation(len(graphs)):
            graph = graphs[index]
            weights += graph.correction(graph.best(weights))
            total += weights
    return total / (epochs * len(graphs))
