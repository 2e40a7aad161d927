import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.features import get_features
from coreflib.features.corpus_semantics import NounContexts
from coreflib.learning.instances import fold_numbers
from coreflib.mentions import MentionDetector, candidate_spans, parser_mentions
from coreflib.models import MentionPair, load_model, save_model
from coreflib.rules.precision import Sieve


@pytest.fixture(scope="module")
def train():
    return coreflib.load("classroom", "train", sample=12)


@pytest.fixture(scope="module")
def sieve(train):
    return Sieve(mentions="learned").fit(train)


def precision(keys, found):
    marks = [m in key.mentions for key, own in zip(keys, found, strict=True) for m in own]
    return sum(marks) / len(marks)


def spans(phrases):
    return [phrase.mention for phrase in phrases]


def test_each_head_is_offered_with_several_boundaries():
    document = coreflib.parse("We met the pilot of the ferry.")
    found = {document.text_of(span): how for span, how in candidate_spans(document).items()}
    assert found["the pilot of the ferry"] == "parsed" and found["the pilot"] == "without nmod"


def test_the_detector_is_more_precise_than_the_parser(sieve):
    dev = coreflib.load("classroom", "dev")
    learned = precision(dev, [spans(sieve.phrases(key)) for key in dev])
    assert learned > precision(dev, map(parser_mentions, dev)) + 0.05


def test_training_documents_get_the_mistakes_of_new_text_even_when_repeated(train):
    keys = [*train[:7], *train[:7]]
    detector, held_out = MentionDetector.train(keys)
    on_its_own = [spans(detector.detect(key.without_annotation())) for key in keys]
    assert precision(keys, map(spans, held_out)) < precision(keys, on_its_own) - 0.03
    assert fold_numbers(keys) == [0, 1, 2, 0, 1, 2, 0] * 2


def test_rules_with_learned_mentions_need_training_and_can_be_saved(sieve, tmp_path):
    with pytest.raises(CoreflibError, match="not trained"):
        Sieve(mentions="learned").predict(example("ferry"))
    save_model(sieve, tmp_path / "sieve.json")
    assert load_model(tmp_path / "sieve.json").predict(example("ferry")) == sieve.predict(
        example("ferry")
    )


def test_the_command_line_trains_the_detector(cli):
    status, out, _ = cli("evaluate", "hobbs", "--corpus", "classroom", "--mentions", "learned")
    assert status == 0 and "mentions: learned" in out


def test_unlabelled_text_replaces_the_training_text_in_corpus_statistics(train):
    model = MentionPair(features=get_features("dist", "distributional_similarity"))
    assert "zeppelin" not in str(model.fit(train).knowledge_[NounContexts].counts)
    model.fit(train, unlabelled="The zeppelin rose. The zeppelin rose again.")
    assert "zeppelin" in str(model.knowledge_[NounContexts].counts)
