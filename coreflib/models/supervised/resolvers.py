"""Two resolvers that learn their pair scores from whole partitions.

Neither paper's full text was available, so no detail of theirs was checked. Both resolvers use our
features, with a weight for each value and for each way that the two phrases can be pronouns or not.
Only pairs within a window count, unless `window=None`. And all searching, in training too, is done
by `heaviest_partition`, which is greedy on large components and then says so in the decisions.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from coreflib.arrays import Array
from coreflib.models.supervised.base import PartitionResolver
from coreflib.models.supervised.graphs import Graph
from coreflib.models.supervised.perceptron import train_perceptron
from coreflib.models.supervised.svm import train_svm


class McCallumWellner(PartitionResolver):
    """McCallum & Wellner (2004): a partition's probability is proportional to exp(its score).

    The likelihood's gradient is the true partition's features less their average over all
    partitions. The best partition stands in for that average, which makes the learner a
    perceptron. So the scores rank partitions, but give no calibrated probabilities.
    """

    def train(self, graphs: Sequence[Graph]) -> Array:
        return train_perceptron(graphs, self.epochs, self.random_state)


@dataclass(kw_only=True, eq=False, repr=False)
class FinleyJoachims(PartitionResolver):
    """Finley & Joachims (2005): the true partition must beat every other by that one's loss.

    The loss is the share of pairs that are wrong; a loss based on MUC is not offered. Features are
    divided by the number of pairs. `cost` is the SVM's C. It and `threshold` were chosen on OntoGUM
    dev; the learner's own boundary is `threshold=0`, which links too little. On a large corpus the
    epochs may run out before the optimum is reached.
    """

    cost: float = 30_000
    threshold: float = -0.5

    def train(self, graphs: Sequence[Graph]) -> Array:
        return train_svm(graphs, self.cost, self.epochs, self.random_state)
