"""Every clustering algorithm on given scores: time on OntoGUM dev, and memory on a long text."""

import pickle
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import coreflib
from benchmarks.measuring import Finding, python
from coreflib.course import stored
from coreflib.course.content.studies.lesson09 import algorithms, trained_classifier
from coreflib.course.content.studies.thresholds import scored
from coreflib.language.parsing import ensure_parsed

_CLUSTER_ONE = (
    "import pickle, sys; f, *arguments = pickle.load(open(sys.argv[1], 'rb')); f(*arguments)"
)


def clustering_costs() -> Iterator[Finding]:
    """At each algorithm's tuned threshold.

    Memory is an upper bound, as Linux starts a child process's peak at its parent's.
    """
    model, held_out = trained_classifier()
    dev = [model.pair_scores(document)[1] for document in coreflib.load("ontogum", "dev")]
    longest = max(coreflib.load("litbank"), key=lambda document: len(document.tokens))
    long_scores = model.pair_scores(ensure_parsed(longest))[1]
    for name, algorithm in algorithms(scored(model, held_out)).items():
        threshold = stored("clustering")["algorithms"][name]["threshold"]
        started = time.process_time()
        for scores in dev:
            algorithm(scores, threshold)
        yield Finding(f"{name}: cluster dev", time.process_time() - started, "≤", 30, "s")
        with TemporaryDirectory() as folder:
            job = Path(folder) / "job.pickle"
            job.write_bytes(pickle.dumps((algorithm, long_scores, threshold)))
            run = python("-c", _CLUSTER_ONE, job)
        yield Finding(f"{name}: LitBank's longest", run.gigabytes, "≤", 2, "GB")


BENCHMARKS = [clustering_costs]
