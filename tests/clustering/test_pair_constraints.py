import numpy as np

from coreflib.clustering import klenner_ailloud
from coreflib.corpora import example
from coreflib.features import Pairs
from coreflib.models import soon
from coreflib.models.pairs import constrained_scores


def all_linked(name):
    document = example(name)
    phrases = soon().phrases(document)
    pairs = Pairs.within(document, phrases, None)
    return [phrase.text for phrase in phrases], constrained_scores(pairs, np.ones(len(pairs)))


def test_agreement_keeps_a_man_and_a_woman_apart_whatever_their_score():
    texts, scores = all_linked("two-okafors")
    clusters = [{texts[m] for m in cluster} for cluster in klenner_ailloud(scores).clusters]
    assert {"Mr. Okafor", "Mrs. Okafor"} <= set(texts) and max(map(len, clusters)) > 1
    assert not any({"Mr. Okafor", "Mrs. Okafor"} <= cluster for cluster in clusters)


def test_a_verbs_arguments_cannot_link_unless_one_is_reflexive():
    texts, scores = all_linked("ferry")
    barred = {(texts[i], texts[j]) for i, j in scores.cannot_link}
    assert ("She", "it") in barred and ("Ms. Reyes", "herself") not in barred
    assert scores.is_pronoun[texts.index("herself")] and not scores.is_pronoun[0]
