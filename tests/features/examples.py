"""Checking features against bracketed examples.

A test module has a dictionary `CASES`: for each feature's name, texts and the value that each
should give. A value may be a test of one, such as `lambda value: value > 0`. The pair is the first
and last mention of the one chain that has several; singletons mark further phrases.
"""

from functools import cache

import pytest

import coreflib
from coreflib.features import Pairs, get_features
from coreflib.language import describe
from coreflib.learning.instances import TrainingText
from coreflib.mentions import unlabelled_text

labelled = cache(coreflib.labelled)


def pair_in(text):
    key = labelled(text)
    phrases = describe(key, key.mentions)
    [chain] = [chain for chain in key.chains if len(chain) > 1] or key.chains[:1]
    first, last = (key.mentions.index(chain[at]) for at in (0, -1))
    return Pairs.of(key.without_annotation(), phrases, [(first, last)])


def knowledge_from(kind, corpus):
    """A statistic fitted on bracketed texts."""
    keys = list(map(labelled, corpus))
    if kind.reads_labels:
        return {kind: kind.fit([TrainingText.of(k, describe(k, k.mentions)) for k in keys])}
    return {kind: kind.fit(list(map(unlabelled_text, keys)))}


def names_in(cases):
    """The parameters of a test over `cases`, marked with what each feature needs."""
    return [
        pytest.param(each.name, marks=[pytest.mark.needs("wordnet")] if each.needs_wordnet else [])
        for each in get_features(*cases)
    ]


def check(name, examples, corpus=()):
    [feature] = get_features(name)
    knowledge = knowledge_from(feature.statistic, corpus) if feature.statistic else None
    found = set()
    for text, expected in examples.items():
        [value] = feature(pair_in(text), knowledge).tolist()
        assert expected(value) if callable(expected) else value == pytest.approx(expected), text
        found.add(value)
    assert len(found) > 1, "a feature needs a positive and a negative example"
